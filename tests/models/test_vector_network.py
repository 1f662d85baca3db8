"""The vector network: its tree, its updates against autograd, and its two paths."""

import copy
import math

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score

from sktopic import TopicVec
from sktopic._data.corpus import Corpus
from sktopic._data.sequences import as_sequences, draw_sequences
from sktopic._models.matching.modules.huffman import huffman_paths
from sktopic._models.matching.modules.vector_network import _CHUNK, VectorNetwork
from sktopic._nn.batch import Batch
from sktopic.datasets import make_two_level_corpus
from tests.helpers import gensim

N_WORDS, SIZE = 12, 7


def as_batch(documents, device="cpu"):
    offsets = np.cumsum([0, *map(len, documents)])
    sequences = as_sequences(np.concatenate(documents), offsets, N_WORDS)
    return Batch.of(Corpus(sequences), device)


@pytest.fixture(params=[True, False], ids=["dbow", "dm"])
def network(request):
    generator = torch.Generator().manual_seed(0)
    counts = np.arange(1, N_WORDS + 1) ** 2
    network = VectorNetwork(N_WORDS, 3, SIZE, generator, window=2, dbow=request.param)
    network.build_tree(counts)
    network.inputs.normal_(generator=generator)
    network.nodes.normal_(generator=generator)
    return network


def test_the_tree_is_as_short_as_gensims():
    counts = np.random.default_rng(0).zipf(1.5, 200).clip(max=10**6)
    peer = gensim().models.Word2Vec(hs=1, negative=0, min_count=1, vector_size=2)
    peer.build_vocab_from_freq({f"w{i}": int(n) for i, n in enumerate(counts)})
    depths = [len(peer.wv.get_vecattr(f"w{i}", "code")) for i in range(200)]
    assert counts @ np.abs(huffman_paths(counts)[1]).sum(axis=1) == counts @ depths


def test_word_probabilities_sum_to_one(network):
    totals = network.word_probabilities(network.inputs).sum(dim=1)
    torch.testing.assert_close(totals, torch.ones(N_WORDS + 3))


def test_a_step_descends_the_gradient(network):
    words, label = [3, 5, 9], N_WORDS + 1
    peer = copy.deepcopy(network)
    inputs, nodes = peer.inputs.requires_grad_(), peer.nodes.requires_grad_()
    own = torch.linspace(-1, 1, SIZE, requires_grad=True)

    def surprise(vector):
        return -peer.word_probabilities(vector[None])[0, words[0]].log()

    context = [5, 9, label]
    if network.dbow:
        n_in_mean, loss = 3, surprise(inputs[context].mean(dim=0)) + surprise(own)
    else:
        n_in_mean, loss = 4, surprise((inputs[context].sum(dim=0) + own) / 4)
    (alone,) = torch.autograd.grad(surprise(inputs[label]), inputs)
    loss.backward()
    # Each input of the mean gets the whole error, not its share.
    to_inputs = n_in_mean * inputs.grad
    if network.dbow:
        to_inputs[label] = 0.1 * alone[label]

    documents = own.detach().clone()[None]
    found = network._learn_at(
        torch.tensor([0]), as_batch([words]), documents, torch.tensor([[label]]), 0.5
    )
    torch.testing.assert_close(found, loss)
    torch.testing.assert_close(network.nodes, nodes - 0.5 * nodes.grad)
    torch.testing.assert_close(network.inputs, inputs - 0.5 * to_inputs)
    to_own = own.grad * (1 if network.dbow else n_in_mean)
    torch.testing.assert_close(documents[0], own - 0.5 * to_own)


def test_the_kernel_makes_the_updates_of_torch(network):
    rng = np.random.default_rng(0)
    tokens = as_batch([rng.integers(N_WORDS, size=n) for n in (1, 9, 2, 30)])
    labels = torch.tensor([[-1, -1], [12, 14], [13, -1], [12, 13]])
    peer, documents, expected = copy.deepcopy(network), *torch.ones(2, 4, SIZE)
    loss = network.learn_compiled(tokens, documents, labels, 0.05, 1)
    torch.testing.assert_close(
        (loss, documents, network.state_dict()),
        (
            peer.learn_batched(tokens, expected, labels, 0.05, 42),
            expected,
            peer.state_dict(),
        ),
        rtol=1e-3,
        atol=1e-4,
    )


def test_the_batched_path_keeps_to_its_device(network):
    documents = torch.ones(2, SIZE, device="meta")
    labels = torch.full((2, 1), 12, device="meta")
    tokens = as_batch([[1, 2, 3], [4]], "meta")
    assert network.to("meta").learn(tokens, documents, labels, 0.1, 1).is_meta


def test_the_batched_path_finds_the_groups(monkeypatch):
    def learn(self, tokens, documents, labels, rate, n_threads):
        return self.learn_batched(tokens, documents, labels, rate, 2)

    monkeypatch.setattr(VectorNetwork, "learn", learn)
    corpus = make_two_level_corpus(200, random_state=0)
    model = TopicVec(4, max_iter=8, vector_size=20, device="cpu", random_state=0)
    topics = model.fit_transform(corpus.data).argmax(axis=1)
    assert adjusted_rand_score(corpus.target, topics) > 0.95


@pytest.mark.parametrize(
    ("objective", "rate"), [("dbow", 0.025), ("dm", 0.025), ("dbow", 0.1)]
)
@pytest.mark.slow
def test_full_chunks_learn_as_much_as_the_kernel(planted, monkeypatch, objective, rate):
    def final_loss():
        model = TopicVec(
            4,
            document_objective=objective,
            vector_learning_rate=rate,
            vector_size=20,
            max_iter=5,
            batch_size=256,
            device="cpu",
            random_state=0,
        )
        return model.fit(planted.data).net_.history[-1, "train_prediction"]

    def learn(self, tokens, documents, labels, rate, n_threads):
        n_chunks = math.ceil(len(tokens.columns) / _CHUNK)
        return self.learn_batched(tokens, documents, labels, rate, n_chunks)

    expected = final_loss()
    monkeypatch.setattr(VectorNetwork, "learn", learn)
    assert final_loss() == pytest.approx(expected, rel=0.03)


def test_a_matrix_is_spelled_out(planted):
    def counts_of(X):
        return draw_sequences(sparse.csr_array(X, dtype=float)).astype(int).toarray()

    counts = planted.counts.toarray()
    np.testing.assert_array_equal(counts_of(counts), counts)
    tfidf = TfidfTransformer().fit_transform(counts)
    np.testing.assert_array_equal(counts_of(tfidf) > 0, counts > 0)
    assert counts_of([[0, 0], [1e9, 1]]).tolist() == [[0, 0], [10, 1]]
