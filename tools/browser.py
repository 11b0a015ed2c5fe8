"""Start the course's servers on this machine, and drive Chromium against them."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
LAB = ["--expose-app-in-browser", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    """The browser named by $CHROMIUM, or on the PATH, or else Playwright's own."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-gpu"])


def offline_page(browser: Browser, width: int = 1280, height: int = 720) -> tuple[Page, list[str]]:
    """A page that can reach only this machine, and the list of what it was refused."""
    page, refused = browser.new_page(viewport={"width": width, "height": height}), []

    def refuse(route: Any) -> None:
        refused.append(route.request.url)
        route.abort()

    page.route(re.compile(r"^https?://(?!(127\.0\.0\.1|localhost)[:/])"), refuse)
    page.set_default_timeout(90_000)
    return page, refused


@contextlib.contextmanager
def serve(arguments: list[str], home: Path, env: Mapping[str, str] = {}) -> Iterator[str]:
    """Run ``bayesinv ARGUMENTS`` with settings of its own, and yield the address it prints."""
    settings = home / "settings" / "@jupyterlab"
    for name, text in {
        "notebook-extension/tracker": '{"windowingMode": "none"}',  # keep every cell in the page
        "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
    }.items():
        (settings / name).parent.mkdir(parents=True, exist_ok=True)
        (settings / f"{name}.jupyterlab-settings").write_text(text)
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR"]
    private = {name: str(home / name) for name in places}
    private["JUPYTERLAB_SETTINGS_DIR"] = str(settings.parent)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "bayesinv", *arguments, "--no-browser", "--port", str(port)]
    log = home / f"server-{port}.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=home, env={**os.environ, **private, **env}, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while server.poll() is None and time.monotonic() < deadline:
            time.sleep(0.2)
            if found := re.search(rf"http://localhost:{port}/\S*token=\w+", log.read_text()):
                with contextlib.suppress(OSError), socket.create_connection(("localhost", port)):
                    break
        else:
            raise RuntimeError(f"the server did not start:\n{log.read_text()}")
        yield found[0]
    finally:
        server.terminate()
        server.wait(60)


def lab_command(page: Page, name: str) -> None:
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


def wait_for_kernel(page: Page) -> None:
    page.wait_for_function(
        """window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'
        && document.querySelector('.jp-Notebook .jp-Cell')""",
        polling=100,
    )


def open_in_lab(page: Page, address: str, notebook: str) -> None:
    """Open one notebook, in a workspace of its own."""
    url = urlsplit(address)
    page.goto(f"http://{url.netloc}/lab/workspaces/{time.time_ns()}/tree/{notebook}?{url.query}")
    wait_for_kernel(page)


def run_all(page: Page) -> None:
    lab_command(page, "notebook:run-all-cells")
    wait_for_kernel(page)


def stop_kernels(page: Page) -> None:
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
