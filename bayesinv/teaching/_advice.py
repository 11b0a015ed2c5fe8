"""What a reader is told under a cell that fails, or that needs a name they have overwritten."""

from html import escape
from importlib.resources import files
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from bayesinv.teaching import _kernel
from bayesinv.teaching._checker import Verdict, notice
from bayesinv.teaching._history import HISTORY, Cell

# The kernel cannot know of a Run All. The script can, and writes its message only after one.
_SCRIPT = files(__package__).joinpath("stopped.js").read_text(encoding="utf-8")
_STOPPED = f'<style onload="{escape(_SCRIPT)}"></style>'


def _say(message: str) -> None:
    display({"text/plain": message, "text/html": notice(message)}, raw=True)


def _report_failed_check(_shell: Any, _kind: type, error: Exception, *_: Any, **__: Any) -> None:
    """Stand in for a traceback, which would quote the check's code, and so the answer."""
    if isinstance(error, NameError) and error.name:
        cause = f"{error.name} has no value yet. Run the cells above, and keep their names."
    else:
        cause = f"the check could not run. {type(error).__name__}: {error!s:.300}"
    _say(HISTORY.why_not_to_mark() or f"Not marked: {cause}")


def follow_cells() -> None:
    """Watch each cell from now on, if there is a kernel."""
    shell: Any = get_ipython()

    def describe(request: Any) -> Cell:
        return Cell(request.raw_cell, getattr(request, "cell_id", None) or _kernel.running()[0])

    def before(request: Any) -> None:
        HISTORY.begin(describe(request))
        if HISTORY.cell.answer is not None and not shell.custom_exceptions:
            shell.set_custom_exc((Exception,), _report_failed_check)
            _kernel.afterwards(lambda: shell.set_custom_exc((), None))

    def after(result: Any) -> None:
        if result is None or result.info is None:
            return
        cell = describe(result.info)
        wrong = isinstance(result.result, Verdict) and result.result.state == "wrong"
        # Reusing a name is ordinary, and worth a word only in an exercise or when something fails.
        for name in HISTORY.overwritten(cell.uses, only_in_exercises=result.success and not wrong):
            _say(HISTORY.explain(name))
        HISTORY.end(cell, result.success, shell.user_ns)
        if not result.success and _kernel.running()[0]:
            display({"text/html": _STOPPED, "text/plain": ""}, raw=True)

    if shell:
        shell.events.register("pre_run_cell", before)
        shell.events.register("post_run_cell", after)
