"""Keep a map's labels apart, whatever size the figure is drawn at."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from matplotlib.transforms import IdentityTransform

from sktopic.inspection._map import place_labels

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
