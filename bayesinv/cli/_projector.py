"""Put a lecture on the screen: with a Voila of its own, or through the server behind a hub."""

import hashlib
import os
import tempfile
import threading
import webbrowser
from html import escape
from pathlib import Path
from typing import Any

from tornado.web import RedirectHandler
from voila.app import Voila

from bayesinv.cli import _course
from bayesinv.cli._lecture import Lecture

# Voila links two style sheets on a CDN, and a dead network would stall the page on them.
_POLICY = "frame-ancestors 'self'; style-src 'self' 'unsafe-inline'"
_OPENING_PAGE = (
    '<!doctype html><meta http-equiv="refresh" content="0;url={address}">'
    '<a href="{address}">Open the slides</a>'
)
DEFAULTS = {
    "--Voila.auto_token": "True",
    "--show_tracebacks": "True",
}


class Projector(Voila):  # type: ignore[misc]
    """A Voila that opens on the lecture's first page, already logged in."""

    first_page = ""

    def init_settings(self) -> dict[str, Any]:
        return {**super().init_settings(), "headers": {"Content-Security-Policy": _POLICY}}

    def init_handlers(self) -> list[Any]:
        start = {"url": f"{self.base_url}voila/render/{self.first_page}", "permanent": False}
        return [(self.server_url, RedirectHandler, start), *super().init_handlers()]

    def launch_browser(self) -> None:
        token = self.identity_provider.token
        address = self.connection_url + (f"?token={token}" if token else "")
        # Other users can read a browser's command line, so the token goes in a private file.
        # Voila removes this folder when it stops.
        descriptor, page = tempfile.mkstemp(".html", dir=self.connection_dir)
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(_OPENING_PAGE.format(address=escape(address)))
        try:
            browser = webbrowser.get(self.browser or None)
        except webbrowser.Error:
            self.log.warning("Found no browser. Open the address above in one.")
        else:
            arguments = Path(page).absolute().as_uri(), self.webbrowser_open_new
            threading.Thread(target=browser.open, args=arguments).start()


def serve(lecture: Lecture, options: list[str]) -> None:
    print(lecture.account(), flush=True)
    with tempfile.TemporaryDirectory(prefix="bayesinv-") as folder:
        for name, content in lecture.pages().items():
            Path(folder, name).write_bytes(content)
        Projector.first_page = lecture.first
        Projector.launch_instance([folder, *options])


def through_the_hub(lecture: Lecture, prefix: str) -> None:
    """Binder and JupyterHub expose one port, so the server behind it must do the showing."""
    root, pages = Path(os.environ.get("JUPYTER_SERVER_ROOT", "~")).expanduser(), lecture.pages()
    folder = f"projector/{hashlib.sha256(b''.join(pages.values())).hexdigest()[:6]}"
    (root / folder).mkdir(parents=True, exist_ok=True)
    for name, content in pages.items():
        _course.create(root / folder / name, content)
    print(f"Open this address on the same site:\n{prefix}voila/render/{folder}/{lecture.first}")
    print(
        f"Or right-click {folder}/{lecture.first} in the file list, and choose Open With ▸ Voila."
    )
    print(lecture.account())
