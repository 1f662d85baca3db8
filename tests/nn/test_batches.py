"""Batches cut on the device, against those cut from the matrix."""

import numpy as np
import pytest
import torch
from scipy import sparse

from sktopic._data.corpus import Corpus
from sktopic._nn.batch import Batch
from sktopic._training import batches


@pytest.fixture
def corpus():
    matrix, tokens = (
        sparse.random_array((150, 30), density=0.05, format="csr", rng=seed)
        for seed in (0, 1)
    )
    return Corpus(matrix, {"tokens": tokens, "rows": np.arange(150)})


def fields(batch):
    side = {
        name: fields(values) if isinstance(values, Batch) else values
        for name, values in batch.side.items()
    }
    return vars(batch) | {"side": side}


@pytest.mark.parametrize("resident", [False, True])
def test_an_epoch_holds_each_document_once(corpus, resident, monkeypatch):
    monkeypatch.setattr(batches, "_fits_on_gpu", lambda *_: resident)
    epoch = list(batches.ShuffledBatches(corpus, 4, "cpu", np.random.default_rng(0)))
    rows = [batch.side["rows"].numpy() for batch in epoch]
    assert sorted(np.concatenate(rows)) == list(range(150))
    for batch, own in zip(epoch, rows, strict=True):
        torch.testing.assert_close(fields(batch), fields(Batch.of(corpus[own])))


def test_a_resident_corpus_is_cut_without_reading_it(corpus, monkeypatch):
    # Tensors on the meta device have no values to read.
    monkeypatch.setattr(batches, "_fits_on_gpu", lambda *_: True)
    epoch = list(batches.ShuffledBatches(corpus, 4, "meta", np.random.default_rng(0)))
    assert all(batch.side["tokens"].columns.is_meta for batch in epoch)
    assert sum(len(batch.values) for batch in epoch) == corpus.matrix.nnz
