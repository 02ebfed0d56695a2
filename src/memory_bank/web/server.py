"""The page's door: loopback only, behind a token that is part of every address."""

import errno
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress

from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.workspace import Workspace, why_no_bank
from memory_bank.base.errors import Refusal


def serve_page(ws: Workspace, port: int, open_browser: bool, announce: Callable[[str], None]) -> None:
    if not ws.banks:
        raise Refusal(why_no_bank(ws))
    # A tab that was left open can only reach us on the port that it knows. The token is never kept.
    last_run = state_path(ws, "page.json")
    listener = _listen(port) if port else _listen_again(read_json(last_run).get("port"))
    port = listener.getsockname()[1]
    write_json(last_run, {"port": port})
    # Not a cookie: browsers send those to every other port of this host too.
    token = secrets.token_hex(16)
    address = f"http://127.0.0.1:{port}/{token}/"
    announce(address)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    import uvicorn

    from memory_bank.web.app import build_app

    with listener, suppress(KeyboardInterrupt):
        config = uvicorn.Config(
            build_app(ws, token, port),
            log_level="warning",
            lifespan="off",
            server_header=False,
            proxy_headers=False,
        )
        uvicorn.Server(config).run([listener])


def _listen_again(last_port: object) -> socket.socket:
    if isinstance(last_port, int) and 0 < last_port < 2**16:
        with suppress(Refusal):
            return _listen(last_port)
    return _listen(0)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = "is taken"
        else:
            cause = f"cannot be used ({os.strerror(error.errno or 0)})"
        raise Refusal(
            f"Port {port} {cause}. Choose another with --port, or leave it out for a free one."
        ) from None
