"""Open the web page. It is served to this computer only, and keeps nothing."""

from __future__ import annotations

import argparse
import sys
import threading
import webbrowser


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--port", type=int, metavar="N", help="0 takes any free one (default: 8642, or the next that is free)"
    )
    add("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> None:
    from leastline.web.server import Server

    server = Server(arguments.port)
    try:
        print(server.url, flush=True)
        print("leastline is open at that address. Press Ctrl-C to stop.", file=sys.stderr)
        if not arguments.no_browser:
            # With some browsers this returns only once they are closed.
            threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.wait()
    except KeyboardInterrupt:
        print("\nStopped. Your work is kept in the browser.", file=sys.stderr)
