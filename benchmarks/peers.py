"""Other libraries' topic models, behind the interface that the benchmarks use."""

import contextlib
import io
import sys
from pathlib import Path
from typing import Self

import numpy as np
import torch
from scipy import sparse

sys.path.append(str(Path(__file__).parent / ".peers"))


class OctisProdLDA:
    """The ProdLDA of OCTIS 1.14.0 at its defaults, on all documents."""

    def __init__(
        self, n_components: int, *, random_state: int, max_iter: int = 100
    ) -> None:
        self.n_components = n_components
        self.random_state = random_state
        self.max_iter = max_iter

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
