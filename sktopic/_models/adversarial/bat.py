"""The bidirectional adversarial topic model."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sktopic._data.schema import Schema
from sktopic._models.adversarial.base import BaseAdversarialModel
from sktopic._models.adversarial.modules import AdversarialModule, Norm, Round, Sample
from sktopic._models.parameters import DecoderNegativesMixin
from sktopic._negative_sampling.decoder import DecoderNegatives
from sktopic._training.plan import Plan
from sktopic._utils.docstrings import fill_docstring


class BATModule(AdversarialModule):
    """One critic judges a mixture and a document together."""

    def samples(self, round: Round) -> dict[str, tuple[Sample, Sample]]:
        """Pair real documents with their encoding, and fakes with their source."""
        real = (round.mixtures, round.documents)
        return {"pairs": (real, (round.fake_mixtures, round.fake_documents))}


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class BAT(DecoderNegativesMixin, BaseAdversarialModel):
    """The bidirectional adversarial topic model.

    A generator turns mixtures into documents, and an encoder turns documents into
    mixtures. A critic tries to tell the two kinds of pair apart. Unlike the code of
    Adhya et al., it shuffles its batches, counts the critic's steps across epochs, and
    reads its topics with batch norm in evaluation mode.

    Parameters
    ----------
    {parameters}
    negative_sampling : bool, None or "decoder"
        True and "decoder" add the triplet loss of :class:`ProdLDA` to the generator's
        reconstruction of real documents. This is our extension.
    negative_weight : float
        How hard the triplet loss pulls on the encoder's output, relative to the critic.

    Attributes
    ----------
    {attributes}

    References
    ----------
    Wang, Hu, Zhou, He, Xiong, Ye and Xu (2020). Neural topic modeling with
    bidirectional adversarial training.

    Examples
    --------
    >>> from sktopic import BAT
    >>> from sktopic.datasets import make_topic_corpus
    >>> texts = make_topic_corpus(300, 3, random_state=0).data
    >>> model = BAT(3, max_iter=30, random_state=0).fit(texts)
    >>> sorted(words[0][:2] for words in model.top_words())
    ['t0', 't1', 't2']
    """

    _norm: ClassVar[Norm] = "before"
    _strategies: ClassVar[dict[str, Any]] = {"decoder": DecoderNegatives}
    _published: ClassVar[dict[str, Any]] = {
        "hidden_layer_sizes": (1024,),
        "n_critic_steps": 10,
    }

    def _build_module(self, schema: Schema, plan: Plan) -> BATModule:
        generator = plan.generator()
        return BATModule(
            self._build_generator(schema.n_words, generator),
            self._build_encoder(schema.n_words, generator),
            {
                "pairs": self._build_critic(
                    self.n_components + schema.n_words, generator
                )
            },
        )
