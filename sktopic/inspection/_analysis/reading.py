"""Have any estimator read some documents, and no more often than it must."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from sktopic._data.cut import Cut
from sktopic._data.reading import Reading
from sktopic.inspection._analysis.topics import Floats
from sktopic.metrics._topic_step import TopicStep


def read_once(step: TopicStep, X: Any) -> Reading | None:
    """Return the words and the mixtures from one pass, if the model can give both."""
    if not _reads_text(step) or sparse.issparse(X):
        return None
    return step.model._reading(step.model_input(X))


def can_read_pieces(step: TopicStep) -> bool:
    """Tell whether ``ContrastTM`` needs nothing but a text to give its shares."""
    if not _reads_text(step):
        return False
    return bool(step.model._schema_.embedder or not step.model._schema_.embedding_size)


def read_clauses(step: TopicStep, cut: Cut, reading: Reading | None) -> Reading:
    """Return what the model makes of clauses, from ``reading`` if that has the same."""
    clauses = reading and reading.clauses
    if not (clauses and clauses.cut and clauses.cut.X == cut.X):
        clauses = step.model._reading(cut.X)
    return replace(clauses, cut=None, clauses=None)


def _reads_text(step: TopicStep) -> bool:
    own = getattr(step.model, "vectorizer_", None)
    return own is not None and own is step.vectorizer


def infer_shares(
    step: TopicStep, X: Any, mixtures: Any = None, n_documents: int | None = None
) -> Floats:
    """Return the shares of the model's own topics, from ``mixtures`` if given."""
    model = step.model
    if mixtures is None:
        if sparse.issparse(X) and step.vectorizer:  # This is the model's own input.
            step = replace(step, upstream=[], to_passages=())
        mixtures = step.mixtures(X)
    mixtures = check_array(
        mixtures, dtype=np.float64, ensure_non_negative=True, input_name="mixtures"
    )
    shape = (n_documents or len(mixtures), len(model.components_))
    if mixtures.shape != shape:
        raise ValueError(
            f"mixtures has shape {mixtures.shape}, but there are {shape[0]} "
            f"documents and {shape[1]} topics. Pass what the topic model's "
            "transform gives for these documents."
        )
    return step.as_shares(mixtures)
