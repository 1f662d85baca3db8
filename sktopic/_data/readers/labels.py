"""Read a classifier's labels."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import column_or_1d

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import SideReader, Source
from sktopic._data.schema import Schema
from sktopic._text.tables import as_pandas


def check_labels(y: Any, model: str) -> NDArray[Any]:
    """Return ``y`` as an array of class labels. ``model`` is the estimator's name."""
    if y is None:
        raise ValueError(
            f"{model} requires y to be passed, but the target y is None. Pass a label "
            "for each document."
        )
    y = as_pandas(y)
    missing = np.ravel(pd.isna(np.asarray(y, dtype=object)))
    if missing.any():
        raise ValueError(
            f"Input y contains NaN or None at position {missing.argmax()}. Label that "
            "document, or drop it."
        )
    y = column_or_1d(y, warn=True)
    assert_all_finite(y, input_name="y")
    check_classification_targets(y)
    return y


def check_classes(classes: Any, first: Any) -> None:
    """Refuse other ``classes`` than those of a stream's first call."""
    if classes is not None and set(classes) != set(first):
        raise ValueError(
            f"classes differs from those of the first call, {first}. Leave it out, or "
            "start again with a new estimator."
        )


class LabelReader(SideReader):
    """Give "labels", with one column for each class, if there is a checked ``y``."""

    def fit_read(
        self, source: Source, schema: Schema, corpus: Corpus, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Learn the classes, and encode the labels."""
        y, classes = source.given.y, source.given.classes
        classes = unique_labels(y if classes is None else classes)
        schema = replace(schema, classes=classes)
        return schema, self.read(source, schema, corpus)

    def read_chunk(
        self, source: Source, schema: Schema, corpus: Corpus
    ) -> tuple[Schema, Corpus]:
        """Refuse other classes than the first chunk's."""
        check_classes(source.given.classes, schema.classes)
        return schema, self.read(source, schema, corpus)

    def read(self, source: Source, schema: Schema, corpus: Corpus) -> Corpus:
        """Add the labels."""
        if (y := source.given.y) is None:
            return corpus
        if len(y) != len(corpus):
            raise ValueError(
                f"X has {len(corpus)} documents, but y has {len(y)} labels. Pass one "
                "label for each document."
            )
        codes = pd.Index(schema.classes).get_indexer(y)
        if (codes < 0).any():
            raise ValueError(
                f"y has the label {y[codes.argmin()]}, which is not among the classes. "
                "Pass all labels as classes= in the first call to partial_fit."
            )
        return corpus.with_side(labels=codes[:, None] == np.arange(len(schema.classes)))

    def attributes(self, schema: Schema) -> dict[str, Any]:
        """Return the classes."""
        return {"classes_": schema.classes}
