"""Models whose topics and shares are known, for the tests of tables and plots."""

import numpy as np
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline


def model_of(components, vocabulary):
    """Return a fitted Pipeline that has these topics and splits text at spaces."""
    model = NMF(len(components), solver="mu", beta_loss="kullback-leibler", tol=0)
    model.components_ = np.asarray(components, dtype=float)
    model.n_components_ = model._n_components = len(components)
    model.n_features_in_ = len(vocabulary)
    vectorizer = CountVectorizer(vocabulary=vocabulary, analyzer=str.split).fit([""])
    return make_pipeline(vectorizer, model)


def true_model(corpus):
    return model_of(corpus.components, corpus.vocabulary)


def nmf_pipeline(n_components=4, **params):
    return make_pipeline(TfidfVectorizer(), NMF(n_components, tol=1e-3, **params))
