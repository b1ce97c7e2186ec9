"""`wirelint-lsp`."""

import argparse
import gc
import os
import signal
import sys


def main() -> None:
    gc.disable()  # Collecting during an import or a check is only a cost, so the server chooses the moments.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # pygls would catch it, and then wait for the next line of input.
    from wirelint import __version__

    parser = argparse.ArgumentParser(prog="wirelint-lsp", description="wirelint's language server.")
    parser.add_argument("--version", action="version", version=f"wirelint-lsp {__version__}")
    parser.add_argument("--stdio", action="store_true", help="speak on standard input and output (the default)")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)  # VS Code's client library adds it.
    parser.parse_args()

    # One stray print would end the connection, so only the protocol gets the real standard output.
    protocol_output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr

    from wirelint_server.server import create_server

    server = create_server()
    gc.freeze()
    server.start_io(sys.stdin.buffer, protocol_output)
    server.leave(0)
