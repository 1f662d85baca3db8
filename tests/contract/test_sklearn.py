import dataclasses
import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone, is_classifier
from sklearn.utils import estimator_checks

import sktopic
from tests.helpers import MODELS, PUBLIC_MODELS, STRATEGIES, same_weights


def checked(model):
    """The checks pass labels, so a classifier needs no stand-in."""
    return getattr(sktopic, model.__name__) if hasattr(model, "predict") else model


ESTIMATORS = [
    checked(model)(3, negative_sampling=strategy, max_iter=1, device="cpu")
    # A strategy only adds to what the model does without one.
    for model, strategy in [(sktopic.ProdLDA, False), *STRATEGIES]
]


# No check is expected to fail. Some set n_components=1, where negatives are skipped.
@pytest.mark.filterwarnings("ignore:Negative sampling is skipped")
@estimator_checks.parametrize_with_checks(ESTIMATORS)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_param_validation,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
    ],
)
@pytest.mark.parametrize("model", MODELS)
def test_checks_that_sklearn_keeps_for_its_own_estimators(model, check):
    check(model.__name__, checked(model)(3, max_iter=1, device="cpu"))


@pytest.mark.parametrize("model", PUBLIC_MODELS)
def test_signature(model):
    first, *others = inspect.signature(model).parameters.values()
    assert (first.name, first.kind) == ("n_components", first.POSITIONAL_OR_KEYWORD)
    assert {parameter.kind for parameter in others} == {first.KEYWORD_ONLY}
    # A default overridden outside a dataclass would be silently ignored.
    for field in dataclasses.fields(model):
        assert getattr(model(), field.name) == getattr(model, field.name)


@pytest.mark.parametrize("model", MODELS)
def test_published_is_only_parameters(model, planted):
    published = model.published(4, max_iter=2, device="cpu", random_state=0)
    assert type(published) is model
    assert published.max_iter == 2
    plain = model(**published.get_params())
    assert same_weights(published.fit(planted.counts), plain.fit(planted.counts))


@pytest.mark.parametrize("model", MODELS)
def test_negative_sampling_changes_no_other_published_setting(model):
    on = model.published(negative_sampling=True).get_params()
    off = model.published(negative_sampling=False).get_params()
    assert {name for name in on if on[name] != off[name]} == {"negative_sampling"}


def test_pickled_model_transforms_and_trains_on_alike(make, planted):
    model = make().fit(planted.data)
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(
        copy.transform(planted.data), model.transform(planted.data)
    )
    assert copy.top_words() == model.top_words()
    assert same_weights(copy.partial_fit(planted.data), model.partial_fit(planted.data))


def test_fitted_model_does_not_grow_with_the_corpus(make, planted):
    def size(texts):
        model = make().fit(texts)
        vars(model).pop("document_vectors_", None)
        return len(pickle.dumps(model))

    assert size(planted.data * 10) < size(planted.data) + 500


def test_y_is_ignored(make, planted):
    model = make()
    if is_classifier(model):
        pytest.skip("A classifier learns from y.")
    assert same_weights(
        clone(model).fit(planted.counts, planted.target), model.fit(planted.counts)
    )


def test_pandas_output_keeps_the_index(make, planted):
    texts = pd.Series(planted.data, index=range(1000, 1400))
    with sklearn.config_context(
        transform_output="pandas", enable_metadata_routing=True
    ):
        model = make()
        table = model.fit_transform(texts)
    assert table.index.equals(texts.index)
    assert list(table.columns) == list(model.get_feature_names_out())


@pytest.mark.parametrize(
    ("name", "own", "others"),
    [
        *(
            (name, "decoder", {"encoder"})
            for name in ["ProdLDA", "NeuralLDA", "ETM", "SCHOLAR", "GSM", "CombinedTM"]
        ),
        ("ZeroShotTM", "decoder", set()),
        ("BAT", "decoder", set()),
        ("ToMCAT", "decoder", set()),
        ("ATM", "corrupted", set()),
        ("CLNTM", "encoder", {"decoder"}),
        ("NQTM", "words", {"decoder"}),
        ("TopicVec", "documents", set()),
        ("NTM", "documents", set()),
    ],
)
def test_strategies_of_each_model(name, own, others):
    model = getattr(sktopic, name)
    assert (model._strategies[0], set(model._strategies[1:])) == (own, others)
    assert model().negative_sampling is (name in ("CLNTM", "NQTM", "TopicVec", "NTM"))
    assert hasattr(model(), "hardness") == ("encoder" in model._strategies)
