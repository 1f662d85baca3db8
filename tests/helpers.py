"""Shared by the tests. Every public topic model found here gets the contract suite."""

import inspect
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

import sktopic
from sktopic._data.corpus import Corpus
from sktopic._embeddings.sentence_encoder import load_model
from sktopic._models.base import BaseTopicModel
from sktopic._nn.batch import Batch
from sktopic._nn.module import Step
from sktopic.datasets import load_octis_corpus
from tests import dense, dense_adversarial, dense_matching

ROOT = Path(__file__).parent.parent
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PUBLIC_MODELS = [
    member
    for _, member in inspect.getmembers(sktopic, inspect.isclass)
    if issubclass(member, BaseTopicModel)
]


class DerivesEmbeddings:
    """Embed a document as a random projection of its words, so that X is enough."""

    def _read(self, X, *, reset, **side):
        matrix = self._read_words(X, reset=reset)
        projection = np.random.default_rng(0).normal(size=(matrix.shape[1], 48))
        embeddings = (normalize(matrix) @ projection).astype(np.float32)
        return Corpus(matrix, {"embeddings": embeddings})


class CombinedTM(DerivesEmbeddings, sktopic.CombinedTM):
    pass


class ZeroShotTM(DerivesEmbeddings, sktopic.ZeroShotTM):
    pass


class DerivesLabels:
    """Label a document by the half of the vocabulary that holds its top word."""

    score = BaseTopicModel.score

    def _check_labels(self, y):
        return None

    def _read(self, X, *, reset, **side):
        matrix = self._read_words(X, reset=reset)
        y = 2 * matrix.argmax(axis=1) // matrix.shape[1]
        self._read_words = lambda *_, **__: matrix
        try:
            return super()._read(X, reset=reset, **side | {"y": y, "classes": [0, 1]})
        finally:
            del self._read_words


class SCHOLARClassifier(DerivesLabels, sktopic.SCHOLARClassifier):
    pass


class ToMCATClassifier(DerivesLabels, sktopic.ToMCATClassifier):
    pass


# Each public model, or its namesake above that needs nothing but X.
MODELS = [globals().get(model.__name__, model) for model in PUBLIC_MODELS]
STRATEGIES = [(model, name) for model in MODELS for name in model._strategies]
VARIANTS = [(model, False) for model in MODELS] + STRATEGIES


def variant_id(variant):
    return f"{variant[0].__name__}-{variant[1] or 'vanilla'}"


def real_corpus(name):
    folder = Path(os.environ.get("SKTOPIC_DATA", ""), name)
    if not os.environ.get("SKTOPIC_DATA") or not folder.is_dir():
        pytest.skip(f"SKTOPIC_DATA does not hold {name}")
    return load_octis_corpus(folder)


def downloaded(name):
    try:
        return load_model(name, "cpu")
    except (ImportError, OSError) as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"{name} is not available: {error}")


def match_topics(found, planted):
    """Return each planted topic's partner, and the partner's share of its words."""
    overlap = np.array(
        [[len(set(a) & set(b)) / len(a) for a in found] for b in planted]
    )
    rows, partners = linear_sum_assignment(overlap, maximize=True)
    return partners, overlap[rows, partners]


def weights(model):
    return {
        name: value.cpu().numpy()
        for name, value in model.net_.module_.state_dict().items()
    }


def same_weights(first, second):
    first, second = weights(first), weights(second)
    return all(np.array_equal(first[name], second[name]) for name in first)


def fitted_attributes(estimator):
    return [name for name in vars(estimator) if name.endswith("_")]


def is_adversarial(model):
    return hasattr(model, "n_critic_steps")


def reads_word_order(model):
    return hasattr(model, "n_contexts")


def make_step(progress=1.0):
    return Step(
        torch.Generator().manual_seed(1), torch.Generator().manual_seed(2), 0, progress
    )


def loss_terms(model, batch, step):
    """Return what the fitted model's next update would minimise."""
    module, criterion = model.net_.module_.train(), model.net_.criterion_
    forward = module(batch, step)
    if not is_adversarial(model):
        return criterion(forward, batch, step)
    critic = criterion.critic_terms(module, forward.detach(), step)
    critic["critic_loss"] = critic.pop("loss")
    return critic | criterion.generator_terms(module, forward, step)


def as_trained_on(model, X, **side):
    return model._resume(model._weigh(model._read(X, reset=False, **side)))


def run_python(*args, cwd=None, **env):
    result = subprocess.run(
        [sys.executable, *args],
        cwd=cwd,
        env={**os.environ, **env},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    return result


def assert_dense_formulas_hold(model, X, progress=1.0, **side):
    """Compare each loss term and its gradient, on 50 of the training documents."""
    corpus = as_trained_on(model, X, **side)
    module = model.net_.module_.double()
    batch = Batch.of(corpus[:50], dtype=torch.float64)
    terms = loss_terms(model, batch, make_step(progress))

    given = {**batch.side, "n_documents": len(corpus)}
    if model.weighting_ != "tfidf":
        given["idf"] = torch.tensor(TfidfTransformer().fit(corpus.matrix).idf_)
    x = torch.tensor(corpus.matrix[:50].toarray())
    papers = vars(dense) | vars(dense_adversarial) | vars(dense_matching)
    formulas = papers[type(model).__name__](model, x, given, make_step(progress))
    expected = formulas.terms()

    # Some constants were rounded to single precision when the model was built.
    close = partial(torch.testing.assert_close, rtol=1e-5, atol=1e-6)
    close(terms, expected)
    trained = [weight for weight in module.parameters() if weight.requires_grad]
    gradient = partial(torch.autograd.grad, retain_graph=True, materialize_grads=True)
    for name in expected:
        close(gradient(terms[name], trained), gradient(expected[name], trained))
        assert f"train_{name}" in model.net_.history[-1] or name.startswith("critic")
