"""Find the topics, and the fits, that would mislead a reader."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic._data.lengths import advise_passages
from sktopic._topics.noise import FEWEST_TEXTS, Verdict, judge
from sktopic._utils.advice import Advice
from sktopic._utils.doubts import doubt
from sktopic.inspection._analysis.analysis import UNASSIGNED, Analysis
from sktopic.inspection._analysis.topics import Floats, Topics, shorten
from sktopic.inspection._naming.words import LEAST_LEAD, Flags, Match
from sktopic.metrics._overlap import shared_words
from sktopic.metrics._topics import TopicArray

_HANDFUL = 5
#: Of the documents that a topic would lead if all topics led equally many.
_UNUSED_BELOW = 0.02
# Parts of one planted theme reach 0.6 to 1, and related newsgroups at most 0.5.
_SAME_DOCUMENTS = 0.6
# Sibling fine themes share most top words, and differ in one or two.
_SAME_FINE_DOCUMENTS = 0.9
#: By how many points the words of a name must be commoner in a fine theme to mark it.
_CLEAR_GAP = 0.4
_LEAST_F1, _LEAST_STABILITY = 1 / 3, 0.5
_MANY_STOCK_ANSWERS = 0.1
_ONE_THEME = 0.95


def find_originals(
    analysis: Analysis, columns: TopicArray, prevalence: Floats
) -> NDArray[np.intp]:
    """Return the position of the more prevalent topic that each repeats, or -1."""
    rank = np.argsort(np.argsort(-prevalence, kind="stable"))
    is_larger = rank < rank[:, None]
    likeness = _likeness(analysis) * is_larger
    if analysis.topics.are_fine:
        is_same = likeness.max(axis=1) >= _SAME_FINE_DOCUMENTS
        return np.where(is_same, likeness.argmax(axis=1), -1)
    shared = shared_words(columns, columns) * is_larger
    return np.select(
        [
            2 * shared.max(axis=1) >= columns.shape[1],
            likeness.max(axis=1) >= _SAME_DOCUMENTS,
        ],
        [shared.argmax(axis=1), likeness.argmax(axis=1)],
        -1,
    )


def are_unused(analysis: Analysis) -> Flags:
    """Mark the topics that lead hardly any document."""
    even_share = analysis.is_counted.sum() / len(analysis.topics.is_visible)
    return analysis.count(analysis.top) < _UNUSED_BELOW * even_share


def are_unstable(topics: Topics) -> Flags:
    """Mark the topics that did not recur in a second grouping, if there was one."""
    return topics.average(topics.step.model.stability_) < _LEAST_STABILITY


def is_narrow(top_word_counts: Any) -> bool:
    """Tell whether a handful of documents holds most pairs of a topic's words."""
    n_present = np.diff(top_word_counts.indptr)
    n_pairs = np.sort(n_present * (n_present - 1) // 2)
    return bool(2 * n_pairs[-_HANDFUL:].sum() >= n_pairs.sum())


def is_clear(name: Match) -> bool:
    """Tell whether a name describes a fine theme, though its siblings use its words.

    Such a theme is not vague for its low F1, nor narrow for having few documents.
    """
    return bool(name.coverage - name.elsewhere >= _CLEAR_GAP)


def is_vague(name: Match) -> bool:
    """Tell whether a topic's name fails to single out its documents."""
    return bool(name.f1 < _LEAST_F1 or name.coverage < LEAST_LEAD * name.elsewhere)


def check_themes(analysis: Analysis) -> bool:
    """Warn if the documents are noise, or too long. Return whether they have themes."""
    model = analysis.topics.step.model
    if not hasattr(model, "net_"):  # Our own models advise this at ``fit``.
        advise_passages(analysis.matrix)
    has_encoder = bool(getattr(model, "embedding_size_", 0))
    rows = analysis.is_filled if has_encoder else analysis.n_words > 0
    # The documents of one theme need have no themes among themselves.
    if (
        np.bincount(analysis.own_top[rows], minlength=1).max()
        >= _ONE_THEME * rows.sum()
    ):
        return True
    verdict = judge(analysis.matrix[rows], seed=0, has_encoder=has_encoder)
    # A few documents cast no doubt on topics that come from many.
    if verdict is Verdict.NOISE or _is_whole_corpus(analysis):
        verdict.tell()
    return verdict is not Verdict.NOISE


def warn_of_few_texts(analysis: Analysis) -> None:
    """Warn if the model has seen too few different texts to find themes."""
    rows = np.flatnonzero(analysis.is_filled)
    n_texts = len({analysis.texts[row] for row in rows} if analysis.texts else rows)
    if n_texts < FEWEST_TEXTS and _is_whole_corpus(analysis):
        doubt(
            f"Topics from only {n_texts} different texts are mostly chance.",
            stacklevel=4,
        )


def _is_whole_corpus(analysis: Analysis) -> bool:
    plan = getattr(analysis.topics.step.model, "_plan_", None)
    return plan is not None and plan.n_documents <= len(analysis)


def warn_of_stock_answers(analysis: Analysis) -> None:
    """Warn if so many documents say nothing that their shares would swell a topic."""
    rows = np.flatnonzero(analysis.is_stock)
    if len(rows) >= _MANY_STOCK_ANSWERS * len(analysis):
        texts = analysis.written
        example = f", such as {shorten(texts[rows[0]], 40)!r}" if texts else ""
        remedy = (
            "Count only the rows that {} marks as assigned, and for cleaner topics "
            "fit again on those."
        )
        doubt(
            Advice(
                f"{len(rows)} of the {len(analysis)} documents are stock answers"
                f"{example}. They have shares and a top topic, and may be among its "
                "words, but do not belong to it.",
                python=remedy.format("document_table"),
                command=remedy.format("documents.csv"),
            ),
            stacklevel=4,
            shared=f"{len(rows)} of the {len(analysis)} documents are stock answers. "
            "They are not counted, but their words may be among a topic's.",
        )


def _likeness(analysis: Analysis) -> Floats:
    """Return the cosines between the topics' mean documents, less the corpus's mean."""
    rows = np.flatnonzero(analysis.top != UNASSIGNED)
    if not len(rows):
        return np.zeros((len(analysis.topics),) * 2)
    weights, sizes = analysis.tf_idf(rows), analysis.count(analysis.top)
    members = sparse.eye_array(len(sizes), format="csr")[analysis.top[rows]]
    sums = members.T @ weights
    products = (sums @ sums.T).toarray()
    # A document's product with itself would make a small topic seem unlike any other.
    selves = np.diag(members.T @ np.ravel(weights.power(2).sum(axis=1)))
    n_pairs = np.outer(sizes, sizes) - np.diag(sizes)
    means = (products - selves) / np.maximum(n_pairs, 1)
    with_all = products.sum(axis=1) / np.maximum(sizes, 1) / len(rows)
    centred = means - with_all - with_all[:, None] + products.sum() / len(rows) ** 2
    # The plain cosine holds back topics that share only their distance from a third.
    cosines = np.minimum(_as_cosines(centred), _as_cosines(means))
    return cosines * (n_pairs.diagonal() > 0) * (n_pairs.diagonal() > 0)[:, None]


def _as_cosines(products: Floats) -> Floats:
    squares = products.diagonal()
    lengths = np.sqrt(np.where(squares > 1e-12, squares, np.inf))
    return products / np.outer(lengths, lengths)
