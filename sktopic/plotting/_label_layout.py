"""Keep a map's labels apart, whatever size the figure is drawn at."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from matplotlib.transforms import IdentityTransform

from sktopic.inspection._analysis.topics import Floats

#: In points: a label's frame, and a gap.
_PADDING = 6


class LabelLayout(Artist):
    """Move annotations just before they are drawn, and tie each to its point."""

    zorder = 2

    def __init__(self, labels: list[Annotation]) -> None:
        super().__init__()
        self.labels = labels
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        """Place the labels, and draw the lines that lead to them."""
        axes: Any = self.axes
        point = renderer.points_to_pixels(1)
        for label in self.labels:
            label.set(visible=True, position=(0, 0))
        anchors = axes.transData.transform([label.xy for label in self.labels])
        sizes = np.array(
            [label.get_window_extent(renderer).size for label in self.labels]
        )
        corner = axes.bbox.min
        centres = corner + place_labels(
            anchors - corner, sizes + _PADDING * point, axes.bbox.size
        )
        is_placed = np.isfinite(centres[:, 0])
        offsets = np.nan_to_num(centres - anchors) / point
        for label, offset, visible in zip(self.labels, offsets, is_placed, strict=True):
            label.set(visible=bool(visible), position=tuple(offset))

        segments = list(np.stack([anchors, centres], axis=1)[is_placed])
        lines = LineCollection(
            segments, colors="0.2", linewidths=0.6, transform=IdentityTransform()
        )
        lines.set_figure(axes.figure)
        lines.draw(renderer)


def place_labels(anchors: Floats, sizes: Floats, frame: Any) -> Floats:
    """Return centres for boxes, in turn as near their anchors as is still free.

    The frame reaches from the origin to the corner given. A box that finds no room in
    it gets NaN.
    """
    frame = np.asarray(frame)
    turns = np.arange(3000)
    angles = turns * np.pi * (3 - np.sqrt(5))
    spiral = np.column_stack([np.cos(angles), np.sin(angles)])
    # The steps start fine and widen, until they cover half of the frame.
    spiral *= (turns[:, None] / len(turns)) ** 0.8 * frame.max() / 2
    centres = np.full(anchors.shape, np.nan)
    for label, (anchor, size) in enumerate(zip(anchors, sizes, strict=True)):
        spots = anchor + spiral
        spots = spots[((spots >= size / 2) & (spots <= frame - size / 2)).all(axis=1)]
        reach = (size + sizes[:label]) / 2
        across = np.abs(spots[:, :1] - centres[:label, 0]) < reach[:, 0]
        along = np.abs(spots[:, 1:] - centres[:label, 1]) < reach[:, 1]
        free = spots[~(across & along).any(axis=1)]
        if len(free):
            centres[label] = free[0]
    return centres
