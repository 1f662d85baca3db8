"""The skorch nets of models that keep a vector for each training document."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sktopic._data.corpus import Corpus
from sktopic._models.matching.modules.base import MatchingModule
from sktopic._nn.batch import Batch
from sktopic._nn.match import Match
from sktopic._nn.module import Step
from sktopic._training.batches import OrderedBatches, ShuffledBatches
from sktopic._training.dataset import Pair
from sktopic._training.net import TopicNet


class MatchingNet(TopicNet):
    """Train a topic network, and the documents' own vectors by gradient descent.

    Those are the module's ``documents``. Unless a start has set them, a run begins by
    inferring them.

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

    falling_terms = ("prediction",)
    transient_attributes = ("run_", "_on_cpu")

    def __init__(
        self, module: Any, vector_lr: float = 0.025, n_threads: int = 1, **kwargs: Any
    ) -> None:
        super().__init__(module, **kwargs)
        self.vector_lr = vector_lr
        self.n_threads = n_threads

    def on_train_begin(
        self, net: Any, X: Any = None, y: Any = None, **kwargs: Any
    ) -> None:
        """Give the documents their first vectors."""
        if self.module_.documents is None:
            vectors = self.embed(X.without_empty_rows(), self.n_threads)
            self.module_.documents = vectors.to(self.device)

    def shuffle(self, corpus: Corpus) -> ShuffledBatches:
        """Let each batch say which "rows" it has."""
        return super().shuffle(corpus.with_side(rows=np.arange(len(corpus))))

    def get_state(self) -> dict[str, Any]:
        """Add the documents' vectors, during a run."""
        vectors = self.module_.documents
        return super().get_state() | {"documents": copy.deepcopy(vectors)}

    def set_state(self, state: dict[str, Any]) -> None:
        """Take over what ``get_state`` gave."""
        super().set_state(state)
        self.module_.documents = state["documents"]
        self.module_.to(self.device)
        self._forget_cpu_copy()

    def load_params(self, *args: Any, **kwargs: Any) -> None:
        """Load what ``save_params`` wrote."""
        super().load_params(*args, **kwargs)
        self._forget_cpu_copy()

    def embed(self, corpus: Corpus, n_threads: int) -> Tensor:
        """Infer documents' vectors on the CPU, whose sums have a fixed order."""
        module = self._cpu_module()
        batches = (b.to("cpu", torch.float32) for b in OrderedBatches(corpus, "cpu"))
        return torch.cat([module.embed(batch, n_threads) for batch in batches])

    def infer_mixtures(self, batch: Batch) -> Tensor:
        """Return the mixtures of the batch's "vectors", or of inferred ones."""
        if "vectors" in batch.side:
            return self.module_.mixtures(batch)
        on_cpu = batch.to("cpu", torch.float32)
        vectors = self._cpu_module().embed(on_cpu, self.n_threads)
        return self.module_.mixtures_of(vectors.to(self.device, torch.float64))

    def _cpu_module(self) -> MatchingModule:
        """Return the module, or a copy that is kept until the weights change."""
        if self.device == "cpu":
            return self.module_
        # Past skorch, which would register the copy as a module to train.
        if "_on_cpu" not in self.__dict__:
            self.__dict__["_on_cpu"] = copy.deepcopy(self.module_).to("cpu")
        return self._on_cpu

    def _forget_cpu_copy(self) -> None:
        self.__dict__.pop("_on_cpu", None)

    def on_train_end(
        self, net: Any, X: Any = None, y: Any = None, **kwargs: Any
    ) -> None:
        """Drop the copy on the CPU, since a callback may now restore other weights."""
        self._forget_cpu_copy()

    def update(self, batch: Pair, step: Step) -> tuple[Match, dict[str, Tensor]]:
        """Update the topic network and the batch's vectors."""
        self._forget_cpu_copy()
        documents, all_vectors = batch[0], self.module_.documents
        rows = documents.side["rows"]
        vectors = all_vectors[rows]
        rate = self.vector_lr * self.optimizer_.param_groups[0]["lr"] / self.lr
        documents = replace(documents, side={**documents.side, "vectors": vectors})
        result = self.update_with_vectors(documents, step, rate)
        all_vectors[rows] = vectors.detach()
        return result

    def update_with_vectors(
        self, batch: Batch, step: Step, rate: float
    ) -> tuple[Match, dict[str, Tensor]]:
        """Update the topic network, and the batch's "vectors" in place."""
        vectors = batch.side["vectors"].requires_grad_()
        match = self.infer(batch, step=step)
        terms = self.criterion_(match, batch, step)
        (gradient,) = torch.autograd.grad(terms["loss"], vectors, retain_graph=True)
        self.descend(self.optimizer_, terms["loss"], (batch, None))
        vectors.detach().sub_(gradient, alpha=rate * len(batch))
        return match, terms

    def remedy(self) -> str:
        return (
            f"Lower learning_rate (now {self.lr:g}) or vector_learning_rate (now "
            f"{self.vector_lr:g})."
        )


class TopicVecNet(MatchingNet):
    """Train the topic network and the vector network in turn, on every batch."""

    def on_train_begin(
        self, net: Any, X: Any = None, y: Any = None, **kwargs: Any
    ) -> None:
        """Give new tags their first vectors, too."""
        self.module_.make_room_for(X.side["tags"].max(initial=-1) + 1)
        self._forget_cpu_copy()
        super().on_train_begin(net, X, y, **kwargs)

    def update_with_vectors(
        self, batch: Batch, step: Step, rate: float
    ) -> tuple[Match, dict[str, Tensor]]:
        """Update the topic network, and then the vectors with its top topics."""
        tokens, vectors = batch.side["tokens"], batch.side["vectors"]
        match = self.infer(batch, step=step)
        terms = self.criterion_(match, batch, step)
        self.descend(self.optimizer_, terms["loss"], (batch, None))
        labels = self.module_.labels(batch, vectors)
        loss = self.module_.vectors.learn(tokens, vectors, labels, rate, self.n_threads)
        terms["prediction"] = loss / len(tokens.columns)
        terms["loss"] = terms["loss"] + terms["prediction"]
        return match, terms
