"""ToMCAT with labels."""

from dataclasses import dataclass
from typing import Any, ClassVar

from torch import Generator

from sktopic._base import POSITIVE
from sktopic._models.docstrings import fill_docstring
from sktopic._models.tomcat import BaseToMCAT
from sktopic._nn.layers import LabelHead
from sktopic._supervised import BaseTopicClassifier


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class ToMCATClassifier(BaseToMCAT, BaseTopicClassifier):
    """The supervised form of ToMCAT: it learns topics that predict a label.

    ``transform`` and ``predict`` never see labels, and ``score`` is the accuracy.

    Parameters
    ----------
    {parameters}
    label_weight : float
        How hard the labels' cross-entropy pulls on the encoder's output, relative to
        the critic of mixtures.

    Attributes
    ----------
    {attributes}

    References
    ----------
    Hu, Wang, Zhou and Xiong (2020). Neural topic modeling with cycle-consistent
    adversarial training.

    Examples
    --------
    >>> from sktopic import ToMCATClassifier
    >>> from sktopic.datasets import make_topic_corpus
    >>> corpus = make_topic_corpus(500, 3, random_state=0)
    >>> X, y = corpus.data, corpus.target
    >>> model = ToMCATClassifier(3, max_iter=30, random_state=0).fit(X[:400], y[:400])
    >>> model.score(X[400:], y[400:]) > 0.9
    True
    """

    label_weight: float = 1.0

    _published: ClassVar[dict[str, Any]] = {"label_weight": 1.0}
    _parameter_constraints: ClassVar[dict[str, Any]] = {"label_weight": POSITIVE}

    def _build_head(self, generator: Generator) -> LabelHead:
        sizes = (int(self.n_components), self._hidden_sizes()[-1], len(self.classes_))
        return LabelHead(*sizes, generator, weight=self.label_weight)
