"""The adversarial-neural topic model."""

import copy
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor

from sktopic._data.schema import Schema
from sktopic._models.adversarial.base import BaseAdversarialModel
from sktopic._models.adversarial.modules import (
    AdversarialModule,
    DocumentGenerator,
    Round,
    Sample,
)
from sktopic._negative_sampling.corrupted import CorruptedNegatives
from sktopic._nn.batch import Batch
from sktopic._training.plan import Plan
from sktopic._utils.constraints import COUNT
from sktopic._utils.docstrings import fill_docstring

_N_EM_STEPS = 10
_N_DESCENT_STEPS = 10


class ATMModule(AdversarialModule):
    """A generator and a critic of documents, without an encoder."""

    def samples(self, round: Round) -> dict[str, tuple[Sample, Sample]]:
        """Return the real and the generated documents."""
        return {"documents": ((round.documents,), (round.fake_documents,))}

    def mixtures(self, batch: Batch) -> Tensor:
        """Search for the mixture whose generated document is nearest to each real one.

        This is mirror descent on the cross-entropy. Each document has its own step
        size, and keeps only the steps that help, so the rows are independent.
        """
        # Once in the batch's precision, and not in each of the steps.
        decoder = copy.deepcopy(self.decoder).to(batch.values.dtype)
        logits = _fold_in(decoder, batch).log()
        loss, gradient = _cross_entropy(decoder, batch, logits)
        rates = torch.ones_like(loss)
        for _ in range(_N_DESCENT_STEPS):
            trial = logits - rates * gradient
            trial_loss, trial_gradient = _cross_entropy(decoder, batch, trial)
            better = trial_loss < loss
            logits, loss = trial.where(better, logits), trial_loss.where(better, loss)
            gradient = trial_gradient.where(better, gradient)
            rates = (1.5 * rates).where(better, rates / 3)
        return logits.softmax(dim=1)


def _fold_in(decoder: DocumentGenerator, batch: Batch) -> Tensor:
    """Return a cheap start: the mixtures of LDA with the generator's topics."""
    pure = torch.diag(batch.values.new_ones(decoder.n_topics))
    topics = decoder(pure).T[batch.columns] + 1e-30
    mixtures = topics.new_ones(len(batch), topics.shape[1])
    for _ in range(_N_EM_STEPS):
        joint = topics * mixtures[batch.rows]
        joint *= batch.values[:, None] / joint.sum(dim=1, keepdim=True)
        mixtures = torch.full_like(mixtures, 1e-4).index_add_(0, batch.rows, joint)
    return mixtures


@torch.enable_grad()
def _cross_entropy(
    decoder: DocumentGenerator, batch: Batch, logits: Tensor
) -> tuple[Tensor, Tensor]:
    """Return each document's loss as a column, and its gradient by the mixture."""
    mixtures = logits.softmax(dim=1).requires_grad_()
    terms = batch.values * batch.pick(decoder.network(mixtures).log_softmax(1))
    loss = -terms.new_zeros(len(batch)).index_add(0, batch.rows, terms)
    return loss.detach()[:, None], torch.autograd.grad(loss.sum(), mixtures)[0]


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class ATM(BaseAdversarialModel):
    """The adversarial-neural topic model: a generator of documents, and its critic.

    The paper has no encoder and gives no document a mixture. ``transform`` is our
    extension: it searches for the mixture from which the frozen generator makes the
    closest document, and is slower than in other models.

    Parameters
    ----------
    {parameters}
    negative_sampling : bool, None or "corrupted"
        True and "corrupted" also show the critic, as fakes, real documents whose most
        salient words are replaced. This is our extension.
    n_replaced_words : int
        How many of a document's words of highest tf-idf, at most half, are replaced by
        words of other documents.

    Attributes
    ----------
    {attributes}

    References
    ----------
    Wang, Zhou and He (2019). ATM: adversarial-neural topic model.

    Examples
    --------
    >>> from sktopic import ATM
    >>> from sktopic.datasets import make_topic_corpus
    >>> texts = make_topic_corpus(300, 3, random_state=0).data
    >>> model = ATM(3, max_iter=30, random_state=0).fit(texts)
    >>> sorted(words[0][:2] for words in model.top_words())
    ['t0', 't1', 't2']
    """

    critic_constraint: str = "penalty"
    n_replaced_words: int = 15

    _strategies: ClassVar[dict[str, Any]] = {"corrupted": CorruptedNegatives}
    _published: ClassVar[dict[str, Any]] = {
        "weighting": "tfidf",
        "beta_1": 0.0,
        "beta_2": 0.9,
        "critic_constraint": "penalty",
        "critic_batch_norm": False,
    }
    _constraints: ClassVar[dict[str, Any]] = {"n_replaced_words": COUNT}

    def _build_module(self, schema: Schema, plan: Plan) -> ATMModule:
        generator = plan.generator()
        return ATMModule(
            self._build_generator(schema.n_words, generator),
            None,
            {"documents": self._build_critic(schema.n_words, generator)},
        )
