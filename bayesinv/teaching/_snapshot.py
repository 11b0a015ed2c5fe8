"""Notice any change to a matplotlib object, without a list of the ways to change one."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.cbook import CallbackRegistry
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, TransformNode

_NO_LOOK = (CallbackRegistry, FigureCanvasBase, Path, RendererBase)


class Snapshot:
    """A copy of the attributes of the roots, and of all that they hold.

    The search stops at the objects in `skip`. `free` names, for some objects, the attributes
    that may change.
    """

    def __init__(
        self, roots: Iterable[Any], skip: Iterable[Any], free: Mapping[Any, Iterable[str]]
    ) -> None:
        self._live: list[Any] = []
        self._partly: list[tuple[dict[str, Any], set[str]]] = []
        self._geometry: list[Any] = []
        free_by_id = {id(thing): set(names) for thing, names in free.items()}
        seen, waiting = set(map(id, skip)), list(roots)
        while waiting:
            thing = waiting.pop()
            if type(thing) not in (bool, int, float, str, type(None)) and id(thing) not in seen:
                seen.add(id(thing))
                waiting += self._enter(thing, free_by_id.get(id(thing)))
        self._copies = [container.copy() for container in self._live]
        self._rest = self._read_rest()

    def _enter(self, thing: Any, free: set[str] | None) -> Iterable[Any]:
        """Watch the thing, and give what it holds."""
        if type(thing) in (list, dict):
            self._live.append(thing)
            return thing.values() if isinstance(thing, dict) else list(thing)
        if isinstance(thing, tuple):
            return thing
        if isinstance(thing, TransformNode):
            # Only these two can be edited. The other kinds just cache what follows from them.
            if isinstance(thing, Affine2D | Bbox):
                self._geometry.append(thing)
            return [x for x in vars(thing).values() if isinstance(x, TransformNode)]
        ours = any(kind.__module__.startswith("matplotlib") for kind in type(thing).__mro__)
        if not ours or isinstance(thing, _NO_LOOK) or not hasattr(thing, "__dict__"):
            return []
        if free is None:
            return [vars(thing)]
        self._partly.append((vars(thing), free))
        return [value for name, value in vars(thing).items() if name not in free]

    def _read_rest(self) -> list[Any]:
        watched = [{k: v for k, v in d.items() if k not in free} for d, free in self._partly]
        return [*watched, *(np.asarray(thing).tobytes() for thing in self._geometry)]

    def changed(self) -> bool:
        try:
            return self._live != self._copies or self._read_rest() != self._rest
        except ValueError:  # one array took the place of another
            return True

    def restore(self) -> None:
        """Put the attributes back. Transforms, and objects with free attributes, are left."""
        for container, copy in zip(self._live, self._copies, strict=True):
            container.clear()
            (container.update if isinstance(container, dict) else container.extend)(copy)
