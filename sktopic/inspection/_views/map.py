"""The map of documents, as the plot and the report both draw it."""

from numbers import Integral

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from sklearn.utils import check_scalar

from sktopic._utils.seeds import draw_seeds
from sktopic.inspection._analysis.analysis import UNASSIGNED, Analysis
from sktopic.inspection._statistics.layout import lay_out

MAX_DOCUMENTS = 5000
FEWEST_DOCUMENTS = 4


def map_documents(
    analysis: Analysis,
    max_documents: int,
    random_state: int | np.random.RandomState | None,
) -> pd.DataFrame:
    """Return ``x``, ``y``, ``topic`` and ``name`` of a sample, indexed by position."""
    check_scalar(max_documents, "max_documents", Integral, min_val=FEWEST_DOCUMENTS)
    is_enough = np.count_nonzero(analysis.top != UNASSIGNED) >= FEWEST_DOCUMENTS
    top = analysis.top if is_enough else analysis.nearest
    rows = np.flatnonzero(top != UNASSIGNED)
    if len(rows) < FEWEST_DOCUMENTS:
        raise ValueError(
            f"A map needs {FEWEST_DOCUMENTS} documents that have a topic, but there "
            f"are {len(rows)}. Pass more, or document_map=False for a report."
        )
    generator = np.random.default_rng(draw_seeds(random_state, 1))
    rows = np.sort(generator.permutation(rows)[:max_documents])
    # Between the roots of shares, the Euclidean distance is Hellinger's.
    roots = np.sqrt(analysis.mixtures[rows])
    # Without this noise, documents with the same shares would tie as neighbours.
    roots += generator.normal(scale=1e-3, size=roots.shape)
    points = pd.DataFrame(lay_out(roots, generator), rows, columns=["x", "y"])
    names = analysis.names.iloc[top[rows]]
    return points.assign(topic=names.index, name=names.array)


def densest_points(points: pd.DataFrame) -> pd.DataFrame:
    """Return where each topic's label points, for the largest topics first."""
    places, topics, anchors = points[["x", "y"]].to_numpy(), points["topic"], {}
    for topic in topics.value_counts().index:
        own = places[topics.to_numpy() == topic]
        # A mean could fall between two islands.
        distances, _ = KDTree(own).query(own, range(1, min(len(own) // 3, 200) + 2))
        anchors[topic] = own[distances.mean(axis=1).argmin()]
    return pd.DataFrame.from_dict(anchors, orient="index", columns=["x", "y"])
