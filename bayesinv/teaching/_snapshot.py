"""Notice any change to a matplotlib object, without a list of the ways to change one."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.cbook import CallbackRegistry
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, TransformNode

_NOT_SEARCHED = (CallbackRegistry, FigureCanvasBase, Path, RendererBase)


class Snapshot:
    """A copy of the attributes of the roots, and of all that they hold.

    The search stops at the objects in `skip`. `unwatched` names, for some objects, the attributes
    that may change.
    """

    def __init__(
        self, roots: Iterable[Any], skip: Iterable[Any], unwatched: Mapping[Any, Iterable[str]]
    ) -> None:
        self._containers: list[Any] = []
        self._partly: list[tuple[dict[str, Any], set[str]]] = []
        self._geometry: list[Any] = []
        unwatched_by_id = {id(thing): set(names) for thing, names in unwatched.items()}
        seen, waiting = set(map(id, skip)), list(roots)
        while waiting:
            thing = waiting.pop()
            if type(thing) not in (bool, int, float, str, type(None)) and id(thing) not in seen:
                seen.add(id(thing))
                waiting += self._enter(thing, unwatched_by_id.get(id(thing)))
        self._copies = [container.copy() for container in self._containers]
        self._rest = self._read_rest()

    def _enter(self, thing: Any, unwatched: set[str] | None) -> Iterable[Any]:
        """Watch the thing, and give what it holds."""
        if type(thing) in (list, dict):
            self._containers.append(thing)
            return thing.values() if isinstance(thing, dict) else list(thing)
        if isinstance(thing, tuple):
            return thing
        if isinstance(thing, TransformNode):
            # Only these two can be edited. The other kinds just cache what follows from them.
            if isinstance(thing, Affine2D | Bbox):
                self._geometry.append(thing)
            return [x for x in vars(thing).values() if isinstance(x, TransformNode)]
        of_matplotlib = any(
            kind.__module__.startswith("matplotlib") for kind in type(thing).__mro__
        )
        if not of_matplotlib or isinstance(thing, _NOT_SEARCHED) or not hasattr(thing, "__dict__"):
            return []
        if unwatched is None:
            return [vars(thing)]
        self._partly.append((vars(thing), unwatched))
        return [value for name, value in vars(thing).items() if name not in unwatched]

    def _read_rest(self) -> list[Any]:
        watched = [
            {k: v for k, v in d.items() if k not in unwatched} for d, unwatched in self._partly
        ]
        return [*watched, *(np.asarray(thing).tobytes() for thing in self._geometry)]

    def changed(self) -> bool:
        try:
            return self._containers != self._copies or self._read_rest() != self._rest
        except ValueError:  # one array took the place of another
            return True

    def restore(self) -> None:
        """Put the attributes back. Transforms, and partly watched objects, are left."""
        for container, copy in zip(self._containers, self._copies, strict=True):
            container.clear()
            (container.update if isinstance(container, dict) else container.extend)(copy)
