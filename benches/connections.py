"""Minimal MCP clients, so that the measured time is the server's."""

import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

Command = Sequence[str | Path]
READ_BYTES = 1 << 16


def encode_request(method: str, **params: Any) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"


def encode_call(tool: str, arguments: dict[str, Any]) -> bytes:
    return encode_request("tools/call", name=tool, arguments=arguments)


def require_success(response: bytes) -> bytes:
    """An error is quick, and must never be timed as a response."""
    if b'"structuredContent"' not in response:
        raise RuntimeError(f"the call failed: {response[:400]!r}")
    return response


INITIALIZE = encode_request(
    "initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo={"name": "bench", "version": "1"}
)
INITIALIZED = b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n'
# cat echoes this line, which is about as long as a search's response.
ECHO_REQUEST = b"x" * 12_000 + b"\n"


class ServerProcess:
    process: subprocess.Popen[bytes]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def read_memory_bytes(self, field: str = "VmHWM") -> int:
        """The default `field` is the peak resident set."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(re.findall(rf"{field}:\s*(\d+)", status)[0])


def create_channel(use_sockets: bool) -> Sequence[int]:
    if use_sockets:
        return [end.detach() for end in socket.socketpair()]
    return os.pipe()


class StdioServer(ServerProcess):
    """Connects over pipes, or over sockets as Node.js clients do."""

    def __init__(self, command: Command, use_sockets: bool = False) -> None:
        server_input, self.output = create_channel(use_sockets)
        self.input, server_output = create_channel(use_sockets)
        self.process = subprocess.Popen(command, stdin=server_input, stdout=server_output)
        os.close(server_input)
        os.close(server_output)
        self.send_request(INITIALIZE)
        if command != ["cat"]:
            os.write(self.output, INITIALIZED)

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        os.close(self.input)
        os.close(self.output)

    def send_request(self, line: bytes) -> bytes:
        os.write(self.output, line)
        response = b""
        while not response.endswith(b"\n"):
            chunk = os.read(self.input, READ_BYTES)
            if not chunk:
                raise RuntimeError("the server closed its output")
            response += chunk
        return response


def build_headers() -> list[str]:
    return [
        "Content-Type: application/json",
        "Accept: application/json, text/event-stream",
        "MCP-Protocol-Version: 2025-11-25",
        f"Authorization: Bearer {os.environ['DROPBAG_TOKEN']}",
    ]


class HttpServer(ServerProcess):
    """Starts `command` with a free loopback port as its last argument, and keeps one connection to it."""

    def __init__(self, command: Command) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.process = subprocess.Popen([*command, str(self.port)], stderr=subprocess.DEVNULL)
        lines = ["POST /mcp HTTP/1.1", f"Host: 127.0.0.1:{self.port}", *build_headers()]
        self.template = "\r\n".join([*lines, "Content-Length: %d\r\n\r\n%b"]).encode()
        for _ in range(200):
            try:
                self.socket = socket.create_connection(("127.0.0.1", self.port))
                return
            except ConnectionRefusedError:
                time.sleep(0.05)
        raise RuntimeError(f"{command} did not listen within 10 s")

    def send_request(self, body: bytes) -> bytes:
        self.socket.sendall(self.template % (len(body), body))
        head, _, response = self.socket.recv(READ_BYTES).partition(b"\r\n\r\n")
        content_length = int(re.findall(rb"(?i)content-length: (\d+)", head)[0])
        while len(response) < content_length:
            chunk = self.socket.recv(READ_BYTES)
            if not chunk:
                raise RuntimeError("the server closed the connection")
            response += chunk
        return response
