"""``python -m bayesinv``, for when the ``bayesinv`` command is not on the PATH."""

from bayesinv.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
