"""Warn about text that ``TopicVectorizer`` is not set up for."""

from collections.abc import Iterable, Set

import numpy as np
import regex
from numpy.typing import NDArray

from sktopic._text.languages import describe
from sktopic._text.stop_words import LANGUAGES, stop_list
from sktopic._text.tokens import Tokens
from sktopic._utils.advice import Advice
from sktopic._utils.doubts import doubt

_HANGUL = regex.compile(r"\p{Hangul}")
# Korean writes these particles on to the word before them, and few words end in one.
_WITH_PARTICLE = regex.compile(r"\p{Hangul}+(?:[은는을를의에가]|에서|으로|니다)")
_N_TELLING_WORDS = 500
_MANY_COPIES, _MANY_OF_ALL = 10, 0.01


def warn_if_korean_has_particles(tokens: Tokens) -> None:
    """Warn if Korean words still have their endings, which make several of each."""
    counts = tokens.word_counts()
    rows = [
        i for i, w in enumerate(tokens.words) if not w.isascii() and _HANGUL.match(w)
    ]
    endings = [i for i in rows if _WITH_PARTICLE.fullmatch(tokens.words[i])]
    n_korean = counts[rows].sum()
    if n_korean > 0.25 * counts.sum() and counts[endings].sum() > 0.1 * n_korean:
        doubt(
            Advice(
                "The text looks Korean, whose words change with their particles, so "
                "that one counts as many.",
                python="Pass a tokenizer that finds the stems, such as kiwipiepy's or "
                "KoNLPy's, with language='korean'; or lists of tokens.",
            ),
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

    missed = {
        name: share(stop_list((code,)) - stop_words) for name, code in LANGUAGES.items()
    }
    language = max(missed, key=missed.__getitem__)
    if missed[language] > 0.15:
        doubt(
            Advice(
                f"The text looks {language.title()}, and that language's stop words "
                "are not being removed.",
                python=f"Pass TopicVectorizer(language={language!r}), or 'auto'; "
                "language=None keeps stop words without this warning.",
                command=f"Pass --language {language}, or leave the option out; "
                "--language none keeps stop words without this warning.",
            ),
            stacklevel=2,
        )


def warn_of_languages(shares: dict[str, float]) -> None:
    """Warn that a model has only words to go by, and those of several languages."""
    doubt(
        Advice(
            f"The texts are in several languages: {describe(shares)}. Without a "
            "multilingual encoder, themes may be split by language.",
            python="ContrastTM(embedding_model='auto') joins them.",
            command="The default --model and --embedding-model join them.",
        ),
        stacklevel=2,
    )


def warn_if_no_stop_list(codes: Iterable[str]) -> None:
    """Warn of each language that was found, and whose stop words are not known."""
    for code in sorted(set(codes).difference(LANGUAGES.values())):
        doubt(
            Advice(
                f"There is no stop list for the language {code!r}, so its function "
                "words may show in the topics.",
                python="Pass them as TopicVectorizer(extra_stop_words=...); "
                "language=None does without this warning.",
            ),
            stacklevel=2,
        )


def warn_if_mostly_passages(tokens: Tokens, rest: Tokens) -> None:
    """Warn if removing passages, which leaves ``rest``, guts many documents."""
    share = np.mean(2 * np.diff(rest.offsets) < np.diff(tokens.offsets))
    if share > 0.1:
        doubt(
            Advice(
                f"{share:.0%} of the documents lost most of their words to passages "
                "that others share.",
                python="dropped() lists them. If those passages are content, pass "
                "TopicVectorizer(min_passage_df=None).",
            ),
            stacklevel=2,
        )


def warn_if_copies_are_lost(
    tokens: Tokens,
    originals: NDArray[np.intp],
    rare: NDArray[np.bool_],
    content: NDArray[np.bool_],
) -> None:
    """Warn if a text with many copies, which count once, loses most of its words."""
    n_copies = np.bincount(originals)
    is_many = n_copies >= max(_MANY_COPIES, _MANY_OF_ALL * len(originals))
    for row in np.argsort(-n_copies, kind="stable")[: is_many.sum()]:
        ids = tokens.ids[slice(*tokens.offsets[row : row + 2])]
        if 2 * rare[ids].sum() > content[ids].sum():
            text = " ".join(tokens.words[i] for i in ids[:8])
            doubt(
                Advice(
                    f"The {n_copies[row]} copies of {text!r} count as one text, so "
                    "most of its words are too rare to be kept.",
                    python="If such texts are separate answers, pass "
                    "TopicVectorizer(min_df=1), or keep_words.",
                ),
                stacklevel=2,
                shared=f"One text comes {n_copies[row]} times, and most of its words "
                "are not counted.",
            )
            return


def warn_if_mostly_common(
    tokens: Tokens, common: NDArray[np.bool_], content: NDArray[np.bool_]
) -> None:
    """Warn if the too common words hold so much that they may be a theme."""
    counts = tokens.word_counts()
    if counts[common].sum() > counts[content].sum() / 3:
        examples = [
            tokens.words[i] for i in np.argsort(-counts * common)[:5] if common[i]
        ]
        doubt(
            Advice(
                f"Words found in more than half of the documents, such as {examples}, "
                "were removed, and with them over a third of the text.",
                python="If they name its main theme, pass TopicVectorizer(max_df=1.0); "
                "max_df=0.5 confirms the limit.",
            ),
            stacklevel=2,
            shared="Words found in more than half of the documents are not counted, "
            "and they are over a third of the text.",
        )
