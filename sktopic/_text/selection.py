"""Choose a ``TopicVectorizer``'s words by how many documents hold them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sktopic._text import diagnostics
from sktopic._text.tokens import Tokens
from sktopic._utils.advice import Advice

#: Copies are the corpus itself if, besides being most of it, they leave so few texts.
_FEW_TEXTS = 50


def select_words(vectorizer: Any, tokens: Tokens, *, is_text: bool) -> list[str]:
    """Return the vocabulary, and set ``common_words_`` and ``_rates_``."""
    words = np.array(tokens.words, dtype=object)
    frequency = tokens.document_frequencies()
    kept = np.fromiter(map(vectorizer._kept_.__contains__, tokens.words), bool)
    stopped = np.fromiter(map(vectorizer._is_stop_word, tokens.words), bool)
    originals = (
        _originals(tokens, stopped) if is_text else np.arange(tokens.n_documents)
    )
    is_copy = originals != np.arange(len(originals))
    distinct = frequency
    if is_copy.any():
        copies = tokens.keep_documents(is_copy)
        distinct = frequency - copies.document_frequencies()
        # Many different people have signed these.
        if signed := set(vectorizer._analyzer_.campaign_words()):
            distinct = np.where([w in signed for w in words], frequency, distinct)
    common = ~kept & ~stopped & (frequency > vectorizer.max_df_)
    rare = distinct < np.where(kept, 1, vectorizer.min_df_)
    vectorizer.common_words_ = frozenset(words[common])
    candidates = np.flatnonzero(~stopped & ~common & ~rare)
    if not len(candidates):
        raise ValueError(
            Advice(
                f"The vocabulary is empty. Of {len(words)} distinct words, "
                f"{stopped.sum()} are stop words, {common.sum()} occur in more than "
                f"{vectorizer.max_df_} documents, and the rest in fewer than "
                f"{vectorizer.min_df_} different ones outside repeated passages.",
                python="Add text, or pass TopicVectorizer(min_df=1, max_df=1.0, "
                "min_passage_df=None).",
                command="Add text, or check --text and --language.",
            )
        )
    # Without a stop list, the common words are rightly most of the text.
    if vectorizer.max_df == "auto" and vectorizer.language is not None:
        diagnostics.warn_if_mostly_common(tokens, common, ~stopped)
    diagnostics.warn_if_copies_are_lost(tokens, originals, rare & ~stopped, ~stopped)

    # Ties go by spelling, so that the order of the documents does not matter.
    candidates = candidates[np.argsort(words[candidates])]
    ranked = candidates[np.lexsort([-distinct[candidates], ~kept[candidates]])].tolist()
    most = vectorizer.max_features
    limit = most and max(most, kept[candidates].sum())
    chosen = sorted(ranked[:limit], key=tokens.words.__getitem__)
    # Each word's share of a new document's words. Without one document that holds
    # it, a word would be that much rarer, and one of the rarest would be unknown.
    counts, held = tokens.word_counts() * ~(stopped | common), frequency[chosen]
    least = distinct[ranked[limit]] if limit and ranked[limit:] else vectorizer.min_df_
    vectorizer._rates_ = counts[chosen] * (1 - 1 / held) * (held > least) / counts.sum()
    return words[chosen].tolist()


def _originals(tokens: Tokens, stopped: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return the document that each one copies, or else itself."""
    originals, rows = tokens.first_copies(), np.arange(tokens.n_documents)
    if np.sum(originals == rows) < min(_FEW_TEXTS, len(rows) / 2):
        return rows
    # Many people give the same answer of one word, such as "Salary", unprompted.
    ends = np.append(0, np.cumsum(~stopped[tokens.ids]))[tokens.offsets]
    return np.where(np.diff(ends) > 1, originals, rows)
