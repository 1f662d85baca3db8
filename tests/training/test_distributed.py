"""Real processes, which talk over the loopback interface."""

import pickle
import socket
from unittest.mock import Mock

import joblib
import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

import sktopic
from sktopic import GSM, fit_distributed
from sktopic._training.ranks import Ranks
from sktopic.metrics import make_topic_scorer
from tests.helpers import ROOT, match_topics, nmi, run_python, same_weights
from tests.training import two_ranks
from tests.training.two_ranks import CORPUS

pytestmark = pytest.mark.xdist_group("distributed")
FAILURES = {"missing", "empty", "columns"}


@pytest.fixture(scope="module")
def ranks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranks")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    run_python(
        *("-m", "torch.distributed.run", "--nproc-per-node=2"),
        *("--master-addr=127.0.0.1", f"--master-port={port}"),
        *(two_ranks.__file__, folder),
        PYTHONPATH=str(ROOT),
        GLOO_SOCKET_IFNAME=socket.if_indextoname(1),
    )
    return [pickle.loads((folder / f"{rank}.pkl").read_bytes()) for rank in (0, 1)]


@pytest.mark.slow
def test_ranks_end_with_one_model_that_has_the_topics(ranks):
    for case in ranks[0].keys() - FAILURES:
        first, second = (results[case] for results in ranks)
        assert same_weights(first, second), case
        assert np.array_equal(first.components_, second.components_), case
        assert first.loss_curve_ == second.loss_curve_, case
        found = first.top_words(10, None if first.vectorizer_ else CORPUS.vocabulary)
        assert match_topics(found, CORPUS.topics)[1].min() >= 0.9, case


@pytest.mark.slow
@pytest.mark.parametrize("case", ["GSM", "random start"])
def test_quality_matches_one_process(ranks, case):
    shared = ranks[0][case]
    alone = clone(shared).fit(CORPUS.data)
    assert shared.loss_curve_[-1] == pytest.approx(alone.loss_curve_[-1], rel=0.01)
    assert shared.score(CORPUS.data) > alone.score(CORPUS.data) - 0.01


@pytest.mark.slow
def test_contrast_groups_documents_as_one_process_does(ranks):
    # Each rank has half the negatives, so the losses cannot be compared.
    shared = ranks[0]["ContrastTM"]
    alone = clone(shared).fit(CORPUS.data)
    scores = [nmi(model, CORPUS.data, CORPUS.target) for model in (shared, alone)]
    assert scores[0] > scores[1] - 0.02 > 0.7
    assert shared.score(CORPUS.data) > alone.score(CORPUS.data) - 0.01


@pytest.mark.slow
def test_seeds_hold_on_every_rank(ranks):
    for results in ranks:
        is_first = results["seeded"].transform(CORPUS.data).argmax(axis=1) == 0
        assert np.mean(is_first == (CORPUS.target == 3)) > 0.95


@pytest.mark.slow
def test_the_set_up_covers_all_ranks(ranks):
    names = ranks[0]["SCHOLAR"].topic_covariate_names_
    assert names == ["source=0", "source=1"]
    assert ranks[1]["sampled matrix"].net_.history[-1, "batches_done"] == 3 * 10
    assert ranks[1]["SCHOLARClassifier"].score(CORPUS.data, CORPUS.target) > 0.9


@pytest.mark.slow
def test_callbacks_see_the_module_itself(ranks):
    assert ranks[0]["frozen"].net_.history[-1, "n_scored"] == 600
    decoder = ranks[0]["frozen"].net_.module_.decoder
    assert decoder.hidden.weight.requires_grad
    assert not decoder.output.weight.requires_grad


@pytest.mark.slow
def test_the_model_is_an_ordinary_one(ranks, tmp_path):
    sktopic.save(ranks[1]["GSM"], tmp_path / "model")
    model = sktopic.load(tmp_path / "model")
    assert model.net_.optimizer_.state_dict()["state"]
    assert model.partial_fit(CORPUS.data).n_iter_ == 11


@pytest.mark.slow
def test_bad_input_on_one_rank_raises_on_all(ranks):
    for results in ranks:
        assert "position 300 of X is missing" in results["missing"]
        assert "Every document is empty" in results["empty"]
        assert "different numbers of columns" in results["columns"]
    assert ranks[0]["missing"].startswith("Rank 1 failed")


@pytest.mark.parametrize("name", ["BAT", "ATM", "ToMCAT", "TopicVec", "NTM"])
def test_models_that_cannot_be_distributed(name):
    with pytest.raises(TypeError, match=f"{name} cannot be trained on several ranks"):
        fit_distributed(getattr(sktopic, name)(), CORPUS.data)


@pytest.mark.parametrize("params", [{"early_stopping": True}, {"checkpoint_dir": "a"}])
def test_parameters_that_cannot_be_honoured(params):
    with pytest.raises(ValueError, match="no early stopping and no checkpoints"):
        fit_distributed(GSM(**params), CORPUS.data)


@pytest.mark.slow
def test_a_search_on_a_dask_cluster():
    import dask
    from dask.distributed import Client, LocalCluster

    def search():
        return GridSearchCV(
            GSM(max_iter=3, device="cpu", random_state=0),
            {"n_components": [2, 4]},
            scoring=make_topic_scorer("quality", reference=CORPUS.data),
            cv=2,
            n_jobs=-1,
            error_score="raise",
        ).fit(CORPUS.data)

    # A worker that imports torch, or that the machine starves, must not count as lost.
    patient = {
        "distributed.comm.timeouts.connect": "300s",
        "distributed.comm.timeouts.tcp": "300s",
        "distributed.scheduler.worker-ttl": None,
        "distributed.scheduler.work-stealing": False,
        "distributed.scheduler.active-memory-manager.start": False,
    }
    local = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": None}
    with (
        dask.config.set(patient),
        LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster,
        Client(cluster) as client,
    ):
        client.run(lambda: sktopic.GSM.__name__)
        with joblib.parallel_config(backend="dask"):
            spread = search()
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    with joblib.parallel_config(backend="sequential"):
        serial = search()
    assert sum(executed.values()) > 0
    np.testing.assert_allclose(
        spread.cv_results_["mean_test_score"], serial.cv_results_["mean_test_score"]
    )


@pytest.mark.parametrize(
    ("asked", "own", "expected"),
    [
        ("cuda", "cuda:1", "cuda:1"),
        ("cuda:1", "cuda:1", "cuda:1"),
        ("cuda:0", "cuda", "cuda"),
    ],
)
def test_a_rank_takes_its_own_gpu_and_refuses_another(asked, own, expected):
    rank = Mock(accelerator=Mock(device=torch.device(own)))
    assert Ranks.place(rank, asked) == expected
    with pytest.raises(ValueError, match=r"'cuda:2' is not this rank's.*device='cuda'"):
        Ranks.place(rank, "cuda:2")
