import numpy as np
import pytest
import torch
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from skorch.callbacks import Callback, LRScheduler

from sktopic import ATM, BAT, ToMCAT, ToMCATClassifier
from tests.helpers import as_trained_on, assert_dense_formulas_hold, match_topics


@pytest.fixture(params=[BAT, ATM, ToMCAT])
def make(request):
    def make(**params):
        return request.param(
            4, **{"max_iter": 2, "device": "cpu", "random_state": 0, **params}
        )

    return make


def n_updates(optimizer):
    (steps,) = {int(state["step"]) for state in optimizer.state.values()}
    return steps


def test_critic_steps_are_counted_across_epochs_and_calls(make, planted):
    model = make(n_critic_steps=5, max_iter=3).fit(planted.counts)
    net = model.net_
    assert (n_updates(net.critic_optimizer_), n_updates(net.optimizer_)) == (21, 5)
    for _ in range(5):
        model.partial_fit(planted.counts[:10])
    assert (n_updates(net.critic_optimizer_), n_updates(net.optimizer_)) == (26, 6)
    assert np.isfinite(model.loss_curve_).all()


def test_each_side_moves_only_its_own_weights(make, planted):
    sides = []

    class Recorder(Callback):
        def on_grad_computed(self, net, named_parameters, **kwargs):
            sides.append({name.startswith("critics") for name, _ in named_parameters})

    make(negative_sampling=True, max_iter=1, net_callbacks=[Recorder()]).fit(
        planted.counts[:200]
    )
    assert sides == [{True}, {False}, {True}] * 2


def test_a_scheduler_reaches_the_critic(make, planted):
    halving = LRScheduler("ExponentialLR", gamma=0.5)
    model = make(
        learning_rate=0.002, learning_rate_schedule="constant", net_callbacks=[halving]
    )
    assert (
        model.fit(planted.counts).net_.critic_optimizer_.param_groups[0]["lr"] == 0.001
    )


@pytest.mark.filterwarnings("error:The topics have collapsed")
@pytest.mark.parametrize("constraint", ["clip", "penalty"])
@pytest.mark.slow
def test_either_constraint(make, planted, constraint):
    model = make(critic_constraint=constraint, max_iter=20)
    if constraint == "clip":
        model.set_params(clip_value=0.02)
    model.fit(planted.data)
    largest = max(w.abs().max().item() for w in model.net_.module_.critics.parameters())
    assert (largest == pytest.approx(0.02)) == (constraint == "clip")
    assert ("train_penalty" in model.net_.history[-1]) == (constraint == "penalty")
    assert match_topics(model.top_words(), planted.topics)[1].min() >= 0.9
    assert_dense_formulas_hold(model, planted.data)


def test_idf_is_applied_once(make, planted):
    # Short documents too, which other models leave as counts.
    counts = planted.counts[:, ::6]
    tfidf = TfidfTransformer().fit_transform(counts[counts.getnnz(axis=1) > 0])
    counts = counts[counts.getnnz(axis=1) > 0]
    for X, weighting, expected in [
        (counts, "auto", tfidf),
        (tfidf, "auto", tfidf),
        (tfidf, "tfidf", tfidf),
        (counts, None, counts),
    ]:
        seen = as_trained_on(make(weighting=weighting).fit(X), X).matrix
        np.testing.assert_allclose(seen.toarray(), normalize(expected, "l1").toarray())


def test_collapse_warns(make, planted):
    with pytest.warns(ConvergenceWarning, match="collapsed.*Raise max_iter"):
        make(init="random", learning_rate=1e-6).fit(planted.counts)


def test_the_prior_is_a_dirichlet(make, planted):
    for prior, alpha in [(None, 0.25), (2.0, 2.0)]:
        decoder = make(doc_topic_prior=prior).fit(planted.counts).net_.module_.decoder
        draws = decoder.draw_mixtures(20_000, 1)
        assert draws.var().item() == pytest.approx(3 / 16 / (4 * alpha + 1), rel=0.03)
        assert not torch.equal(draws, decoder.draw_mixtures(20_000, 2))


def test_atm_finds_the_mixture_that_scipy_finds(planted):
    model = ATM(4, max_iter=20, device="cpu", random_state=0).fit(planted.counts)
    mixtures = model.transform(planted.counts[:15])
    documents = as_trained_on(model, planted.counts[:15]).matrix.toarray()
    generator = model.net_.module_.decoder.double()

    @torch.no_grad()
    def loss(mixture, document):
        return -document @ generator(torch.tensor(mixture[None])).log().numpy()[0]

    gaps = [
        loss(mixture, document)
        - minimize(
            loss,
            np.full(4, 0.25),
            args=(document,),
            bounds=[(0, 1)] * 4,
            constraints={"type": "eq", "fun": lambda mixture: mixture.sum() - 1},
        ).fun
        for mixture, document in zip(mixtures, documents, strict=True)
    ]
    assert np.mean(gaps) < 0.01


@pytest.mark.slow
def test_classifier(planted):
    X, y = planted.data, np.array(["a", "b", "c", "d"])[planted.target]
    model = ToMCATClassifier(4, random_state=0)
    mixtures = model.fit_transform(X[:300], y[:300])
    np.testing.assert_array_equal(mixtures, model.transform(X[:300]))
    assert match_topics(model.top_words(), planted.topics)[1].min() >= 0.9
    assert model.score(X[300:], y[300:]) > 0.85
