"""The command line: ``bayesinv lab``, ``bayesinv copy`` and ``bayesinv present``."""

import argparse
import io
import os
import sys
from collections.abc import Container, Sequence
from pathlib import Path

from bayesinv.cli import _course


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bayesinv", description="A course: which single answer should a Bayesian report?"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "lab",
        usage="bayesinv lab [DIR] [JupyterLab's options]",
        help="open the course in JupyterLab",
        description="Open the course in DIR, after copying any missing chapter there, unless it "
        "is a hand-out. Without DIR: the checkout or copy that you are in, or else "
        f"./{_course.COPY}. No file is overwritten.",
    )
    copy = commands.add_parser("copy", help="copy the chapters to a folder; overwrites nothing")
    copy.add_argument("folder", metavar="DIR", type=Path)
    copy.add_argument("--without-solutions", action="store_true", help="make a hand-out")
    commands.add_parser(
        "present",
        usage="bayesinv present [CHAPTER ...] [Voila's options]",
        help="show the course as slides",
        description="CHAPTER is a number, a letter, a name or a notebook's path. One chapter is "
        "where the course opens, and several make a lecture of just those. With none it opens at "
        "the contents, or, in a pipe, lists them.",
    )
    return parser


def _split(arguments: list[str], flags: Container[str]) -> tuple[list[str], list[str]]:
    """Our arguments, and Jupyter's options. In ``--port 9999`` the number is Jupyter's."""
    ours: list[str] = []
    options: list[str] = []
    for before, word in zip(["", *arguments], arguments, strict=False):
        is_value = before.startswith("-") and "=" not in before and before.lstrip("-") not in flags
        (options if word.startswith("-") or is_value else ours).append(word)
    return ours, options


def _with_defaults(options: list[str], defaults: dict[str, str]) -> list[str]:
    given = {option.partition("=")[0] for option in options}
    return [f"{name}={value}" for name, value in defaults.items() if name not in given] + options


def _lab(arguments: list[str]) -> None:
    from bayesinv.cli._jupyterlab import Lab

    names, options = _split(arguments, {*Lab.serverapp_class().flags, *Lab.flags})
    here = _course.nearby()
    if not names and here and ((here / _course.START).exists() or _course.is_hand_out(here)):
        folder = here
    else:
        folder = Path(names[0]).expanduser() if names else _course.COPY
        if _course.is_hand_out(folder):
            print(f"{folder} is a hand-out, and is opened as it is.", flush=True)
        else:
            print(_course.copy(folder), flush=True)
    chapters = _course.own_chapters(folder)
    defaults = {
        "--ServerApp.root_dir": str(folder.resolve()),
        "--LabApp.default_url": f"/lab/tree/{chapters[0].name}" if chapters else "/lab",
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container
        options = ["--allow-root", *options]
    Lab.launch_instance(_with_defaults(options, defaults) + names[1:])  # type: ignore[no-untyped-call]


def _present(arguments: list[str]) -> None:
    from bayesinv.cli import _lecture, _projector

    names, options = _split(arguments, _projector.Projector.flags)
    lecture = _lecture.Lecture(names)
    if not names and not sys.stdout.isatty():
        print("Name a chapter, as in `bayesinv present 6`:\n")
        print("\n".join(f"  {deck.title}" for deck in lecture.decks))
    elif prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
        _projector.through_the_hub(lecture, prefix)
    else:
        _projector.serve(lecture, _with_defaults(options, _projector.DEFAULTS))


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows has no δ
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
