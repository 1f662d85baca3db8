import pytest

from tests.helpers import MODELS, STRATEGIES, VARIANTS, variant_id


def _maker(model, strategy):
    def make(n_components=4, **params):
        quick = {"max_iter": 2, "device": "cpu", "random_state": 0}
        if not hasattr(model, "topic_dropout"):
            params.pop("topic_dropout", None)
        return model(n_components, **{"negative_sampling": strategy, **quick, **params})

    return make


@pytest.fixture(params=MODELS, ids=lambda model: model.__name__)
def make(request):
    """Build each estimator with its own strategy, where strategies play no part."""
    return _maker(request.param, True)


@pytest.fixture(params=VARIANTS, ids=variant_id)
def make_variant(request):
    """Build each estimator, without negatives and with each of its strategies."""
    return _maker(*request.param)


@pytest.fixture(params=STRATEGIES, ids=variant_id)
def make_with_negatives(request):
    return _maker(*request.param)
