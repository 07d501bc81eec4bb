"""Serving the workbench, on the loopback address alone."""

import os
import socket
import warnings
import webbrowser
from contextlib import suppress
from threading import Thread
from types import FrameType

import uvicorn

from ..authoring.drafts.draft import Draft
from ..runtime.errors import ArmylistError, Note
from .app import make_app
from .work import Work


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise ArmylistError(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. "
            "Choose another with --port N, or a free one with --port 0."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener


def run(
    draft: Draft | None, listener: socket.socket, url_to_open: str | None, use_disk: bool
) -> None:
    """Returns at Ctrl-C. Notes are not printed, since the designer is looking at the page."""
    work = Work(use_disk)

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            work.closing = True
            super().handle_exit(sig, frame)

    config = uvicorn.Config(
        make_app(draft, work), log_level="error", lifespan="off", ws="none", proxy_headers=False
    )
    if url_to_open:
        Thread(target=webbrowser.open, args=[url_to_open], daemon=True).start()
    with suppress(KeyboardInterrupt), warnings.catch_warnings(action="ignore", category=Note):
        Server(config).run([listener])
