"""Let a fitted vectorizer count the words of further documents too."""

import copy
import warnings
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer

from sktopic._text.documents import Documents
from sktopic._text.unknown import is_ignored
from sktopic._text.vectorize import fit_vectorizer, set_vocabulary
from sktopic._text.vectorizer import TopicVectorizer


def with_new_words(vectorizer: Any, documents: Documents, n_earlier: int) -> Any:
    """Return a vectorizer with further columns, after a fit on ``n_earlier`` others.

    One with a fixed vocabulary, or of a class that we do not know, comes back as it is.
    """
    is_ours = isinstance(vectorizer, TopicVectorizer)
    is_open = isinstance(vectorizer, CountVectorizer) and vectorizer.vocabulary is None
    if not (is_ours or is_open):
        return vectorizer
    other, counts = clone(vectorizer), None
    if is_ours:
        # Every document may be on the new theme, and hold its words.
        other.set_params(max_df=1.0, phrases=False)
        if other.min_df == "auto":
            # A new theme can be small, however many documents there are.
            other.min_df = 2 if len(documents) < 500 else 3
    # Too few documents leave no word, which is no error here.
    with suppress(ValueError), warnings.catch_warnings(action="ignore"):
        other, (counts, _) = fit_vectorizer(other, documents)
    if counts is None:
        return vectorizer
    found = other.get_feature_names_out().tolist()
    if is_ours and vectorizer._analyzer_.lemmas:
        # Other documents can show one of our lemmas by another of its forms.
        shown = vectorizer._analyzer_.lemmas.forms
        found = [word for word in found if shown.get(word, word) == word]
    new = [
        word
        for word in found
        if word not in vectorizer.vocabulary_ and not is_ignored(vectorizer, word)
    ]
    words = [*vectorizer.get_feature_names_out(), *new]
    if is_open:
        idf, grown = getattr(vectorizer, "idf_", None), clone(vectorizer)
        if idf is not None:
            own = counts[:, [other.vocabulary_[word] for word in new]]
            idf = np.append(idf, late_idf(own, n_earlier))
        set_vocabulary(grown, words, idf)
        return grown
    grown, analyzer = copy.copy(vectorizer), vectorizer._analyzer_
    grown.vocabulary_ = {word: column for column, word in enumerate(words)}
    # New boilerplate would otherwise make a topic.
    passages = np.union1d(analyzer.passages, other._analyzer_.passages)
    whole_words, lemmas = analyzer.whole_words.union(new), analyzer.lemmas
    if lemmas and other._analyzer_.lemmas:
        forms = other._analyzer_.lemmas.of_words(set(new)).forms
        lemmas = replace(lemmas, forms=forms | lemmas.forms)
    form = analyzer.form and analyzer.form | other._analyzer_.form
    grown._analyzer_ = replace(
        analyzer, passages=passages, whole_words=whole_words, lemmas=lemmas, form=form
    )
    grown._rates_ = np.pad(vectorizer._rates_, (0, len(new)))
    return grown


def late_idf(counts: Any, n_earlier: int) -> NDArray[np.float64]:
    """Return the idf of words that none of ``n_earlier`` other documents held."""
    holding = np.ravel((counts > 0).sum(axis=0))
    return 1 + np.log((1 + n_earlier + counts.shape[0]) / (1 + holding))
