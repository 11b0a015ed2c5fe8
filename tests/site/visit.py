"""A plain static host on this machine, and a Chromium that can reach no other."""

import contextlib
import functools
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tools.browser import QUIET

# This machine by a name that a browser does not trust, as a teacher's laptop is to a class.
CLASSROOM = "classroom.test"


class Host(SimpleHTTPRequestHandler):
    """As old hosts do, it knows neither .mjs nor .wasm."""

    extensions_map = dict.fromkeys([".mjs", ".wasm"], "application/octet-stream")

    def log_message(self, *_):
        pass

    def do_GET(self):
        with contextlib.suppress(ConnectionError):
            if any(part in self.path for part in self.server.lost):
                self.send_error(404)
            else:
                super().do_GET()


@contextlib.contextmanager
def host(folder):
    """Serve a folder. No address is found that holds one of the words in the server's `lost`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Host, directory=folder)) as server:
        server.lost = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@contextlib.contextmanager
def chromium():
    """Other hosts have no address in it, which holds for workers and service workers too."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    rules = f"MAP {CLASSROOM} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    flags = [*QUIET, "--disable-gpu", "--no-proxy-server", f"--host-resolver-rules={rules}"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@contextlib.contextmanager
def reader(browser, **device):
    """A new reader's page, and the list of what it asks of other hosts."""
    context, elsewhere = browser.new_context(**device), []

    def note(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in ("127.0.0.1", CLASSROOM):
            elsewhere.append(request.url)

    context.on("request", note)
    context.set_default_timeout(120_000)
    try:
        yield context.new_page(), elsewhere
    finally:
        context.close()


def wait_until_run(page):
    ended = "body[data-course=ready], body[data-course=failed]"
    page.wait_for_selector(ended, state="attached", timeout=400_000)
    assert page.get_attribute("body", "data-course") == "ready", page.inner_text("#course-bar")
