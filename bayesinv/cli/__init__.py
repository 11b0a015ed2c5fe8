"""The command line: ``bayesinv lab``, ``bayesinv copy`` and ``bayesinv present``."""

import argparse
import hashlib
import os
import sys
import tempfile
from collections.abc import Container, Sequence
from pathlib import Path
from urllib.parse import quote

from bayesinv.cli import _course, _projector

_COPY = Path("bayesinv-course")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bayesinv", description="A course: which single answer should a Bayesian report?"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "lab",
        usage="bayesinv lab [DIR] [JupyterLab's options]",
        help="open the course in JupyterLab",
        description="Open the course in DIR, after copying any missing chapter there. Without "
        f"DIR: the checkout or copy that you are in, or else ./{_COPY}. No file is overwritten.",
    )
    copy = commands.add_parser("copy", help="copy the chapters to a folder; overwrites nothing")
    copy.add_argument("folder", metavar="DIR", type=Path)
    copy.add_argument("--without-solutions", action="store_true", help="make a hand-out")
    commands.add_parser(
        "present",
        usage="bayesinv present [CHAPTER] [Voila's options]",
        help="show a chapter's formulas and explorers on a projector",
        description="CHAPTER is a number, a letter, a name or a notebook's path. Without it, "
        "the chapters are listed.",
    )
    return parser


def _split(arguments: list[str], flags: Container[str]) -> tuple[str | None, list[str]]:
    """Our one argument, and Jupyter's options. In ``--port 9999`` the number is Jupyter's."""
    for i, word in enumerate(arguments):
        before = arguments[i - 1] if i else ""
        is_value = before.startswith("-") and "=" not in before and before.lstrip("-") not in flags
        if not word.startswith("-") and not is_value:
            return word, arguments[:i] + arguments[i + 1 :]
    return None, arguments


def _with_defaults(options: list[str], defaults: dict[str, str]) -> list[str]:
    given = {option.partition("=")[0] for option in options}
    return [f"{name}={value}" for name, value in defaults.items() if name not in given] + options


def _lab(arguments: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    name, options = _split(arguments, {*LabApp.serverapp_class().flags, *LabApp.flags})
    folder = Path(name).expanduser() if name else _course.nearby()
    if name or folder is None:
        folder = folder or _COPY
        print(_course.copy(folder), flush=True)
    defaults = {
        "--ServerApp.root_dir": str(folder.resolve()),
        "--LabApp.default_url": f"/lab/tree/{_course.START}",
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container
        options = ["--allow-root", *options]
    LabApp.launch_instance(_with_defaults(options, defaults))


def _find_chapter(name: str, chapters: list[Path]) -> Path:
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name)
    wanted = name.removesuffix(".ipynb").lower()
    for chapter in chapters:
        number, _, words = chapter.stem.lower().partition("-")
        if wanted in (chapter.stem.lower(), words) or wanted.zfill(2) == number.zfill(2):
            return chapter
    raise ValueError(f"there is no chapter {name!r}; `bayesinv present` lists them")


def _present(arguments: list[str]) -> None:
    from voila.app import Voila

    name, options = _split(arguments, Voila.flags)
    chapters = _course.chapters(_course.nearby() or _course.shipped())
    if name is None:
        print("Name a chapter, as in `bayesinv present 6`:\n")
        print("\n".join(f"  {_projector.title(chapter)}" for chapter in chapters))
        return
    chapter = _find_chapter(name, chapters)
    view = _projector.view(chapter).encode()
    if prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
        # Binder and JupyterHub expose one port, so the server behind it must do the showing.
        root = Path(os.environ.get("JUPYTER_SERVER_ROOT", "~")).expanduser()
        place = Path("projector", f"{chapter.stem}-{hashlib.sha256(view).hexdigest()[:6]}.ipynb")
        (root / place.parent).mkdir(exist_ok=True)
        _course.create(root / place, view)
        print(
            f"Open this address on the same site:\n{prefix}voila/render/{quote(place.as_posix())}"
        )
        print(f"Or right-click {place.as_posix()} in the file list, and choose Open With ▸ Voila.")
        return
    with tempfile.TemporaryDirectory(prefix="bayesinv-") as folder:
        (path := Path(folder, chapter.name)).write_bytes(view)
        # Voila links two style sheets on a CDN, and a dead network would stall the page on them.
        policy = "frame-ancestors 'self'; style-src 'self' 'unsafe-inline'"
        defaults = {
            "--Voila.auto_token": "True",
            "--Voila.tornado_settings": repr({"headers": {"Content-Security-Policy": policy}}),
            "--show_tracebacks": "True",
        }
        Voila.launch_instance([str(path), *_with_defaults(options, defaults)])


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = _parser()
    known, rest = parser.parse_known_args(argv)
    try:
        if known.command == "lab":
            _lab(rest)
        elif known.command == "present":
            _present(rest)
        elif rest:
            parser.error(f"unrecognised arguments: {' '.join(rest)}")
        else:
            print(_course.copy(known.folder.expanduser(), solutions=not known.without_solutions))
    except (OSError, ValueError) as error:
        print(f"bayesinv: {error}", file=sys.stderr)
        return 1
    return 0
