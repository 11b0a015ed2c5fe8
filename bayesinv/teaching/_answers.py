"""Compare two values, and name the slip if one is the other in a different form."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from bayesinv.teaching._formatting import readable, typed_number

_MOST = 8


def brief(value: Any, digits: int) -> str:
    """A value as it goes into a message: short, whatever its size."""
    if isinstance(value, str):
        return (
            f"{value:.60}" + "…" * (len(value) > 60) if typed_number(value) is None else repr(value)
        )
    if isinstance(value, np.ndarray) and value.ndim or isinstance(value, list | tuple):
        items = [brief(item, digits) for item in value[:_MOST]]
        text = (
            "(" + ", ".join(items) + (f", … {len(value):,} in all)" if len(value) > _MOST else ")")
        )
    elif isinstance(value, int | Fraction) and max(map(abs, value.as_integer_ratio())) > 10**20:
        text = f"{Decimal(value.numerator) / value.denominator:.{digits}g}"
    else:
        text = readable(value, digits)
    return text if len(text) <= 300 else text[:300] + "…"


def _numbers(value: Any) -> Any:
    """The value as an array of complex numbers, or None."""
    try:
        array = np.asarray(value)
        return array.astype(complex) if value is not None and array.dtype.kind in "biufcO" else None
    except (TypeError, ValueError, OverflowError):
        return None


def _unquoted(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_unquoted(item) for item in value]
    return typed_number(value) if isinstance(value, str) else value


@dataclass(frozen=True)
class Judge:
    rtol: float
    atol: float

    def agree(self, got: Any, want: Any) -> bool:
        a, b = _numbers(got), _numbers(want)
        if a is not None and b is not None:
            with np.errstate(all="ignore"):
                return a.shape == b.shape and np.allclose(a, b, self.rtol, self.atol, True)
        if isinstance(got, list | tuple) and isinstance(want, list | tuple):
            return len(got) == len(want) and all(map(self.agree, got, want))
        if isinstance(got, int | Fraction) and not isinstance(want, str):
            return isinstance(want, int | Fraction) and got == want  # too large for a float
        if isinstance(got, str) or isinstance(want, str):
            return _words(got) == _words(want)
        return type(got) is type(want) and repr(got) == repr(want)

    def slip(self, got: Any, want: Any) -> str | None:
        """What is the matter with a wrong answer, if it is a matter of form."""
        a, b = _numbers(got), _numbers(want)
        if b is None:
            return None
        if a is None:
            meant = _unquoted(got)
            if _numbers(meant) is None:
                return "the answer should be a number, not text." if isinstance(got, str) else None
            if "%" in str(got):
                return "give a plain number, with no quotes and no per cent sign: 50% is 0.5."
            return "that is text, because of its quotes. Give the number without them."
        if a.shape != b.shape:
            return f"that is {_amount(a)}, and the answer is {_amount(b)}."
        if a.imag.any() and not b.imag.any():
            return "that is a complex number, and the answer is real."
        if (places := self._rounded(a.real, b.real)) is not None:
            return (
                f"that is the right value rounded to {places} decimal{'s' * (places != 1)}. "
                "Give more digits, or leave it unrounded."
            )
        if self.agree(a.real / 100, b) or self._rounded(a.real, 100 * b.real) is not None:
            return "that looks like a percentage. Give a plain number: 50% is 0.5."
        if a.size > _MOST:
            place = np.argwhere(~np.isclose(a, b, self.rtol, self.atol, True))[0]
            return f"the first entry that differs is at {place.tolist()}."
        return None

    def _rounded(self, got: Any, want: Any) -> int | None:
        """The decimals to which `want` was rounded or cut short, keeping two digits at least."""
        with np.errstate(all="ignore"):
            for places in range(16):
                scaled, due = got * 10.0**places, want * 10.0**places
                if np.allclose(scaled, np.round(scaled), 1e-14, 0):
                    fits = (abs(scaled - due) < 0.500001) | (np.round(scaled) == np.trunc(due))
                    return places if fits.all() and abs(scaled).max() > 9.5 else None
        return None


def _words(value: Any) -> str:
    huge = isinstance(value, int | Fraction) and _numbers(value) is None
    return (brief(value, 17) if huge else str(value)).strip().casefold().replace("’", "'")


def _amount(array: Any) -> str:
    if array.ndim > 1:
        return f"an array of shape {array.shape}"
    return f"a list of {array.size:,}" if array.ndim else "a single number"
