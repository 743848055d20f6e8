// The official TypeScript client discovers the OAuth server, registers, authorizes, calls a tool and refreshes.
// Usage: DROPBAG_TOKEN=SECRET node oauth.mjs URL

import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const serverUrl = new URL(process.argv[2]);
// Nothing listens here: the test reads the redirect instead of following it.
const redirectUrl = "http://127.0.0.1/callback";

for (const mode of ["legacy", { pin: "2026-07-28" }]) {
  const saved = {};
  const authProvider = {
    redirectUrl,
    clientMetadata: { client_name: "interop", redirect_uris: [redirectUrl] },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => (saved.verifier = verifier),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => (saved.discovery = discovery),
    redirectToAuthorization: (url) => (saved.authorizationUrl = url),
  };
  const createClient = () => new Client({ name: "interop", version: "1" }, { versionNegotiation: { mode } });
  const createTransport = () => new StreamableHTTPClientTransport(serverUrl, { authProvider });

  const unauthorizedTransport = createTransport();
  await assert.rejects(createClient().connect(unauthorizedTransport), UnauthorizedError);
  const consentResponse = await fetch(saved.authorizationUrl, {
    method: "POST",
    body: new URLSearchParams({ secret: process.env.DROPBAG_TOKEN }),
    redirect: "manual",
  });
  await unauthorizedTransport.finishAuth(new URL(consentResponse.headers.get("location")).searchParams);

  const client = createClient();
  await client.connect(createTransport());
  const firstRefreshToken = saved.tokens.refresh_token;
  for (const accessToken of [saved.tokens.access_token, "invalid"]) {
    saved.tokens.access_token = accessToken;
    const result = await client.callTool({ name: "get_current_date", arguments: {} });
    assert.ok(result.structuredContent.date);
  }
  assert.notEqual(saved.tokens.refresh_token, firstRefreshToken);
  await client.close();
}
