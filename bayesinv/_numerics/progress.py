"""Let a long call say how far it has got. A quick call prints nothing."""

import functools
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import ParamSpec, TypeVar

_P = ParamSpec("_P")
_T = TypeVar("_T")

PATIENCE = 5.0  # seconds before the first line, and between lines


@dataclass
class _Call:
    name: str
    remedy: str
    start: float
    spoke: float
    stages: dict[object, str] = field(default_factory=dict)


_CALL: ContextVar[_Call | None] = ContextVar("call", default=None)


def reported(remedy: str) -> Callable[[Callable[_P, _T]], Callable[_P, _T]]:
    """Mark a public function that can be slow. Only the outermost such call speaks."""

    def decorate(function: Callable[_P, _T]) -> Callable[_P, _T]:
        @functools.wraps(function)
        def wrapper(*args: _P.args, **kwargs: _P.kwargs) -> _T:
            now = time.monotonic()
            token = _CALL.set(_CALL.get() or _Call(function.__name__, remedy, now, now))
            try:
                return function(*args, **kwargs)
            finally:
                _CALL.reset(token)

        return wrapper

    return decorate


@contextmanager
def stage(text: str) -> Iterator[None]:
    """Name the work in hand, and print all such names to stderr if a line is due."""
    call, key = _CALL.get() or _Call("", "", math.inf, math.inf), object()
    call.stages[key] = text
    if (now := time.monotonic()) - call.spoke >= PATIENCE:
        where = ", ".join(filter(None, [f"{now - call.start:.0f} s", *call.stages.values()]))
        advice = f" (to be quicker, {call.remedy})" if call.spoke == call.start else ""
        print(f"{call.name} is working: {where}{advice}", file=sys.stderr, flush=True)
        call.spoke = now
    try:
        yield
    finally:
        del call.stages[key]


def steps(items: Iterable[_T], noun: str, total: int | None = None) -> Iterator[_T]:
    """Pass the items on, each as a stage."""
    for done, item in enumerate(items, 1):
        with stage("" if total == 1 else f"{noun} {done:,}" + (f" of {total:,}" if total else "")):
            yield item
