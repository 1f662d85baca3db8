"""SCHOLAR with labels."""

from dataclasses import dataclass
from typing import Any, ClassVar

from torch import Generator

from sktopic._base import POSITIVE
from sktopic._corpus.corpus import Corpus
from sktopic._models.docstrings import fill_docstring
from sktopic._models.scholar_base import BaseSCHOLAR
from sktopic._nn.layers import LabelHead
from sktopic._supervised import BaseTopicClassifier


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class SCHOLARClassifier(BaseTopicClassifier, BaseSCHOLAR):
    """The supervised form of SCHOLAR: it learns topics that predict a label.

    ``transform`` and ``predict`` never see labels, and ``score`` is the accuracy.

    Parameters
    ----------
    {parameters}
    max_iter : int or "auto"
        Number of epochs. "auto" makes about 600 updates, more from a random start.
    label_weight : float
        Weight of the labels' cross-entropy. The higher, the more topics follow labels.
    encode_labels : bool
        Whether the encoder reads the label in training, as published. It gets zeros in
        its place later, and so predicts worse the more it relied on it.
    classify_covariates : bool
        Whether the label is predicted from the covariates as well as from the mixture.

    Attributes
    ----------
    {attributes}

    References
    ----------
    Card, Tan and Smith (2018). Neural models for documents with metadata.

    Examples
    --------
    >>> from sktopic import SCHOLARClassifier
    >>> from sktopic.datasets import make_topic_corpus
    >>> corpus = make_topic_corpus(500, 3, random_state=0)
    >>> X, y = corpus.data, corpus.target
    >>> model = SCHOLARClassifier(3, random_state=0).fit(X[:400], y[:400])
    >>> model.score(X[400:], y[400:]) > 0.9
    True
    """

    label_weight: float = 10.0
    encode_labels: bool = False
    classify_covariates: bool = False

    _published: ClassVar[dict[str, Any]] = {"label_weight": 1.0, "encode_labels": True}
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "label_weight": POSITIVE,
        "encode_labels": ["boolean"],
        "classify_covariates": ["boolean"],
    }

    def _encoder_inputs(self) -> list[str]:
        return super()._encoder_inputs() + (["labels"] if self.encode_labels else [])

    def _build_head(self, target: Corpus, generator: Generator) -> LabelHead:
        inputs = list(self._covariates_) if self.classify_covariates else []
        width = int(self.n_components) + sum(map(target.width, inputs))
        sizes = (width, width, len(self.classes_))
        return LabelHead(*sizes, generator, weight=self.label_weight, inputs=inputs)
