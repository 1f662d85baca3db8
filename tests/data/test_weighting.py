import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from sktopic import ProdLDA
from sktopic._data.validation import as_matrix
from sktopic._data.weighting import Weighting
from sktopic.datasets import make_topic_corpus


def test_counts_and_tfidf_give_the_same_target(planted):
    counts = planted.counts.toarray()
    idf = np.log((1 + len(counts)) / (1 + (counts > 0).sum(axis=0))) + 1
    expected = counts * idf / (counts @ idf)[:, None] * (counts > 0).sum(axis=1).mean()
    for X, name in [
        (counts, "tfidf"),
        (TfidfTransformer().fit_transform(counts), "scaled"),
    ]:
        matrix = as_matrix(X)
        for choice in ("auto", "tfidf"):
            weighting = Weighting.learn(matrix, choice)
            assert weighting.name == name
            np.testing.assert_allclose(weighting(matrix).toarray(), expected)


@pytest.mark.parametrize(
    ("choice", "name"), [("auto", None), ("tfidf", "tfidf"), (None, None)]
)
def test_auto_leaves_short_counts_alone(choice, name):
    matrix = as_matrix(make_topic_corpus(50, document_length=5, random_state=0).counts)
    weighting = Weighting.learn(matrix, choice)
    assert weighting.name == name
    assert ((weighting(matrix) != matrix).nnz == 0) == (name is None)


def test_weighting_is_decided_at_fit(planted):
    model = ProdLDA(4, max_iter=2, random_state=0)
    model.fit(TfidfTransformer().fit_transform(planted.counts))
    # Rows that happen to be whole numbers must not get idf now.
    np.testing.assert_allclose(
        model.transform(planted.counts), model.transform(planted.counts * 0.37)
    )
