"""SCHOLAR with labels."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sktopic._data.corpus import Corpus
from sktopic._data.schema import COVARIATE_KINDS, Schema
from sktopic._models.autoencoders.modules.scholar import SCHOLARModule
from sktopic._models.autoencoders.scholar_base import BaseSCHOLAR, needs_columns
from sktopic._models.checks import Needs
from sktopic._models.classifier import BaseTopicClassifier
from sktopic._nn.layers import LabelHead
from sktopic._training.plan import Job, Plan
from sktopic._utils.constraints import POSITIVE
from sktopic._utils.docstrings import fill_docstring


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
    _needs: ClassVar[dict[str, Needs]] = {
        "classify_covariates": needs_columns(*COVARIATE_KINDS)
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "label_weight": POSITIVE,
        "encode_labels": ["boolean"],
        "classify_covariates": ["boolean"],
    }

    def _plan(self, corpus: Corpus, job: Job) -> Plan:
        plan = super()._plan(corpus, job)
        # The head starts at random, and on a small corpus would be left undertrained.
        return plan.with_at_least(600) if self.max_iter == "auto" else plan

    def _build_module(self, schema: Schema, plan: Plan) -> SCHOLARModule:
        n_classes, generator = len(schema.classes), plan.generator()
        module = self._scholar(schema, plan, generator, n_classes * self.encode_labels)
        inputs = list(schema.covariates) if self.classify_covariates else []
        n_covariates = sum(len(schema.covariate_names(kind)) for kind in inputs)
        width = int(self.n_components) + n_covariates
        module.head = LabelHead(
            width, width, n_classes, generator, weight=self.label_weight, inputs=inputs
        )
        return module
