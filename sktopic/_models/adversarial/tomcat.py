"""Topic modelling with cycle-consistent adversarial training."""

from dataclasses import dataclass
from typing import Any, ClassVar

from torch import Generator, Tensor

from sktopic._data.schema import Schema
from sktopic._models.adversarial.base import BaseAdversarialModel
from sktopic._models.adversarial.modules import (
    AdversarialModule,
    Round,
    Sample,
    balanced,
    pull,
)
from sktopic._models.parameters import DecoderNegativesMixin
from sktopic._negative_sampling.decoder import DecoderNegatives
from sktopic._training.plan import Plan
from sktopic._utils.constraints import NON_NEGATIVE
from sktopic._utils.docstrings import fill_docstring


class ToMCATModule(AdversarialModule):
    """A critic of documents and one of mixtures, and a cycle through either."""

    def __init__(self, *parts: Any, cycle_weights: tuple[float, float]) -> None:
        super().__init__(*parts)
        self.cycle_weights = cycle_weights
        self.head = None

    def samples(self, round: Round) -> dict[str, tuple[Sample, Sample]]:
        """Return each critic's samples. For mixtures, the prior's are the real ones."""
        return {
            "documents": ((round.documents,), (round.fake_documents,)),
            "mixtures": ((round.fake_mixtures,), (round.mixtures,)),
        }

    def generator_losses(self, round: Round) -> dict[str, Tensor]:
        """Add the cycles and the labels, each weighed against an adversarial term."""
        losses, batch = self.distances(round), round.documents
        on_mixtures = pull(losses["mixtures"], round.mixtures)
        on_documents = pull(losses["documents"], round.fake_documents)

        documents = self.decoder(round.mixtures, track=False)
        mixtures = self.encoder(round.fake_documents, track=False).softmax(dim=1)
        document_weight, mixture_weight = self.cycle_weights
        losses["document_cycle"] = balanced(
            (documents - batch.to_dense()).abs().sum() / len(batch),
            round.mixtures,
            document_weight * on_mixtures,
        )
        losses["mixture_cycle"] = balanced(
            (mixtures - round.fake_mixtures).abs().sum() / len(batch),
            round.fake_documents,
            mixture_weight * on_documents,
        )
        if self.head is not None:
            losses["labels"] = balanced(
                self.head.cross_entropy(batch, round.mixtures),
                round.mixtures,
                self.head.weight * on_mixtures,
            )
        return losses


@dataclass(kw_only=True, eq=False, repr=False)
class BaseToMCAT(DecoderNegativesMixin, BaseAdversarialModel):
    """All of ToMCAT but its labels."""

    document_cycle_weight: float = 2.0
    mixture_cycle_weight: float = 0.2

    _parameter_docs = """
    negative_sampling : bool, None or "decoder"
        True and "decoder" add the triplet loss of :class:`ProdLDA` to the generator's
        reconstruction of real documents. This is our extension.
    negative_weight : float
        How hard the triplet loss pulls on the encoder's output, relative to the critic.
    document_cycle_weight : float
        How hard the loss between a document and its reconstruction pulls on the
        encoder's output, relative to the critic of mixtures.
    mixture_cycle_weight : float
        How hard the loss between a mixture and its reconstruction pulls on the
        generator's output, relative to the critic of documents.
    """
    _strategies: ClassVar[dict[str, Any]] = {"decoder": DecoderNegatives}
    _published: ClassVar[dict[str, Any]] = {
        "weighting": "tfidf",
        "doc_topic_prior": 0.01,
        "document_cycle_weight": 2.0,
        "mixture_cycle_weight": 0.2,
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "document_cycle_weight": NON_NEGATIVE,
        "mixture_cycle_weight": NON_NEGATIVE,
    }

    def _build_module(self, schema: Schema, plan: Plan) -> ToMCATModule:
        return self._tomcat(schema, plan.generator())

    def _tomcat(self, schema: Schema, generator: Generator) -> ToMCATModule:
        """Return the module, without a head."""
        return ToMCATModule(
            self._build_generator(schema.n_words, generator),
            self._build_encoder(schema.n_words, generator),
            {
                "documents": self._build_critic(schema.n_words, generator),
                "mixtures": self._build_critic(self.n_components, generator),
            },
            cycle_weights=(self.document_cycle_weight, self.mixture_cycle_weight),
        )


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class ToMCAT(BaseToMCAT):
    """Topic modelling with cycle-consistent adversarial training.

    A generator turns mixtures into documents, and an encoder turns documents into
    mixtures. Each has its own critic, and each must undo the other.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    {attributes}

    See Also
    --------
    ToMCATClassifier : The supervised form.

    References
    ----------
    Hu, Wang, Zhou and Xiong (2020). Neural topic modeling with cycle-consistent
    adversarial training.

    Examples
    --------
    >>> from sktopic import ToMCAT
    >>> from sktopic.datasets import make_topic_corpus
    >>> texts = make_topic_corpus(300, 3, random_state=0).data
    >>> model = ToMCAT(3, max_iter=30, random_state=0).fit(texts)
    >>> sorted(words[0][:2] for words in model.top_words())
    ['t0', 't1', 't2']
    """
