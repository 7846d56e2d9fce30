"""The least that an MCP server on the official Python SDK can be: one tool, which runs a command with no tmux."""

import subprocess

from mcp.server import MCPServer

server = MCPServer("peer")


@server.tool()
def run(command: str) -> str:
    return subprocess.run(["bash", "-c", command], capture_output=True, text=True, check=False).stdout


server.run()
