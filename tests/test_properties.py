"""Properties that hold for any input. The examples are the same in every run."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import sktopic
from sktopic import GSM, ContrastTM, ProdLDA, TopicVectorizer
from sktopic.metrics import diversity_score, irbo_score, npmi_score
from tests.helpers import gensim

TINY = {"max_iter": 1, "hidden_layer_sizes": 4, "device": "cpu", "random_state": 0}
COUNTS = arrays(
    int, st.tuples(st.integers(1, 9), st.integers(1, 9)), elements=st.integers(0, 50)
).filter(np.any)
WORD = st.sampled_from("abcdefgh")
TOPICS = st.lists(st.lists(WORD, min_size=3, max_size=3, unique=True), min_size=2)
DOCUMENTS = st.lists(st.lists(WORD, min_size=1, max_size=15), min_size=1, max_size=8)
# Any code point but white space, with lone surrogates as from a badly decoded file.
ANY_WORD = st.text(st.characters(exclude_categories=["Z", "Cc"]), min_size=1)


@pytest.fixture(scope="module", params=["GSM", "broad", "auto"])
def fitted(request, lee):
    if request.param == "GSM":
        return GSM(3, **TINY).fit(lee[:50])
    leads = [" ".join(text.split()[:20]) for text in lee]
    return ContrastTM(request.param, max_iter=1, random_state=0).fit(leads)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The documents are no more alike")
@given(
    documents=st.lists(st.lists(WORD, max_size=6), min_size=1, max_size=30),
    n_topics=st.sampled_from(["auto", "broad", 3, 40]),
    data=st.data(),
)
def test_the_order_of_the_rows_changes_nothing(
    documents, n_topics, data, tmp_path_factory
):
    assume(any(documents))
    texts = [" ".join(f"word{letter}" for letter in words) for words in documents]
    model = ContrastTM(n_topics, max_iter=1, vector_size=4, random_state=0)
    expected = model.fit_transform(texts)
    np.testing.assert_allclose(expected.sum(axis=1), 1)
    model.fit(data.draw(st.permutations(texts)))
    sktopic.save(model, path := tmp_path_factory.getbasetemp() / "any.safetensors")
    np.testing.assert_allclose(sktopic.load(path).transform(texts), expected, atol=1e-6)


@given(COUNTS, st.sampled_from([sparse.coo_array, sparse.csc_matrix, pd.DataFrame]))
def test_the_container_of_a_matrix_does_not_matter(counts, container):
    expected = GSM(2, **TINY).fit_transform(counts)
    np.testing.assert_array_equal(
        GSM(2, **TINY).fit_transform(container(counts)), expected
    )
    np.testing.assert_allclose(expected.sum(axis=1), 1)
    assert (expected[~counts.any(axis=1)] == 0.5).all()


@given(texts=st.lists(st.text(), min_size=1, max_size=5), data=st.data())
def test_any_text_gets_a_mixture_of_its_own(fitted, lee, texts, data):
    texts = data.draw(st.permutations([*texts, lee[0], f"{texts[0]} {lee[1]}"]))
    mixtures = fitted.transform(texts)
    np.testing.assert_allclose(mixtures.sum(axis=1), 1)
    alone = [fitted.transform([text])[0] for text in texts]
    np.testing.assert_allclose(mixtures, alone, atol=1e-6)


@given(TOPICS, DOCUMENTS, st.integers(2, 12))
def test_npmi_is_gensims(topics, documents, window):
    documents = [*documents, *([word] for word in "abcdefgh")]
    expected = (
        gensim()
        .models.CoherenceModel(
            topics=topics,
            texts=documents,
            dictionary=gensim().corpora.Dictionary(documents),
            coherence="c_npmi",
            window_size=window,
            processes=1,
        )
        .get_coherence_per_topic()
    )
    ours = npmi_score(topics, documents, window=window, average=False)
    np.testing.assert_allclose(ours, expected, atol=1e-9)


@given(TOPICS, st.data())
def test_diversity_is_bounded_and_ignores_the_order_of_topics(topics, data):
    shuffled = data.draw(st.permutations(topics))
    apart = [[f"{word}{i}" for word in words] for i, words in enumerate(topics)]
    for score in (diversity_score, irbo_score):
        assert score(shuffled) == pytest.approx(score(topics))
        assert score(apart) == pytest.approx(1)
        assert score(topics[:1] * len(topics)) - 1e-9 <= score(topics) <= 1 + 1e-9


@given(
    documents=st.lists(st.lists(ANY_WORD, max_size=5), min_size=1, max_size=6),
    model=st.sampled_from([GSM, ProdLDA, sktopic.SCHOLAR, sktopic.BAT]),
    n_topics=st.integers(1, 4),
    weighting=st.sampled_from(["auto", "tfidf", None]),
)
def test_any_model_survives_a_file(
    documents, model, n_topics, weighting, tmp_path_factory
):
    assume(any(documents))
    path = tmp_path_factory.getbasetemp() / "any.safetensors"
    params = {"vectorizer": TopicVectorizer(), "weighting": weighting, **TINY}
    sktopic.save(fitted := model(n_topics, **params).fit(documents), path)
    loaded = sktopic.load(path)
    assert loaded.top_words() == fitted.top_words()
    np.testing.assert_array_equal(
        loaded.transform(documents), fitted.transform(documents)
    )
