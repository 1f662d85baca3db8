"""Warn about text that ``TopicVectorizer`` is not set up for."""

import warnings
from collections.abc import Set

import numpy as np
import regex
from numpy.typing import NDArray

from sktopic._corpus.splitting import UNSPACED
from sktopic._corpus.stop_words import LANGUAGES, stop_list
from sktopic._corpus.tokens import Tokens

_UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
_HAN = regex.compile(r"\p{Han}")
_N_TELLING_WORDS = 500


def warn_if_unsegmented(tokens: Tokens) -> None:
    """Warn if the "words" are whole clauses of a script without spaces."""
    counts = tokens.word_counts()
    lengths = np.array([len(word) for word in tokens.words], dtype=np.int64)
    # Segmented words have about two characters in Chinese, and five in Thai.
    clauses = [
        not word.isascii()
        and len(letters := _UNSPACED_LETTER.findall(word)) > 4
        and (len(letters) > 12 or any(map(_HAN.match, letters)))
        for word in tokens.words
    ]
    if (counts * lengths) @ clauses > 0.25 * (counts @ lengths):
        warnings.warn(
            "The text looks unsegmented: it has no spaces between words, as in "
            "Chinese, Japanese or Thai, so whole clauses count as words. Pass a "
            "tokenizer, such as TopicVectorizer(language='chinese', "
            "tokenizer=jieba.lcut), or lists of tokens.",
            stacklevel=2,
        )


def warn_if_other_language(tokens: Tokens, stop_words: Set[str]) -> None:
    """Warn if another language's stop list fits the text far better."""
    if len(tokens.words) < _N_TELLING_WORDS:
        return
    counts = tokens.word_counts()
    commonest = np.argsort(-counts)[:_N_TELLING_WORDS]

    def share(words: Set[str]) -> float:
        stopped = [tokens.words[i].lower() in words for i in commonest]
        return float(counts[commonest] @ stopped / counts.sum())

    missed = {name: share(stop_list(name) - stop_words) for name in LANGUAGES}
    language = max(missed, key=missed.__getitem__)
    if missed[language] > 0.15:
        warnings.warn(
            f"The text looks {language.title()}, and that language's stop words are "
            f"not being removed. Pass TopicVectorizer(language={language!r}), or a "
            "list of languages; language=None keeps stop words without this warning.",
            stacklevel=2,
        )


def warn_if_mostly_passages(in_passage: NDArray[np.bool_]) -> None:
    """Warn if removing repeated passages takes most of the corpus."""
    if in_passage.sum() > len(in_passage) / 2:
        warnings.warn(
            f"{in_passage.mean():.0%} of the words lie in passages that several "
            "documents share, and were removed. If those passages are content, pass "
            "TopicVectorizer(min_passage_df=None).",
            stacklevel=2,
        )
