"""Topic metrics in the form that ``scoring=`` takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import pandas as pd
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from sktopic._text.documents import as_documents
from sktopic._utils.constraints import Interval, StrOptions, validate_params
from sktopic.metrics._coherence import COHERENCES, WINDOW
from sktopic.metrics._diversity import DIVERSITIES
from sktopic.metrics._reference import (
    coherence_in,
    read_reference,
    warn_if_words_are_missing,
)
from sktopic.metrics._topic_step import TopicStep
from sktopic.metrics._topics import top_columns


@dataclass(frozen=True, eq=False, repr=False)
class _TopicScorer:
    """Score a fitted topic model: ``scorer(estimator, X)``. Higher is better.

    See :func:`make_topic_scorer`.
    """

    metric: str
    reference: Any
    top_n: int
    window: int | str

    def __call__(self, estimator: Any, X: Any = None, y: Any = None) -> float:
        step = TopicStep.find(estimator)
        topics = top_columns(step.model.components_, self.top_n)
        if self.metric in DIVERSITIES:
            return float(DIVERSITIES[self.metric](topics).mean())
        reference = X if self.reference is None else self.reference
        if reference is None:
            raise ValueError(
                f"{self.metric} needs documents: call scorer(estimator, X)."
            )
        encoded = read_reference(step, reference)
        is_fold = self.reference is None
        warn_if_words_are_missing(step, encoded, topics, is_fold=is_fold)
        return float(coherence_in(encoded, topics, self.metric, self.window).mean())

    def __repr__(self) -> str:
        reference = "" if self.reference is None else "reference=..., "
        return (
            f"make_topic_scorer({self.metric!r}, {reference}top_n={self.top_n}, "
            f"window={self.window!r})"
        )


@dataclass(frozen=True, eq=False, repr=False)
class _LabelScorer:
    """Compare documents' top topics with their labels: ``scorer(estimator, X, y)``."""

    name: str
    compare: Callable[..., float]

    def __call__(self, estimator: Any, X: Any, y: Any = None) -> float:
        if y is None:
            raise ValueError(
                f"{self.name} needs the documents' labels: call scorer(estimator, X, "
                "y), or pass y to the search's fit."
            )
        topics = TopicStep.find(estimator).mixtures(X).argmax(axis=1)
        return float(self.compare(y, topics))

    def __repr__(self) -> str:
        return self.name


@validate_params(
    {
        "metric": [StrOptions({*COHERENCES, *DIVERSITIES})],
        "top_n": [Interval(Integral, 2, None, closed="left")],
        "window": WINDOW,
    },
    prefer_skip_nested_validation=True,
)
def make_topic_scorer(
    metric: str, *, reference: Any = None, top_n: int = 10, window: int | str = "auto"
) -> Callable[..., float]:
    """Make a scorer of topics for ``GridSearchCV`` and ``cross_validate``.

    The scorer finds the topic model (one of ours, ``NMF`` or
    ``LatentDirichletAllocation``) in any Pipeline, and takes the words and the
    tokenisation from the vectorizer before it. Tokens outside the vocabulary are
    dropped before windows are cut.

    Parameters
    ----------
    metric : {"npmi", "c_v", "quality", "irbo", "diversity"}
        What to measure. The last two need no reference and no window.
    reference : documents or matrix, default=None
        Where to count co-occurrences, in the form that the estimator takes as ``X``.
        It is tokenised once in each process. None uses the held-out fold, which gives
        lower scores than the whole corpus, above all on short texts.
    top_n : int, default=10
        How many words of each topic count.
    window : int, "auto" or "document", default="auto"
        Width of the sliding window. "auto" is 110 for C_V and otherwise 10. A matrix,
        or a vocabulary with n-grams, is always counted by document.

    Returns
    -------
    scorer : callable
        Called as ``scorer(estimator, X)``, it returns a finite float; higher is better.

    Examples
    --------
    >>> from sklearn.decomposition import NMF
    >>> from sklearn.feature_extraction.text import TfidfVectorizer
    >>> from sklearn.pipeline import make_pipeline
    >>> from sktopic.metrics import make_topic_scorer
    >>> texts = ["cat dog", "dog cat", "car bus", "bus car", "car car bus"]
    >>> pipeline = make_pipeline(TfidfVectorizer(), NMF(2, random_state=0))
    >>> pipeline = pipeline.fit(texts)
    >>> scorer = make_topic_scorer("npmi", reference=texts, top_n=2)
    >>> round(scorer(pipeline, texts), 2)
    1.0
    """
    if isinstance(reference, Iterator):
        reference = list(reference)
    if isinstance(reference, str | list | pd.Series) and any(
        isinstance(d, str) for d in reference
    ):
        # Fail now: a search would turn the error into a warning and a score of NaN.
        as_documents(reference, "reference")
    return _TopicScorer(metric, reference, top_n, window)


npmi_scorer = make_topic_scorer("npmi")
c_v_scorer = make_topic_scorer("c_v")
quality_scorer = make_topic_scorer("quality")
irbo_scorer = make_topic_scorer("irbo")
diversity_scorer = make_topic_scorer("diversity")
nmi_scorer = _LabelScorer("nmi_scorer", normalized_mutual_info_score)
ari_scorer = _LabelScorer("ari_scorer", adjusted_rand_score)
