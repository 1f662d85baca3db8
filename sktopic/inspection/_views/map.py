"""The map of documents, as the plot and the report both draw it."""

import warnings
from collections.abc import Callable
from numbers import Integral

import numpy as np
import pandas as pd
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_scalar

from sktopic._utils.extras import import_extra
from sktopic._utils.seeds import draw_seeds
from sktopic.inspection._analysis.analysis import UNASSIGNED, Analysis
from sktopic.inspection._analysis.topics import Floats

MAX_DOCUMENTS = 5000
_N_NEIGHBORS = 30
FEWEST_DOCUMENTS = 4


def map_documents(
    analysis: Analysis,
    max_documents: int,
    random_state: int | np.random.RandomState | None,
    layout: Callable[[Floats, int], Floats] | None = None,
) -> pd.DataFrame:
    """Return ``x``, ``y``, ``topic`` and ``name`` of a sample, indexed by position.

    The ``layout`` is UMAP by default.
    """
    check_scalar(max_documents, "max_documents", Integral, min_val=FEWEST_DOCUMENTS)
    (seed,) = draw_seeds(random_state, 1)
    is_enough = np.count_nonzero(analysis.top != UNASSIGNED) >= FEWEST_DOCUMENTS
    top = analysis.top if is_enough else analysis.nearest
    rows = np.flatnonzero(top != UNASSIGNED)
    if len(rows) < FEWEST_DOCUMENTS:
        raise ValueError(
            f"A map needs {FEWEST_DOCUMENTS} documents that have a topic, but there "
            f"are {len(rows)}. Pass more, or document_map=False for a report."
        )
    generator = np.random.default_rng(seed)
    rows = np.sort(generator.permutation(rows)[:max_documents])
    # Between the roots of shares, the Euclidean distance is Hellinger's.
    roots = np.sqrt(analysis.mixtures[rows])
    # Without this noise, documents with the same shares would tie as neighbours.
    roots += generator.normal(scale=1e-3, size=roots.shape)
    points = pd.DataFrame((layout or _umap)(roots, seed), rows, columns=["x", "y"])
    names = analysis.names.iloc[top[rows]]
    return points.assign(topic=names.index, name=names.array)


def densest_points(points: pd.DataFrame) -> pd.DataFrame:
    """Return where each topic's label points, for the largest topics first."""
    anchors = {}
    for topic in points["topic"].value_counts().index:
        own = points.loc[points["topic"] == topic, ["x", "y"]].to_numpy()
        # A mean could fall between two islands.
        search = NearestNeighbors(n_neighbors=min(len(own) // 3 + 1, 200)).fit(own)
        anchors[topic] = own[search.kneighbors(own)[0].mean(axis=1).argmin()]
    return pd.DataFrame.from_dict(anchors, orient="index", columns=["x", "y"])


def tsne(vectors: Floats, seed: int) -> Floats:
    """Lay vectors out in seconds, where UMAP would first compile for a minute."""
    return TSNE(
        perplexity=min(_N_NEIGHBORS, (len(vectors) - 1) / 3),
        max_iter=400,
        angle=0.8,
        init="pca" if vectors.shape[1] > 1 else "random",
        random_state=seed,
    ).fit_transform(vectors)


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
