"""Shared by the tests. Every public topic model found here gets the contract suite."""

import inspect
import os
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.base import clone, is_classifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize
from skorch.callbacks import Callback

import sktopic
from sktopic._data.readers.base import Given
from sktopic._embeddings.hub import current_revision
from sktopic._models.base import BaseTopicModel
from sktopic._nn.batch import Batch
from sktopic._nn.module import Step
from sktopic.datasets import load_octis_corpus
from tests import dense, dense_adversarial, dense_contrast, dense_matching

ROOT = Path(__file__).parent.parent
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MODELS = [
    member
    for _, member in inspect.getmembers(sktopic, inspect.isclass)
    if issubclass(member, BaseTopicModel)
]
#: One model of each family, for what the base class does.
FAMILIES = [sktopic.ContrastTM, sktopic.GSM, sktopic.BAT, sktopic.TopicVec]
STRATEGIES = [(model, name) for model in MODELS for name in model._strategies]
VARIANTS = [(model, False) for model in MODELS] + STRATEGIES
#: Whether the running test is marked slow. conftest.py sets it.
IS_SLOW = False


def makes(models):
    """Run a test with ``make`` for these models, in place of the families."""
    return pytest.mark.parametrize("make", models, indirect=True)


CONTRASTIVE = (sktopic.ContrastTM, sktopic.ContrastTMClassifier)
every_model = makes(MODELS)
PAPERS_MODELS = [model for model in MODELS if model not in CONTRASTIVE]
#: For tests on text, which these two models embed.
with_embeddings = makes([*FAMILIES, sktopic.CombinedTM, sktopic.ZeroShotTM])


class Hasher:
    """Embeds a text as the counts of its hashed words, and notes what it was given."""

    def __init__(self, size=64):
        self.size, self.seen = size, Counter()

    def encode(self, texts):
        self.seen.update(texts)
        hashes = [[crc32(w.encode()) % self.size for w in t.split()] for t in texts]
        return np.array([np.bincount(h, minlength=self.size) for h in hashes])


def is_matrix(X):
    return sparse.issparse(X) or isinstance(X, np.ndarray)


def needs_embeddings(model):
    """Tell whether a model, or its class, cannot do without sentence embeddings."""
    return getattr(model, "embedding_model", None) is not None


def embeddings_for(model, X):
    """Return the argument that a model with embeddings needs beside a matrix."""
    if not (needs_embeddings(model) and is_matrix(X)):
        return {}
    projection = np.random.default_rng(0).normal(size=(X.shape[1], 48))
    return {"embeddings": normalize(X) @ projection}


def inputs_for(model, X):
    """Return all that ``fit`` needs beside ``X``."""
    if not is_classifier(model):
        return embeddings_for(model, X)
    if not is_matrix(X):
        return {"y": np.arange(len(X)) % 2}
    # The half of the vocabulary that holds the document's top word.
    return {"y": np.ravel(2 * X.argmax(axis=1) // X.shape[1])}


def fit(model, X):
    return model.fit(X, **inputs_for(model, X))


def transform(model, X):
    return model.transform(X, **embeddings_for(model, X))


def untrained(model):
    """Return a clone that keeps its start, since all its steps are too short."""
    rates = {
        name: 1e-12 for name in model.get_params() if name.endswith("learning_rate")
    }
    return clone(model).set_params(max_iter=1, **rates)


def _require_slow_mark():
    assert IS_SLOW, "Mark this test as slow."


def variant_id(variant):
    return f"{variant[0].__name__}-{variant[1] or 'vanilla'}"


def once_each(models):
    """Run a long test on each model's own strategy, and on the families without one.

    test_losses.py checks that every other variant adds the same terms to the same loss.
    """
    variants = [(model, next(iter(model._strategies))) for model in models]
    variants += [(model, False) for model in FAMILIES if model in models]
    return pytest.mark.parametrize(
        "make_variant", variants, ids=variant_id, indirect=True
    )


def themed(sizes, length, *, n_words=30, noise=0.1, seed=0):
    """Return counts and labels. Each theme has its own words, apart from the noise."""
    rng, labels = np.random.default_rng(seed), np.repeat(range(len(sizes)), sizes)
    shape, width = (len(labels), length), n_words * len(sizes)
    own = n_words * labels[:, None] + rng.integers(n_words, size=shape)
    words = np.where(rng.random(shape) < noise, rng.integers(width, size=shape), own)
    counts = np.array([np.bincount(row, minlength=width) for row in words])
    return sparse.csr_array(counts), labels


def themed_texts(sizes, length, *, n_words=30, **params):
    """Return those documents as texts, with words such as "t2w7", and the labels."""
    counts, labels = themed(sizes, length, n_words=n_words, **params)
    words = [f"t{k}w{i}" for k in range(len(sizes)) for i in range(n_words)]
    texts = [" ".join(np.repeat(words, row)) for row in counts.toarray()]
    return np.array(texts, dtype=object), labels


def real_corpus(name):
    _require_slow_mark()
    folder = Path(os.environ.get("SKTOPIC_DATA", ""), name)
    if not os.environ.get("SKTOPIC_DATA") or not folder.is_dir():
        pytest.skip(f"SKTOPIC_DATA does not hold {name}")
    return load_octis_corpus(folder)


def real_table(name, **options):
    _require_slow_mark()
    file = Path(os.environ.get("SKTOPIC_DATA", ""), "tables", name)
    if not os.environ.get("SKTOPIC_DATA") or not file.is_file():
        pytest.skip(f"SKTOPIC_DATA does not hold tables/{name}")
    return pd.read_csv(file, **options)


def coded_corpus(name):
    """Return texts that people have coded, and their codes."""
    _require_slow_mark()
    file = Path(os.environ.get("SKTOPIC_DATA", ""), "coded", f"{name}.tsv.gz")
    if not os.environ.get("SKTOPIC_DATA") or not file.is_file():
        pytest.skip(f"SKTOPIC_DATA does not hold coded/{name}")
    table = pd.read_csv(file, sep="\t", quoting=3, keep_default_na=False)
    return table["text"].tolist(), table["label"].to_numpy(object)


def real_speeches():
    return real_table("speeches.csv.gz")


def real_reviews():
    return real_table("reviews.tsv.gz", sep="\t")["verified_reviews"].fillna("")


def small_survey(n_copies=1):
    """Return 25 comments on three themes, and one that names a person's illness."""
    themes = [
        "parcel courier delivery tracking driver depot",
        "invoice refund payment charge receipt fee",
        "password login screen button browser crash",
    ]
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(themes[n % 3].split(), 4, False)) for n in range(25)]
    return [*texts, *["Zabrowski lymphoma oncologist, Zabrowski lymphoma"] * n_copies]


def downloaded(name):
    """Return an encoder's name if it is within reach. Loading it would take seconds."""
    _require_slow_mark()
    try:
        current_revision(name)
    except (ImportError, OSError) as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"{name} is not available: {error}")
    return name


def gensim():
    return pytest.importorskip("gensim")


def match_topics(found, planted):
    """Return each planted topic's partner, and the partner's share of its words."""
    overlap = np.array(
        [[len(set(a) & set(b)) / len(a) for a in found] for b in planted]
    )
    rows, partners = linear_sum_assignment(overlap, maximize=True)
    return partners, overlap[rows, partners]


def nmi(model, X, labels):
    """Score the documents' topics. NPMI alone cannot tell a model from its start."""
    return normalized_mutual_info_score(labels, model.transform(X).argmax(axis=1))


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


def is_contrastive(model):
    return isinstance(model, CONTRASTIVE)


def n_splits(model):
    """Return how often a young stream goes through each chunk."""
    return 10 if is_contrastive(model) else 1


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
    corpus = model._read(Given(X, **side or inputs_for(model, X)))
    target = model._plan_.weighting.weigh(corpus)
    if reads_word_order(model):
        return target.with_side(vectors=model.net_.embed(target, 1).numpy())
    return target


def run_python(*args, cwd=None, **env):
    _require_slow_mark()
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
    papers |= vars(dense_contrast)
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


class StopAfter(Callback):
    def __init__(self, n_epochs=None):
        self.n_epochs, self.epochs = n_epochs, []

    def on_epoch_begin(self, net, **kwargs):
        if len(net.history) - 1 == self.n_epochs:
            raise KeyboardInterrupt
        self.epochs.append(len(net.history))


def interrupt(model, X, n_epochs):
    with pytest.raises(KeyboardInterrupt):
        model.set_params(net_callbacks=[StopAfter(n_epochs)]).fit(X)
    return model.set_params(net_callbacks=[StopAfter()])


def n_scored(net, X, y):
    return len(net.predict(X))
