"""The skorch nets of models that keep a vector for each training document."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sktopic._corpus.corpus import Corpus
from sktopic._nn.backbone import Step
from sktopic._nn.batch import Batch
from sktopic._training.net import TopicNet


class MatchingNet(TopicNet):
    """Train a topic network, and the documents' own vectors by gradient descent.

    Those are the corpus's side input "vectors", and are updated there, in the rows that
    "rows" names. The net thus holds nothing that grows with the corpus.

    Parameters
    ----------
    module : MatchingModule
        The topic network.
    vector_lr : float, default=0.025
        The rate of the vectors when the optimiser's is ``lr``. It follows the same
        schedule.
    n_threads : int, default=1
        Threads of compiled kernels.
    **kwargs
        Passed to ``TopicNet``.
    """

    def __init__(
        self, module: Any, vector_lr: float = 0.025, n_threads: int = 1, **kwargs: Any
    ) -> None:
        super().__init__(module, **kwargs)
        self.vector_lr = vector_lr
        self.n_threads = n_threads

    def fit_loop(self, X: Corpus, **kwargs: Any) -> None:
        """Run the epochs with the vectors on the device, and copy them back."""
        side = dict(X.side, rows=np.arange(len(X)))
        home = torch.from_numpy(side.pop("vectors"))
        self._vectors = home.to(self.device)
        try:
            super().fit_loop(replace(X, side=side), **kwargs)
        finally:
            home.copy_(self.__dict__.pop("_vectors"))

    def get_state(self) -> dict[str, Any]:
        """Add the vectors, during a run."""
        vectors = {"vectors": self._vectors.clone()} if "_vectors" in vars(self) else {}
        return super().get_state() | vectors

    def set_state(self, state: dict[str, Any]) -> None:
        """Take over what ``get_state`` gave."""
        super().set_state(state)
        if "vectors" in state:
            self._vectors.copy_(state["vectors"])

    def update(self, batch: Batch, step: Step) -> dict[str, Tensor]:
        """Update the topic network and the batch's vectors."""
        rows = batch.side["rows"]
        vectors = self._vectors[rows]
        rate = self.vector_lr * self.optimizer_.param_groups[0]["lr"] / self.lr
        batch = replace(batch, side={**batch.side, "vectors": vectors})
        terms = self.update_with_vectors(batch, step, rate)
        self._vectors[rows] = vectors.detach()
        return terms

    def update_with_vectors(
        self, batch: Batch, step: Step, rate: float
    ) -> dict[str, Tensor]:
        """Update the topic network, and the batch's "vectors" in place."""
        vectors = batch.side["vectors"].requires_grad_()
        terms = self.criterion_(self.module_(batch, step), batch, step)
        (gradient,) = torch.autograd.grad(terms["loss"], vectors, retain_graph=True)
        self.descend(self.optimizer_, terms["loss"], batch)
        vectors.detach().sub_(gradient, alpha=rate * len(batch))
        return terms

    def _remedy(self) -> str:
        return (
            f"Lower learning_rate (now {self.lr:g}) or vector_learning_rate (now "
            f"{self.vector_lr:g})."
        )


class TopicVecNet(MatchingNet):
    """Train the topic network and the vector network in turn, on every batch."""

    def update_with_vectors(
        self, batch: Batch, step: Step, rate: float
    ) -> dict[str, Tensor]:
        """Update the topic network, and then the vectors with its top topics."""
        module, tokens, vectors = (
            self.module_,
            batch.side["tokens"],
            batch.side["vectors"],
        )
        terms = self.criterion_(module(batch, step), batch, step)
        self.descend(self.optimizer_, terms["loss"], batch)
        labels = module.labels(batch, vectors)
        loss = module.vectors.learn(tokens, vectors, labels, rate, self.n_threads)
        terms["prediction"] = loss / len(tokens.columns)
        terms["loss"] = terms["loss"] + terms["prediction"]
        return terms
