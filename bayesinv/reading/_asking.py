"""What the user asks for, and the refusal that asks back."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bayesinv.reading._cells import Row, clean, filled, key, quote

Arguments = dict[str, Any]


class Refusal(ValueError):
    """A cause, the arguments that may settle it, and the rows that are to blame."""

    def __init__(self, cause: str, *remedies: Arguments, rows: Iterable[Row] = ()) -> None:
        self.remedies, self.rows = remedies, list(rows)
        shown = [f"That row reads {quote(' '.join(filled(row)))}." for row in self.rows[:1]]
        super().__init__(" ".join([cause, *shown]))


@dataclass(frozen=True)
class Ask:
    """The arguments of `read_counts`, and the rows that the data box goes on without."""

    column: Any = None
    outcomes: Any = None
    kind: str | None = None
    without: frozenset[Row] = frozenset()

    @cached_property
    def declared(self) -> list[str]:
        return [] if self.outcomes is None else listed(self.outcomes, "outcomes")

    @cached_property
    def known(self) -> set[str]:
        return set(map(key, self.declared))


def listed(value: Any, name: str) -> list[str]:
    """The items of a list, or of a string such as "H, T" or "1-6"."""
    if isinstance(value, str) and value.startswith(("['", '["')):
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(value)
    if isinstance(value, str):
        if span := re.fullmatch(r"['\"\s]*(\d{1,4}) ?(?:-|–|\.\.+|to) ?(\d{1,4})['\"\s]*", value):
            value = range(int(span[1]), int(span[2]) + 1)
        else:
            parts = re.split("[,;]" if re.search("[,;]", value) else r"\s+", value.strip("[] "))
            value = [part.strip("'\" ") for part in parts if part.strip()]
    if not isinstance(value, Iterable) or isinstance(value, bytes | set | frozenset):
        raise Refusal(f"{name} must be a list, or a string such as 'H, T', not {value!r:.60}.")
    items = [clean(str(item)) for item in value]
    if not items or not all(items) or len(set(items)) < len(items):
        raise Refusal(f"{name} must name one or more things, each once, but is {items!r:.80}.")
    return items


def declaring(labels: Iterable[str]) -> Arguments:
    """The argument that makes these the outcomes."""
    items = list({key(label): label for label in labels if label}.values())
    plain = len(items) > 1 and not re.search(r"[][,;'\"]", "".join(items))
    return {"outcomes": ", ".join(items) if plain else items}


def written(arguments: Arguments) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in sorted(arguments.items()))
