"""One axes of an explorer: what a frame may do to it cheaply, and how that is undone."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bayesinv.teaching._snapshot import Snapshot

# The package's only private names of matplotlib: where it notes new artists, titles and limits.
# Its public `stale` flag misses some edits, such as to a font or a formatter, so a `Snapshot`
# watches every other attribute. Were one of these renamed, frames would grow slow and stay right.
_COLOUR_CYCLES = ("_get_lines", "_get_patches_for_fill")
_OF_AXES = {
    *_COLOUR_CYCLES,
    *("_children", "containers", "legend_", "_current_image", "_mouseover_set"),
    *("titleOffsetTrans", "_autotitlepos"),
    *("_stale", "_stale_viewlims", "_tight", "dataLim", "_viewLim", "ignore_existing_data_limits"),
}


class Panel:
    """A frame may add artists, and set the titles, the limits and the words of the axis labels."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.titles = [ax.set_title("", loc=side) for side in ("left", "center", "right")]

    def remember(self) -> None:
        """Take the axes, as the backdrop left it, for the state to come back to."""
        ax = self.ax
        self.fixed = set(ax.get_children())
        self._titles = [Snapshot([title], [ax, ax.figure], {}) for title in self.titles]
        self._cycles = Snapshot(map(vars(ax).get, _COLOUR_CYCLES), [ax], {})
        self._view = self.view()
        self._autoscale = ax.get_autoscalex_on(), ax.get_autoscaley_on()
        self._data = ax.dataLim.frozen(), ax.ignore_existing_data_limits

    def view(self) -> tuple[Any, ...]:
        """What a frame may change, at the price of repainting the axes."""
        return self.ax.get_xlim(), self.ax.get_ylim(), self.ax.get_xlabel(), self.ax.get_ylabel()

    def unwatched(self) -> dict[Any, set[str]]:
        """For each object, the attributes that a frame may change, since `wipe` restores them."""
        names: dict[Any, set[str]] = {self.ax: _OF_AXES, self.ax.figure: {"_stale"}}
        for axis in (self.ax.xaxis, self.ax.yaxis):
            names |= {axis: {"_stale", "_autoscale_on"}, axis.label: {"_stale", "_text"}}
        return names

    def lost_an_artist(self) -> bool:
        return not self.fixed <= set(self.ax.get_children())

    def added(self) -> list[Artist]:
        return [artist for artist in self.ax.get_children() if artist not in self.fixed]

    def new_titles(self) -> list[Artist]:
        pairs = zip(self.titles, self._titles, strict=True)
        return [title for title, was in pairs if title.get_text() and was.changed()]

    def parts(self) -> list[Artist]:
        """What matplotlib would paint over the axes' own background."""
        ax = self.ax
        left_out: list[Artist] = [ax.patch, *(t for t in self.titles if not t.get_text())]
        if not (ax.axison and ax.get_frame_on()):
            left_out += ax.spines.values()
        if not ax.axison:
            left_out += [ax.xaxis, ax.yaxis]
        return [artist for artist in ax.get_children() if artist not in left_out]

    def wipe(self) -> None:
        ax = self.ax
        for artist in self.added():
            artist.remove()
        ax.containers.clear()
        for snapshot in (*self._titles, self._cycles):
            snapshot.restore()
        xlim, ylim, xlabel, ylabel = self._view
        if self.view() != self._view:
            ax.set(xlim=xlim, ylim=ylim, xlabel=xlabel, ylabel=ylabel)
        ax.set_autoscalex_on(self._autoscale[0])
        ax.set_autoscaley_on(self._autoscale[1])
        ax.dataLim, ax.ignore_existing_data_limits = self._data[0].frozen(), self._data[1]
