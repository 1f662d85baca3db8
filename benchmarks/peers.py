"""Other libraries' topic models, behind the interface that the benchmarks use."""

import contextlib
import io
import sys
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self
from unittest.mock import Mock

import numpy as np
import torch
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer

from sktopic.inspection import top_words

sys.path.append(str(Path(__file__).parent / ".peers"))


class OnTfidf:
    """Any model, given scikit-learn's tf-idf in place of counts."""

    def __init__(self, make: Callable[..., Any], *args: Any, **params: Any) -> None:
        self.model = make(*args, **params)

    def fit(self, X: sparse.csr_matrix) -> Self:
        """Learn idf and topics."""
        self.tfidf_ = TfidfTransformer().fit(X)
        self.components_ = self.model.fit(self.tfidf_.transform(X)).components_
        return self

    def transform(self, X: sparse.csr_matrix) -> np.ndarray:
        """Return the documents' weights."""
        return self.model.transform(self.tfidf_.transform(X))


plain_nmf = partial(NMF, init="nndsvda", max_iter=100, tol=0)
nmf = partial(OnTfidf, plain_nmf)


@dataclass(eq=False)
class Peer(BaseEstimator):
    """The parameters that every peer takes."""

    n_components: int = 10
    _: KW_ONLY
    random_state: int = 0


@dataclass(kw_only=True, eq=False)
class GibbsLDA(Peer):
    """The LDA of tomotopy 0.14.0, with as many threads as torch may use."""

    max_iter: int = 500

    #: ``compare_models`` knows a topic model by this.
    top_words = top_words

    def fit(self, X: sparse.csr_matrix, y: None = None) -> Self:
        """Sweep over all tokens ``max_iter`` times."""
        import tomotopy

        model = tomotopy.LDAModel(k=self.n_components, seed=self.random_state)
        for tokens in _tokens(X):
            model.add_doc(tokens)
        model.train(self.max_iter, workers=torch.get_num_threads())
        self.components_ = np.zeros((model.k, X.shape[1]))
        self.components_[:, list(map(int, model.used_vocabs))] = [
            model.get_topic_word_dist(topic) for topic in range(model.k)
        ]
        self.model_, self.counts_ = model, X
        return self

    def transform(self, X: sparse.csr_matrix) -> np.ndarray:
        """Return the sampled mixtures of the training documents, or infer others."""
        model, documents = self.model_, self.model_.docs
        if X.shape != self.counts_.shape or (self.counts_ != X).nnz:
            documents = list(map(model.make_doc, _tokens(X)))
            model.infer(documents, workers=torch.get_num_threads())
        mixtures = np.full((X.shape[0], model.k), 1 / model.k)
        mixtures[np.diff(X.indptr) > 0] = [d.get_topic_dist() for d in documents]
        return mixtures


def _tokens(X: sparse.csr_matrix) -> list[list[str]]:
    """Return the documents that are not empty, with column numbers as words."""
    return [np.repeat(r.indices, r.data).astype(str).tolist() for r in X if r.nnz]


@dataclass(kw_only=True)
class TopMostProdLDA(Peer):
    """The ProdLDA and trainer of TopMost 1.0.2 at their defaults."""

    max_iter: int = 200

    def fit(self, X: sparse.csr_matrix) -> Self:
        """Train on a dense matrix, as its data sets do."""
        # It imports these for downloads and for other models.
        for name in ("torchvision.datasets.utils", "bertopic", "fastopic"):
            sys.modules[name] = Mock()
        sys.modules["sentence_transformers"] = Mock()
        import topmost

        torch.manual_seed(self.random_state)
        counts = torch.tensor(X.toarray(), dtype=torch.float32)
        dataset = SimpleNamespace(
            train_data=counts,
            train_dataloader=torch.utils.data.DataLoader(counts, 200, shuffle=True),
            vocab=list(map(str, range(X.shape[1]))),
        )
        model = topmost.ProdLDA(X.shape[1], self.n_components)
        trainer = topmost.BasicTrainer(model, dataset, epochs=self.max_iter)
        with contextlib.redirect_stderr(io.StringIO()):
            _, self.mixtures_ = trainer.train()
        self.components_ = trainer.get_beta()
        return self

    def transform(self, X: sparse.csr_matrix) -> np.ndarray:
        """Return the mixtures of the training documents, which ``X`` must be."""
        return self.mixtures_


@dataclass(kw_only=True)
class OctisProdLDA(Peer):
    """The ProdLDA of OCTIS 1.14.0 at its defaults, on all documents."""

    max_iter: int = 100

    def fit(self, X: sparse.csr_matrix) -> Self:
        """Train without a validation set, so without early stopping."""
        vars(np)["Inf"] = np.inf  # OCTIS predates numpy 2.
        from octis.models.pytorchavitm.avitm.avitm_model import AVITM_model
        from octis.models.pytorchavitm.datasets import BOWDataset

        torch.manual_seed(self.random_state)
        self.dataset_ = BOWDataset(X.toarray(), dict(enumerate(range(X.shape[1]))))
        self.model_ = AVITM_model(
            X.shape[1], self.n_components, num_epochs=self.max_iter
        )
        with contextlib.redirect_stdout(io.StringIO()):
            self.model_.fit(self.dataset_, None)
        self.components_ = self.model_.best_components.detach().cpu().numpy()
        return self

    def transform(self, X: sparse.csr_matrix) -> np.ndarray:
        """Return the mixtures of the training documents, which ``X`` must be."""
        return np.asarray(self.model_.get_thetas(self.dataset_))
