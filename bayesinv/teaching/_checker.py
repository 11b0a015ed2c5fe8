"""Mark an exercise."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bayesinv.teaching._text import as_html, readable

_BORDERS = {"waiting": "#999999", "right": "#008A65", "wrong": "#D55E00"}


@dataclass(frozen=True, repr=False)
class _Verdict:
    state: str
    message: str
    exercise: "_Exercise" = field(compare=False)

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        style = f"border-left:4px solid {_BORDERS[self.state]};padding:0.3em 0.8em"
        lines = as_html(self.message).replace("\n", "<br>")
        return f'<div role="status" style="{style}">{lines}</div>'


def _run(candidate: Any, case: tuple[Any, ...] | None) -> Any:
    if case is None or not callable(candidate):
        return candidate
    with np.errstate(all="ignore"):
        return candidate(*copy.deepcopy(case))  # an answer may change its arguments


def _blank(value: Any) -> bool:
    return value is ... or (isinstance(value, list | tuple) and any(map(_blank, value)))


@dataclass(frozen=True)
class _Exercise:
    right: Any
    cases: list[tuple[Any, ...] | None]
    mistakes: Mapping[str, Any]
    rtol: float
    atol: float

    def agree(self, got: Any, want: Any) -> bool:
        if isinstance(want, str) or isinstance(got, str):
            return str(got).strip().casefold() == str(want).strip().casefold()
        try:
            a, b = np.asarray(got, dtype=float), np.asarray(want, dtype=float)
        except (TypeError, ValueError):
            return type(got) is type(want) and repr(got) == repr(want)
        return a.shape == b.shape and np.allclose(a, b, self.rtol, self.atol, equal_nan=True)

    def hint(self, answer: Any) -> str:
        """The hint of the foreseen mistake that behaves like the answer on every case."""
        for hint, mistake in self.mistakes.items():
            try:
                if all(self.agree(_run(answer, c), _run(mistake, c)) for c in self.cases):
                    return f"\nHint: {hint}"
            except Exception:  # an answer that fails on a later case is not this mistake
                continue
        return ""

    def mark(self, answer: Any) -> _Verdict:
        waiting = "Not tried yet. Put your answer in place of the dots, and run both cells."
        if _blank(answer):
            return _Verdict("waiting", waiting, self)
        for case in self.cases:
            if case is not None and not callable(answer):
                return _Verdict("wrong", "Not yet: the answer should be a function.", self)
            who = "your answer is"
            if case is not None:
                shown = ", ".join(readable(argument, 6) for argument in case)
                who = f"{getattr(answer, '__name__', 'your function')}({shown}) gives"
            try:
                got = _run(answer, case)
            except Exception as error:
                message = f"Not yet: {who} an error. {type(error).__name__}: {error}"
                return _Verdict("wrong", message, self)
            if _blank(got):
                return _Verdict("waiting", waiting, self)
            want = _run(self.right, case)
            if not self.agree(got, want):
                aim = "" if case is None else f", and should give {readable(want, 7)}"
                hint = self.hint(answer)
                if got is None and case is not None:
                    hint = "\nHint: the function needs a return statement."
                return _Verdict("wrong", f"Not yet: {who} {readable(got, 7)}{aim}.{hint}", self)
        tried = f" It passes all {len(self.cases)} cases." if len(self.cases) > 1 else ""
        return _Verdict("right", f"Right.{tried}", self)


def check(
    answer: Any,
    right: Any,
    *,
    cases: Iterable[Any] | None = None,
    mistakes: Mapping[str, Any] | None = None,
    rtol: float = 1e-6,
    atol: float = 1e-12,
) -> object:
    """Compare a student's answer with the right one. End a cell with it to show the verdict.

    The answer is a value, or, if `cases` is given, a function. A case is a tuple of arguments,
    or else the one argument. An answer that is ``...``, or returns it, has not been tried.
    `mistakes` maps a hint to the wrong value or function that earns it. A wrong answer never
    raises, so Run All goes on.

    >>> def chance(heads, tails):
    ...     return heads / (heads + tails)
    >>> check(chance, lambda h, t: (h + 1) / (h + t + 2), cases=[(1, 1), (0, 3)],
    ...       mistakes={"add the prior's counts.": lambda h, t: h / (h + t)})
    Not yet: chance(0, 3) gives 0, and should give 0.2.
    Hint: add the prior's counts.
    """
    inputs: list[tuple[Any, ...] | None] = [None]
    if cases is not None:
        inputs = [case if isinstance(case, tuple) else (case,) for case in cases]
    if not inputs or callable(right) != (cases is not None):
        raise ValueError("check needs either a right value, or a right function and some cases")
    return _Exercise(right, inputs, mistakes or {}, rtol, atol).mark(answer)
