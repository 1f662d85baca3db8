"""A topic model for long documents, fitted on their passages."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    MetaEstimatorMixin,
    TransformerMixin,
    clone,
)
from sklearn.utils import Tags, _safe_indexing, check_consistent_length
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from sktopic._data.cut import Cut
from sktopic._data.reading import Reading
from sktopic._text.tables import as_pandas
from sktopic._text.vectorizer import TopicVectorizer
from sktopic._utils.atomic import atomic_fit
from sktopic._utils.constraints import COUNT, HasMethods
from sktopic.metrics import npmi_scorer
from sktopic.metrics._ranked_words import ranked_words
from sktopic.metrics._topic_step import TopicStep


@dataclass(eq=False, repr=False)
class Passages(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, MetaEstimatorMixin, BaseEstimator
):
    """Fit a topic model on the passages of long documents.

    A speech or a report touches many themes, so a model of whole ones finds their
    authors and periods. Passages are cut at the ends of paragraphs or sentences, and
    between words where there are none. Tables and plots take it like the model inside:
    their rows are the whole documents, and their names and examples come from passages.

    Parameters
    ----------
    estimator : estimator
        A topic model that takes text: one of ours, or a Pipeline that ends in one, in
        ``NMF`` or in ``LatentDirichletAllocation``. It is cloned.
    length : int, default=150
        About how many words a passage has: from half as many to half as many again.
        In scripts without spaces, two characters count as a word.

    Attributes
    ----------
    estimator_ : estimator
        The fitted clone.
    length_ : int
        The length in force.
    components_ : ndarray of shape (n_components, n_words)
        Those of the topic model.

    Examples
    --------
    >>> from sktopic import ContrastTM, Passages
    >>> from sktopic.datasets import make_topic_corpus
    >>> corpus = make_topic_corpus(300, 2, random_state=0)
    >>> texts = [". ".join(corpus.data[i : i + 30]) for i in range(0, 300, 30)]
    >>> model = Passages(ContrastTM(2, random_state=0), length=50).fit(texts)
    >>> model.transform(texts).shape
    (10, 2)
    >>> model.transform_passages(texts).columns.tolist()
    ['document', 'start', 'end', 'length', 'text', 'topic_0', 'topic_1']
    """

    estimator: Any
    length: int = 150

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "estimator": [HasMethods(["fit", "get_params"])],
        "length": COUNT,
    }

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn topics from the passages. If that fails, nothing changes.

        Parameters
        ----------
        X : documents or DataFrame
            Strings, lists of tokens, or a table with the model's ``text_column``. Each
            passage gets its document's other columns.
        y : array-like of shape (n_documents,), default=None
            Labels, for a model that takes them. Each passage gets its document's.

        Returns
        -------
        self : Passages
            The fitted estimator.
        """
        with atomic_fit(self) as draft:
            draft.estimator_, draft.length_ = clone(self.estimator), int(self.length)
            draft.estimator_.fit(*draft._labelled(X, y))
            TopicStep.find(draft.estimator_)  # Refuses any other estimator.
        return self

    @available_if(lambda self: hasattr(self.estimator, "partial_fit"))
    def partial_fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        """Learn from the passages of a chunk of documents.

        Parameters
        ----------
        X : documents or DataFrame
            As for :meth:`fit`.
        y : array-like of shape (n_documents,), default=None
            As for :meth:`fit`.
        **params
            Passed on as they are, such as ``classes``.

        Returns
        -------
        self : Passages
            The updated estimator.
        """
        with atomic_fit(self, reset=False) as draft:
            if not hasattr(draft, "estimator_"):
                draft.estimator_, draft.length_ = clone(self.estimator), self.length
            draft.estimator_.partial_fit(*draft._labelled(X, y), **params)
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Return the mean of each document's passages, weighted by their lengths.

        Parameters
        ----------
        X : documents or DataFrame
            As for :meth:`fit`.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            Rows sum to 1. Passages without a known word do not count, and a document
            without any gets equal shares.
        """
        cut = self._cut(X)
        return cut.means(self._shares(cut))

    def transform_passages(self, X: Any) -> pd.DataFrame:
        """Return each passage with its shares.

        Parameters
        ----------
        X : documents or DataFrame
            As for :meth:`fit`.

        Returns
        -------
        table : DataFrame
            One row for each passage, and at least one for each document. ``document``
            is the label in the index of ``X``, or the position. The ``text`` is
            ``document[start:end]``, and has ``length`` words. ``topic_0``,
            ``topic_1``, ... hold the shares.
        """
        cut = self._cut(X)
        return cut.table.join(pd.DataFrame(self._shares(cut)).add_prefix("topic_"))

    def top_words(self, n: int = 10, feature_names: Any = None) -> list[list[str]]:
        """Return each topic's first words in the order of ``components_``.

        Parameters
        ----------
        n : int, default=10
            Number of words per topic.
        feature_names : array-like of shape (n_words,), default=None
            The word of each column, if the vectorizer cannot tell.

        Returns
        -------
        topics : list of lists of str
            The words, heaviest first.
        """
        return ranked_words(self, self.components_, n, feature_names)

    def score(self, X: Any, y: Any = None) -> float:
        """Return the mean NPMI of the topics' top 10 words, as ``npmi_scorer`` does.

        Parameters
        ----------
        X : documents or DataFrame
            The reference. It is not cut, so that all lengths are scored alike.
        y : None
            Ignored.

        Returns
        -------
        score : float
            From -1 to 1. Higher is more coherent.
        """
        return npmi_scorer(self, X)

    @property
    def components_(self) -> NDArray[np.float64]:
        """The topic model's word weights."""
        return TopicStep.find(self).model.components_

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _fit_reading(self, X: Any) -> Reading:
        """Fit one of our models, and return what it has made of the passages."""
        with atomic_fit(self) as draft:
            draft.estimator_, draft.length_ = clone(self.estimator), int(self.length)
            cut = draft._cut(X)
            return replace(draft.estimator_._fit_reading(cut.X), cut=cut)

    def _cut(self, X: Any) -> Cut:
        check_is_fitted(self)
        column, is_mail = _text_column(self.estimator_), _reads_mail(self.estimator_)
        return Cut.of(X, self.length_, column, is_mail=is_mail)

    def _labelled(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return the passages, and the label of each."""
        cut = self._cut(X)
        if y is None:
            return cut.X, None
        check_consistent_length(np.unique(cut.owners), y)
        return cut.X, _safe_indexing(as_pandas(y), cut.owners)

    def _shares(self, cut: Cut) -> NDArray[np.float64]:
        step = TopicStep.find(self.estimator_)
        shares = step.as_shares(step.mixtures(cut.X))
        shares[~shares.any(axis=1)] = 1 / shares.shape[1]
        return shares

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def _reads_mail(estimator: Any) -> bool:
    """Tell whether one of our models, fitted or not, leaves quoted mail out."""
    vectorizer = getattr(estimator, "vectorizer_", getattr(estimator, "vectorizer", ""))
    if not isinstance(vectorizer, TopicVectorizer):
        return vectorizer is None
    if not hasattr(vectorizer, "_analyzer_"):
        return vectorizer.min_passage_df is not None
    return bool((form := vectorizer._analyzer_.form) and form.template)


def _text_column(estimator: Any) -> Any:
    """Return the ``text_column`` of a model, also inside a Pipeline or a search."""
    params = {
        name.rpartition("__")[2]: value
        for name, value in estimator.get_params().items()
        if value is not None
    }
    if "embedding_columns" in params:
        raise ValueError(
            "embedding_columns describe whole documents, and not their passages. Pass "
            "an embedding_model in their place."
        )
    return params.get("text_column")
