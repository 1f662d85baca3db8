"""ToMCAT with labels."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sktopic._data.schema import Schema
from sktopic._models.adversarial.tomcat import BaseToMCAT, ToMCATModule
from sktopic._models.classifier import BaseTopicClassifier
from sktopic._models.parameters import hidden_sizes
from sktopic._nn.layers import LabelHead
from sktopic._training.plan import Plan
from sktopic._utils.constraints import POSITIVE
from sktopic._utils.docstrings import fill_docstring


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
    _constraints: ClassVar[dict[str, Any]] = {"label_weight": POSITIVE}

    def _build_module(self, schema: Schema, plan: Plan) -> ToMCATModule:
        generator = plan.generator()
        module = self._tomcat(schema, generator)
        width = hidden_sizes(self.hidden_layer_sizes)[-1]
        sizes = (int(self.n_components), width, len(schema.classes))
        module.head = LabelHead(*sizes, generator, weight=self.label_weight)
        return module
