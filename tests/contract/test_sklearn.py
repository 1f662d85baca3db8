import dataclasses
import inspect
import pickle
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.utils import estimator_checks

import sktopic
from sktopic import NTM, ContrastTMClassifier, SCHOLARClassifier, ToMCATClassifier
from sktopic._data.validation import as_matrix
from sktopic._utils.tables import merged_table
from tests.helpers import (
    FAMILIES,
    MODELS,
    fit,
    makes,
    needs_embeddings,
    same_weights,
    with_embeddings,
)


class PassesEmbeddings:
    """scikit-learn's checks give a matrix alone, so this adds the argument it needs."""

    def fit(self, X, y=None):
        return super().fit(X, y, embeddings_of(X))

    def fit_transform(self, X, y=None):
        return super().fit_transform(X, y, embeddings_of(X))

    def partial_fit(self, X, y=None):
        return super().partial_fit(X, y, embeddings_of(X))

    def transform(self, X):
        return super().transform(X, embeddings_of(X))


def embeddings_of(X):
    with suppress(ValueError, TypeError):  # The model must find bad input itself.
        return as_matrix(X).toarray()


class CombinedTM(PassesEmbeddings, sktopic.CombinedTM):
    pass


class ZeroShotTM(PassesEmbeddings, sktopic.ZeroShotTM):
    pass


def checked(model):
    return globals()[model.__name__] if needs_embeddings(model) else model


# Each family, and each kind of further input.
ESTIMATORS = [
    model(3, negative_sampling=True, max_iter=1)
    for model in (
        *FAMILIES,
        NTM,
        CombinedTM,
        ZeroShotTM,
        SCHOLARClassifier,
        ToMCATClassifier,
    )
]


# No check is expected to fail. Some set n_components=1, where negatives are skipped.
@pytest.mark.filterwarnings("ignore:Negative sampling is skipped")
@estimator_checks.parametrize_with_checks(ESTIMATORS)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Negative sampling is skipped")
@estimator_checks.parametrize_with_checks([ContrastTMClassifier(max_iter=1)])
def test_estimator_checks_where_the_topics_are_the_classes(estimator, check):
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
@pytest.mark.slow
def test_checks_that_sklearn_keeps_for_its_own_estimators(model, check):
    check(model.__name__, checked(model)(3, max_iter=1, device="cpu"))


@pytest.mark.parametrize("model", MODELS)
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
    assert same_weights(fit(published, planted.counts), fit(plain, planted.counts))


@pytest.mark.parametrize("model", MODELS)
def test_negative_sampling_changes_no_other_published_setting(model):
    on = model.published(negative_sampling=True).get_params()
    off = model.published(negative_sampling=False).get_params()
    assert {name for name in on if on[name] != off[name]} == {"negative_sampling"}


@with_embeddings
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


@makes([model for model in MODELS if not hasattr(model, "predict")])
def test_y_is_ignored(make, planted):
    labelled = make().fit(planted.data, planted.target)
    assert same_weights(labelled, make().fit(planted.data))


@with_embeddings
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
        ("ContrastTM", "documents", set()),
    ],
)
def test_strategies_of_each_model(name, own, others):
    model = getattr(sktopic, name)
    first, *rest = model._strategies
    assert (first, set(rest)) == (own, others)
    on_by_default = ("CLNTM", "NQTM", "TopicVec", "NTM", "ContrastTM")
    assert model().negative_sampling is (name in on_by_default)
    assert hasattr(model(), "hardness") == ("encoder" in model._strategies)


@pytest.mark.parametrize("model", [m for m in MODELS if len(m.__bases__) > 1])
def test_the_order_of_bases_does_not_matter(model):
    def describe(bases):
        cls = dataclasses.dataclass(kw_only=True, eq=False)(type("Model", bases, {}))
        defaults = {field.name: field.default for field in dataclasses.fields(cls)}
        published = merged_table(cls, "_published")
        return defaults, published, cls._parameter_constraints, cls.fit, cls.score

    assert describe(model.__bases__) == describe(model.__bases__[::-1])
