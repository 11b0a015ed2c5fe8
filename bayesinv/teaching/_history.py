"""Which cell gave each name its value, so that a stale or overwritten name can be pointed out."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

# For a cell that does not parse, because of a slip or of IPython's own syntax.
_DEFINED = re.compile(r"^(?:def|class)\s+(\w+)|^ ?(\w[\w, ]*?)\s*=(?!=)", re.MULTILINE)


def _globals_used(scope: symtable.SymbolTable) -> set[str]:
    own = {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return own.union(*map(_globals_used, scope.get_children()))


class Cell:
    """The names that a cell's code sets, and those that it takes from other cells."""

    def __init__(self, source: str, identity: str | None = None) -> None:
        #: Where the front end gives a cell no id, its code stands for it.
        self.identity = identity or source
        self.first_line = source.strip().partition("\n")[0]
        self.uses: set[str] = set()
        #: The global names that each of its functions and classes uses.
        self.functions: dict[str, set[str]] = {}
        #: The names in the answer, if the cell ends with a call of `check`, and otherwise None.
        self.answer: set[str] | None = None
        try:
            with warnings.catch_warnings(action="ignore"):  # IPython gives the same ones
                scope, tree = symtable.symtable(source, "cell", "exec"), ast.parse(source)
        except SyntaxError:
            self.sets = set(re.findall(r"\w+", " ".join(map(" ".join, _DEFINED.findall(source)))))
            return
        self.sets = {s.get_name() for s in scope.get_symbols() if s.is_local()}
        self.uses = _globals_used(scope) - self.sets
        self.functions = {part.get_name(): _globals_used(part) for part in scope.get_children()}
        match tree.body[-1:]:
            case [ast.Expr(ast.Call(ast.Name("check"), arguments))]:
                nodes = ast.walk(arguments[0]) if arguments else ()
                self.answer = {node.id for node in nodes if isinstance(node, ast.Name)}


class History:
    """Follows the cells of a notebook as they run."""

    def __init__(self) -> None:
        #: The running cell.
        self.cell = Cell("")
        #: For each name, the identity of the cell that introduced it, and the value given there.
        self._original = {name: ("Python", value) for name, value in vars(builtins).items()}
        self._latest: dict[str, Cell] = {}
        self._overwritten: set[str] = set()
        self._failed: dict[str, str] = {}
        self._exercises: set[str] = set()

    def begin(self, cell: Cell) -> None:
        self.cell = cell
        for name in (cell.answer or set()) & self._latest.keys():
            self._exercises.add(self._latest[name].identity)
            self._overwritten.discard(name)  # an answer may be tried out in another cell first

    def end(self, cell: Cell, success: bool, values: Mapping[str, Any]) -> None:
        self.cell = Cell("")
        if success:
            self._failed = {
                name: where
                for name, where in self._failed.items()
                if name not in cell.sets and where != cell.identity
            }
        else:  # the slip may be in the very line that names the answer
            earlier = {n for n, last in self._latest.items() if last.identity == cell.identity}
            self._failed |= dict.fromkeys(cell.sets | earlier, cell.identity)
        for name in cell.sets & values.keys():
            self._latest[name] = cell
            self._overwritten.discard(name)
            owner, original = self._original.get(name, (cell.identity, None))
            if owner == cell.identity or owner in self._exercises:
                self._original[name] = cell.identity, values[name]
            elif repr(values[name]) != repr(original):  # a repeated import changes nothing
                self._overwritten.add(name)

    def why_not_to_mark(self) -> str | None:
        """The reason, if the running cell uses a name whose own cell last ended in an error."""
        if not (stale := self.cell.uses & self._failed.keys()):
            return None
        return f"Not marked: the cell with {min(stale)} ended in an error. Mend it, and run both."

    def overwritten(self, names: Iterable[str], only_in_exercises: bool = False) -> list[str]:
        """Which of the names, or of those that their functions use, a second cell has changed."""
        needed: set[str] = set()
        new = set(names)
        while new := (new & self._latest.keys()) - needed:
            needed |= new
            new = {used for name in new for used in self._latest[name].functions.get(name, ())}
        return [
            name
            for name in sorted(needed & self._overwritten)
            if self._latest[name].identity in self._exercises or not only_in_exercises
        ]

    def explain(self, name: str) -> str:
        """Tell the reader where a name was overwritten, and what to do."""
        return (
            f"This needs the name “{name}”, which was overwritten in the cell that begins "
            f"“{self._latest[name].first_line:.60}”. If that was your doing, use another name "
            "there, and choose Kernel ▸ Restart Kernel and Run All Cells."
        )


HISTORY = History()
