"""The map of documents, as the plot and the report both draw it."""

import warnings
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_scalar

from sktopic._utils.extras import import_extra
from sktopic._utils.seeds import draw_seeds
from sktopic.inspection._reading import UNASSIGNED, Reading
from sktopic.inspection._topics import Floats, captions

MAX_DOCUMENTS = 5000
_N_NEIGHBORS = 30
_FEWEST_DOCUMENTS = 4


def map_documents(
    reading: Reading,
    max_documents: int,
    random_state: int | np.random.RandomState | None,
) -> pd.DataFrame:
    """Return ``x``, ``y``, ``topic`` and ``name`` of a sample, indexed by position."""
    check_scalar(max_documents, "max_documents", Integral, min_val=_FEWEST_DOCUMENTS)
    (seed,) = draw_seeds(random_state, 1)
    is_enough = np.count_nonzero(reading.top != UNASSIGNED) >= _FEWEST_DOCUMENTS
    top = reading.top if is_enough else reading.nearest
    rows = np.flatnonzero(top != UNASSIGNED)
    if len(rows) < _FEWEST_DOCUMENTS:
        raise ValueError(
            f"A map needs {_FEWEST_DOCUMENTS} documents that have a topic, but there "
            f"are {len(rows)}. Pass more, or document_map=False for a report."
        )
    generator = np.random.default_rng(seed)
    rows = np.sort(generator.permutation(rows)[:max_documents])
    # Between the roots of shares, the Euclidean distance is Hellinger's.
    roots = np.sqrt(reading.mixtures[rows])
    # Without this noise, documents with the same shares would tie as neighbours.
    roots += generator.normal(scale=1e-3, size=roots.shape)
    points = pd.DataFrame(_umap(roots, seed), index=rows, columns=["x", "y"])
    names = reading.names.iloc[top[rows]]
    return points.assign(topic=names.index, name=names.array)


def map_captions(names: pd.Series) -> list[str]:
    """Return labels that are the shorter, the more of them must share the map."""
    return captions(names, 30 if len(names) <= 40 else 20)


def densest_points(points: pd.DataFrame) -> pd.DataFrame:
    """Return where each topic's label points, for the largest topics first."""
    anchors = {}
    for topic in points["topic"].value_counts().index:
        own = points.loc[points["topic"] == topic, ["x", "y"]].to_numpy()
        # A mean could fall between two islands.
        search = NearestNeighbors(n_neighbors=min(len(own) // 3 + 1, 200)).fit(own)
        anchors[topic] = own[search.kneighbors(own)[0].mean(axis=1).argmin()]
    return pd.DataFrame.from_dict(anchors, orient="index", columns=["x", "y"])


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


def topic_colors(numbers: Any) -> list[str]:
    """Return colours that depend on the topics' numbers alone, so pictures agree."""
    matplotlib = import_extra("matplotlib")
    paired, graded = (matplotlib.colormaps[name].colors for name in ("tab20", "tab20b"))
    palette = [*paired[::2], *graded[1::4], *graded[::4], *paired[1::2], *graded[2::4]]
    return [matplotlib.colors.to_hex(palette[n % len(palette)]) for n in numbers]


def _umap(vectors: Floats, seed: int) -> Floats:
    umap = import_extra("umap")
    n_neighbors = min(_N_NEIGHBORS, len(vectors) - 1)
    # For a sample, an exact search takes less time than compiling UMAP's own.
    search = NearestNeighbors(n_neighbors=n_neighbors).fit(vectors)
    distances, neighbors = search.kneighbors(vectors)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "precomputed_knn.*transforming new data")
        return umap.UMAP(
            n_neighbors=n_neighbors,
            precomputed_knn=(neighbors, distances),
            min_dist=0.4,
            n_epochs=200,
            compatibility_layout=True,
            random_state=seed,
            n_jobs=1,
        ).fit_transform(vectors)
