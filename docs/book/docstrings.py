"""A Sphinx extension that typesets the formulas of docstrings.

Docstrings write formulas in Unicode, so that they can be read in `help()`. Text in double
backquotes is a formula if it has a | or a sign from outside ASCII, and code otherwise.
"""

import re
from typing import Any

from sphinx.application import Sphinx

# Of a power or a root: a bracket, which may hold brackets; or a symbol, with its arguments.
BRACKET = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
OPERAND = rf"{BRACKET}|(?:det )?\w(?:{BRACKET}|\[\w\])?"
SIGNS = {
    "Σ": r"\sum ",
    "Π": r"\prod ",
    "∫": r"\int ",
    "−": "-",
    "·": r"\cdot ",
    "‖": r"\,\|\,",
    "|": r"{\mkern2mu|\mkern2mu}",  # a line may break at \mid
    "½": r"\tfrac12 ",
    "…": r"\dots ",
    "²": "^2",
    "ᵀ": r"^{\mathsf T}",
    "ᵢ": "_i",
    "ₖ": "_k",
    "ₓ": "_x",
    "{": r"\{",
    "}": r"\}",
}
WORDS = {
    "alpha": r"\alpha ",
    "Loss~": r"\widetilde{\mathrm{Loss}}",
    "dθ": r"{\,dθ}",
    **{function: f"\\{function} " for function in ("ln", "exp", "det")},
}
TOKEN = re.compile(rf"([√^])({OPERAND})|(Loss~|dθ|[A-Za-z][A-Za-z_]+)|.")


def tex(formula: str) -> str:
    """The TeX for a formula in Unicode."""

    def token(found: re.Match[str]) -> str:
        sign, operand, word = found.groups()
        if sign:
            inner = tex(operand[1:-1] if operand.startswith("(") else operand)
            return (r"\sqrt" if sign == "√" else "^") + f"{{{inner}}}"
        if word:
            return WORDS.get(word, r"\mathrm{" + word.replace("_", r"\_") + "}")
        return SIGNS.get(found[0], found[0])

    return TOKEN.sub(token, formula)


def _typeset(_app: Sphinx, *details: Any) -> None:
    def literal(found: re.Match[str]) -> str:
        code = found[1].isascii() and "|" not in found[1]
        return found[0] if code else f":math:`{tex(found[1]).strip()}`"

    lines = details[-1]
    lines[:] = [re.sub(r"``(.+?)``", literal, line) for line in lines]


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", _typeset)
