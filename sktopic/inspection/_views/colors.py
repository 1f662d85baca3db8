"""A colour of its own for each topic."""

from functools import cache
from itertools import product
from typing import Any

import numpy as np

from sktopic.inspection._analysis.topics import Floats

#: Tableau's ten, with which matplotlib's plots start too.
_FIRST = "1f77b4 ff7f0e 2ca02c d62728 9467bd 8c564b e377c2 7f7f7f bcbd22 17becf"
_N_COLORS = 1000
#: Lighter colours vanish on white paper, and darker ones all look black.
_DARKEST, _LIGHTEST = 0.4, 0.85
# Ottosson's matrices: from linear sRGB to the eye's cones, and on to Oklab.
_TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]]
_TO_OKLAB = [
    [0.2105, 0.7936, -0.0041],
    [1.978, -2.4286, 0.4506],
    [0.0259, 0.7828, -0.8087],
]


def topic_colors(numbers: Any) -> list[str]:
    """Return colours that depend on the topics' numbers alone, so pictures agree."""
    return [_palette()[number % _N_COLORS] for number in numbers]


@cache
def _palette() -> list[str]:
    """Add, one by one, the colour that looks least like any earlier one."""
    first = [list(bytes.fromhex(color)) for color in _FIRST.split()]
    grid = np.array(list(product(range(15, 241, 15), repeat=3)))
    lightness = _oklab(grid)[:, 0]
    colors = np.vstack([first, grid[(lightness > _DARKEST) & (lightness < _LIGHTEST)]])
    places, distances, palette = _oklab(colors), np.full(len(colors), np.inf), []
    for number in range(_N_COLORS):
        pick = number if number < len(first) else distances.argmax()
        palette.append("#" + bytes(colors[pick].tolist()).hex())
        distances = np.minimum(distances, np.linalg.norm(places - places[pick], axis=1))
    return palette


def _oklab(colors: Any) -> Floats:
    """Return coordinates in which distances match how different colours look."""
    linear = (colors / 255) ** 2.2
    return np.cbrt(linear @ np.transpose(_TO_CONES)) @ np.transpose(_TO_OKLAB)
