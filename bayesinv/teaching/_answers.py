"""Compare two values, and name the slip if one is the other in a different form."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from bayesinv.teaching._formatting import readable, typed_number

_MOST = 8


def brief(value: Any, digits: int) -> str:
    """A value as it goes into a message: short, whatever its size."""
    if isinstance(value, str):
        if typed_number(value) is not None:
            return repr(value)
        return value if len(value) <= 60 else value[:60] + "…"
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


def _as_numbers(value: Any) -> Any:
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
    """Compares answers within the tolerances of `check`, of which None is the default."""

    rtol: float | None
    atol: float | None

    def agree(self, got: Any, want: Any) -> bool:
        if isinstance(got, Integral) and isinstance(want, Integral) and self == Judge(None, None):
            return int(got) == int(want)  # floats cannot tell large whole numbers apart
        if isinstance(got, list | tuple) and isinstance(want, list | tuple):
            return len(got) == len(want) and all(map(self.agree, got, want))
        if isinstance(got, Mapping) and isinstance(want, Mapping):
            return got.keys() == want.keys() and all(self.agree(got[k], want[k]) for k in want)
        if isinstance(got, Set) and isinstance(want, Set):
            return got == want
        a, b = _as_numbers(got), _as_numbers(want)
        if a is not None and b is not None:
            return a.shape == b.shape and bool(self._close(a, b).all())
        if isinstance(got, int | Fraction) and not isinstance(want, str):
            return isinstance(want, int | Fraction) and got == want  # too large for a float
        if isinstance(got, str) or isinstance(want, str):
            return _normalised_text(got) == _normalised_text(want)
        return type(got) is type(want) and repr(got) == repr(want)

    def _close(self, got: Any, want: Any) -> Any:
        """Whether each entry is within its tolerance."""
        with np.errstate(all="ignore"):
            size = abs(want)
            whole = (want == want.round()) & (size < 2**53)  # beyond that, every float is whole
            # A millionth of a large count would let its neighbours pass.
            usual = np.where(whole, np.minimum(1e-6 * size, 1e-3), 1e-6 * size)
            relative = usual if self.rtol is None else self.rtol * size
            absolute = np.where(want == 0, 1e-12, 0) if self.atol is None else self.atol
            near = np.isfinite(want) & (abs(got - want) <= absolute + relative)
        return near | (got == want) | (np.isnan(got) & np.isnan(want))

    def slip(self, got: Any, want: Any) -> str | None:
        """What is the matter with a wrong answer, if it is a matter of form."""
        a, b = _as_numbers(got), _as_numbers(want)
        if b is None:
            return None
        if a is None:
            if _as_numbers(_unquoted(got)) is None:
                return "the answer should be a number, not text." if isinstance(got, str) else None
            if "%" in str(got):
                return "give a number, with no quotes and no per cent sign."
            return "that is text, because of its quotes. Give the number without them."
        if a.shape != b.shape:
            hint = f"that is {_describe_shape(a)}, and the answer is {_describe_shape(b)}."
            if isinstance(got, tuple) and not b.ndim:
                hint += " In Python a comma separates numbers: write 12345.6, with no comma."
            return hint
        if a.imag.any() and not b.imag.any():
            return "that is a complex number, and the answer is real."
        wrong = ~self._close(a, b)
        given, due = a.real[wrong], b.real[wrong]
        if shortened := _too_few_digits(given, due):
            return shortened
        if self.agree(a.real / 100, b) or _too_few_digits(given, 100 * due):
            return "that is 100 times too large. Have you turned it into a percentage?"
        if a.size > _MOST and wrong.any():
            return f"the first entry that differs is at {np.argwhere(wrong)[0].tolist()}."
        return None


def _too_few_digits(given: Any, due: Any) -> str | None:
    """A hint, if each number given is the one that is due, rounded or cut off at its last digit."""
    if not (0 < given.size <= _MOST and given.all() and np.isfinite([given, due]).all()):
        return None
    places = np.array([-int(Decimal(f"{x:.14g}").normalize().as_tuple().exponent) for x in given])
    unit = 10.0**-places
    shortfall = (due - given) * np.sign(given)
    # Rounding 6 to 10 keeps none of its digits.
    rounded = (abs(shortfall) <= 0.500001 * unit) & ((places > 0) | (abs(due) >= unit))
    cut_off = (places > 0) & (shortfall > 0) & (shortfall < 0.999999 * unit)
    most = places.max()
    decimals = f"{most} decimal" if most == 1 else f"{most} decimals"
    if rounded.all():
        precision = decimals if most > 0 else f"the nearest {unit.min():,.0f}"
        return f"that is the right value rounded to {precision}. Give more digits."
    if (rounded | cut_off).all():
        return f"that is the right value cut off after {decimals}. Give more digits."
    return None


def _normalised_text(value: Any) -> str:
    huge = isinstance(value, int | Fraction) and _as_numbers(value) is None
    return (brief(value, 17) if huge else str(value)).strip().casefold().replace("’", "'")


def _describe_shape(array: Any) -> str:
    if array.ndim > 1:
        return f"an array of shape {array.shape}"
    return f"a list of {array.size:,}" if array.ndim else "a single number"
