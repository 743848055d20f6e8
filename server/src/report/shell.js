// The view's side of MCP Apps (2026-01-26): JSON-RPC with the host, over postMessage.
const METHOD_NOT_FOUND = -32601;
const VIEW_META_KEY = "dropbag/view";

const main = document.querySelector("main");
const pendingRequests = new Map();
let lastRequestId = 0;
let toolArguments = {};

function sendMessage(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

function sendRequest(method, params) {
  const id = ++lastRequestId;
  const response = Promise.withResolvers();
  pendingRequests.set(id, response);
  sendMessage({ id, method, params });
  return response.promise;
}

function showText(text) {
  const paragraph = document.createElement("p");
  paragraph.className = "card muted";
  paragraph.textContent = text;
  main.replaceChildren(paragraph);
}

function applyHostContext({ theme }) {
  if (theme) document.documentElement.style.colorScheme = theme;
}

// A result has no view if the server could not tell that its client shows Apps, or if the host dropped it.
async function loadView(result) {
  if (result._meta?.[VIEW_META_KEY]) return result._meta[VIEW_META_KEY];
  const uri = `${main.dataset.views}/${encodeURIComponent(JSON.stringify(toolArguments))}`;
  const { contents } = await sendRequest("resources/read", { uri });
  return contents[0].text;
}

async function showResult(result) {
  if (result.isError) return showText(result.content?.[0]?.text ?? "There is no answer to draw.");
  try {
    main.innerHTML = await loadView(result);
  } catch {
    showText("The chart could not be loaded here. The report command draws it to a file.");
  }
}

const notificationHandlers = {
  "ui/notifications/host-context-changed": applyHostContext,
  "ui/notifications/tool-input": (input) => (toolArguments = input.arguments ?? {}),
  "ui/notifications/tool-result": showResult,
  "ui/notifications/tool-cancelled": () => showText("The call was cancelled."),
};

function handleResponse({ id, result, error }) {
  const response = pendingRequests.get(id);
  pendingRequests.delete(id);
  if (error) response?.reject(error);
  else response?.resolve(result);
}

function handleRequest({ id, method }) {
  if (method === "ping" || method === "ui/resource-teardown") sendMessage({ id, result: {} });
  else sendMessage({ id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } });
}

addEventListener("message", ({ source, data: message }) => {
  if (source !== parent || message?.jsonrpc !== "2.0") return;
  if (message.method === undefined) handleResponse(message);
  else if (message.id === undefined) notificationHandlers[message.method]?.(message.params ?? {});
  else handleRequest(message);
});

function reportSize() {
  const { width, height } = document.body.getBoundingClientRect();
  const params = { width: Math.ceil(width), height: Math.ceil(height) };
  sendMessage({ method: "ui/notifications/size-changed", params });
}

async function initializeApp() {
  const { hostContext } = await sendRequest("ui/initialize", {
    protocolVersion: "2026-01-26",
    appInfo: { name: "dropbag", version: main.dataset.version },
    appCapabilities: { availableDisplayModes: ["inline"] },
  });
  applyHostContext(hostContext ?? {});
  sendMessage({ method: "ui/notifications/initialized", params: {} });
  new ResizeObserver(reportSize).observe(document.body);
}

initializeApp();
