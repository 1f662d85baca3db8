"""The default vectorizer for raw text."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sktopic._text import diagnostics
from sktopic._text.analyzer import Analyzer
from sktopic._text.cleaning import encodable
from sktopic._text.documents import Documents, is_tokenized, require_documents
from sktopic._text.hyphens import learn_whole_words
from sktopic._text.languages import Mix, find_languages
from sktopic._text.lemmas import Lemmas
from sktopic._text.negation import Negation, reads_negation
from sktopic._text.own_text import Form
from sktopic._text.phrases import join_phrases, learn_phrases
from sktopic._text.selection import select_words
from sktopic._text.spelling import respell
from sktopic._text.splitting import Splitter
from sktopic._text.stop_words import content_words, language_codes, stop_list
from sktopic._text.tokens import Tokens
from sktopic._text.word_breaks import is_ending
from sktopic._utils.atomic import atomic_fit
from sktopic._utils.constraints import Interval, RealNotInt, StrOptions

_WORD_LIST = ["array-like", set, frozenset, None]
_DOCUMENT_FREQUENCY = [
    StrOptions({"auto"}),
    Interval(Integral, 1, None, closed="left"),
    Interval(RealNotInt, 0, 1, closed="both"),
]
_SMALL_CORPUS, _LARGE_CORPUS = 50, 500


@dataclass(kw_only=True, eq=False, repr=False)
class TopicVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Count the words of raw text that can make up a topic.

    A word starts with a letter, and may hold digits, accents and combining vowels. It
    has two characters or more, or one in Chinese and Korean. Stop words, addresses,
    markup, emoji and passages repeated across documents are left out; :meth:`dropped`
    shows what was.

    Documents given as token lists keep their tokens as they are, and lose no address,
    passage or word of the ``language``'s stop list. The other options apply to them.

    Parameters
    ----------
    language : str, list of str or None, default="auto"
        Whose stop list and rules of spelling to use, by name or ISO 639-1 code. "auto"
        takes each language that 2% of the texts are in, and English if none shows.
    extra_stop_words : collection of str, default=None
        More words to leave out. Each entry is split as the text is.
    keep_words : collection of str, default=None
        Words that no rule removes. They stay whole even where they do not look like
        words, as "R", "C++" or "5G".
    phrases : bool, default=False
        Whether to join pairs of words that mostly occur side by side, as in
        "blood_pressure".
    min_df : int, float or "auto", default="auto"
        Drop words found in fewer documents than this number or share. "auto" is 1
        below 50 documents, 2 below 500, and otherwise 5. Copies of a text count once.
    max_df : int, float or "auto", default="auto"
        Drop words found in more documents than this number or share. "auto" is 0.5,
        and no limit below 50 documents.
    max_features : int or None, default=10000
        Keep this many words: those found in the most documents.
    min_passage_df : int or None, default=5
        Remove each run of eight words that this many different documents share,
        and each shorter sign-off that closes as many: signatures, footers and
        disclaimers. So go a template's labels and lines, and at any number quoted
        mail, headers, greetings and signatures. Documents that are copies or follow a
        formula stay whole. None removes none of these.
    remove_addresses : bool, default=True
        Whether to remove web and e-mail addresses, @handles, HTML tags,
        placeholders such as ``<EMAIL>``, and encoded data.
    lowercase : bool, default=True
        Whether to convert words to lower case.
    tokenizer : callable, default=None
        Splits a string into words, in place of the built-in rules. Korean needs one.
        Tokens without a letter are dropped.
    lemmatize : bool, default=False
        Whether to count "phones" as "phone". It needs ``pip install
        'sktopic[lemmas]'``. ``keep_words`` stay as they are.
    negation : bool, "auto" or list of str, default="auto"
        Whether to count "I do not love it" as "not_love". "auto" does so in text whose
        language's negations are known. A list gives your own, the prefix first.
    keep_emoji : bool, default=False
        Whether emoji count as words. Skin tones are ignored.

    Attributes
    ----------
    vocabulary_ : dict
        The column of each word, in alphabetical order. Words that
        :meth:`ContrastTM.extend` adds come last.
    languages_ : tuple of str
        The codes of the languages in force. "auto" puts the commonest first.
    stop_words_ : frozenset of str
        The stop list in force.
    common_words_ : frozenset of str
        The words dropped by ``max_df``.
    phrases_ : list of (str, str)
        The pairs of words that are joined.
    min_df_, max_df_ : int
        The limits in force, as numbers of documents.

    Examples
    --------
    >>> from sktopic import TopicVectorizer
    >>> texts = ["I'll be at the café", "Mail ann@example.org about CD4 cells"]
    >>> TopicVectorizer().fit(texts).get_feature_names_out().tolist()
    ['café', 'cd4', 'cells', 'mail']
    """

    language: str | Collection[str] | None = "auto"
    extra_stop_words: Collection[str] | None = None
    keep_words: Collection[str] | None = None
    phrases: bool = False
    min_df: float | str = "auto"
    max_df: float | str = "auto"
    max_features: int | None = 10_000
    min_passage_df: int | None = 5
    remove_addresses: bool = True
    lowercase: bool = True
    tokenizer: Callable[[str], list[str]] | None = None
    lemmatize: bool = False
    negation: bool | str | Collection[str] = "auto"
    keep_emoji: bool = False

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "language": [str, list, tuple, None],
        "extra_stop_words": _WORD_LIST,
        "keep_words": _WORD_LIST,
        "phrases": ["boolean"],
        "min_df": _DOCUMENT_FREQUENCY,
        "max_df": _DOCUMENT_FREQUENCY,
        "max_features": [Interval(Integral, 1, None, closed="left"), None],
        "min_passage_df": [Interval(Integral, 2, None, closed="left"), None],
        "remove_addresses": ["boolean"],
        "lowercase": ["boolean"],
        "tokenizer": [callable, None],
        "lemmatize": ["boolean"],
        "negation": ["boolean", StrOptions({"auto"}), list, tuple],
        "keep_emoji": ["boolean"],
    }

    def fit(self, raw_documents: Any, y: Any = None) -> Self:
        """Learn the vocabulary, the repeated passages and the phrases.

        Parameters
        ----------
        raw_documents : iterable of str, or of lists of str
            The documents.
        y : None
            Ignored.

        Returns
        -------
        self : TopicVectorizer
            The fitted vectorizer.
        """
        self.fit_transform(raw_documents)
        return self

    def fit_transform(self, raw_documents: Any, y: Any = None) -> sparse.csr_matrix:
        """Fit to the documents and count their words, reading them once.

        Parameters
        ----------
        raw_documents : iterable of str, or of lists of str
            The documents.
        y : None
            Ignored.

        Returns
        -------
        X : sparse matrix of shape (n_documents, n_words)
            The counts.
        """
        return self._fit_tokenize(raw_documents).to_matrix(self.vocabulary_)

    def transform(self, raw_documents: Any) -> sparse.csr_matrix:
        """Count the words of the vocabulary in each document.

        Parameters
        ----------
        raw_documents : iterable of str, or of lists of str
            The documents.

        Returns
        -------
        X : sparse matrix of shape (n_documents, n_words)
            The counts. A document without known words keeps its row.
        """
        check_is_fitted(self)
        documents = require_documents(raw_documents, "raw_documents")
        return self._analyzer_(documents).to_matrix(self.vocabulary_)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the word of each column.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        words : ndarray of shape (n_words,)
            The vocabulary.
        """
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def build_analyzer(self) -> Callable[[str], list[str]]:
        """Return a function that gives the words counted in a text, in order.

        Returns
        -------
        analyzer : callable
            Takes a string and returns a list of words from the vocabulary.
        """
        check_is_fitted(self)
        return self._analyze

    def dropped(self, raw_documents: Any) -> pd.DataFrame:
        """Show what ``transform`` leaves out of these documents, and why.

        Numbers, punctuation, single letters and contractions are not listed.

        Parameters
        ----------
        raw_documents : iterable of str, or of lists of str
            The documents, usually those given to ``fit``.

        Returns
        -------
        table : DataFrame
            Columns ``text``, ``reason`` and ``count``, most frequent first. The
            reasons are "address", "emoji", "mail or template", "repeated passage",
            "stop word", "too common" (``max_df``) and "too rare" (``min_df`` or
            ``max_features``).
        """
        check_is_fitted(self)
        documents = require_documents(raw_documents, "raw_documents")
        counts: Counter[tuple[str, str]] = Counter()
        if not is_tokenized(documents):
            counts.update(self._analyzer_.removed(documents))
        tokens = self._analyzer_(documents)
        for word, count in zip(tokens.words, tokens.word_counts(), strict=True):
            if count and word not in self.vocabulary_:
                counts[word, self._why_dropped(word)] = count
        rows = [(encodable(text), why, n) for (text, why), n in counts.most_common()]
        return pd.DataFrame(rows, columns=["text", "reason", "count"])

    def _fit_tokenize(self, raw_documents: Any) -> Tokens:
        """Fit, and return all the documents' words, in the vocabulary or not."""
        with atomic_fit(self) as draft:
            return draft._fit(require_documents(raw_documents, "raw_documents"))

    def _fit(self, documents: Documents) -> Tokens:
        form, documents = Form.learn(
            documents, self.min_passage_df, keep_markup=not self.remove_addresses
        )
        self._resolve_limits(len(documents))
        mix = self._resolve_languages(documents)
        is_text, splitter = not is_tokenized(documents), self._build_splitter()
        if not is_text and self.negation == "auto":  # Given tokens stay as they are.
            splitter = replace(splitter, marks_clauses=False)
        self._analyzer_ = analyzer = Analyzer(splitter, form=form)
        self._kept_ = splitter.keep_words.union(self._word_list("keep_words"))
        listed = stop_list(splitter.languages) - mix.homographs
        self.stop_words_ = self._extra_stop_words()
        if is_text:
            self.stop_words_ = (listed | self.stop_words_) - self._kept_
        if splitter.marks_clauses:
            own = [] if np.isscalar(self.negation) else self._word_list("negation")
            analyzer.negation = Negation.of(
                own, splitter.languages, self._extra_stop_words(), self._kept_
            )

        tokens = written = (
            self._learn_from_text(documents) if is_text else analyzer.split(documents)
        )
        if self.lemmatize:
            fixed, rescued = (
                self.stop_words_ | self._kept_,
                content_words(splitter.languages),
            )
            analyzer.lemmas = Lemmas.learn(tokens, splitter, fixed, rescued)
            tokens = analyzer.lemmatize(tokens)
        if self.phrases:
            stopped = filter(self._is_stop_word, tokens.words)
            phrases = learn_phrases(tokens, self._kept_.union(stopped), self.min_df_)
            analyzer.phrases = [
                p for p in phrases if not self._is_stop_word("_".join(p))
            ]
        self.phrases_ = analyzer.phrases
        tokens = join_phrases(tokens, self.phrases_)
        words = select_words(self, tokens, is_text=is_text)
        self.vocabulary_ = {word: column for column, word in enumerate(words)}

        known = self.common_words_.union(words, *self.phrases_)
        analyzer.whole_words |= known
        if analyzer.lemmas:
            # This respells some unknown words, so ``transform`` would give others.
            analyzer.lemmas = analyzer.lemmas.of_words(known)
            tokens = join_phrases(analyzer.lemmatize(written), self.phrases_)
        return tokens

    def _resolve_languages(self, documents: Documents) -> Mix:
        is_auto = self.language == "auto"
        given = () if is_auto else language_codes(self.language)
        mix = Mix(dict.fromkeys(given, 1.0))
        if is_auto or len(given) > 1:
            mix = find_languages(documents, given)
        self.languages_, self._shares_ = given or tuple(mix.shares), mix.shares
        return mix

    def _build_splitter(self) -> Splitter:
        splitter = Splitter(
            self.lowercase,
            self.remove_addresses,
            self.tokenizer,
            languages=self.languages_,
            keep_emoji=bool(self.keep_emoji),
            breaks_words=self.tokenizer is None,
        )
        kept = frozenset(map(splitter.spell, self._word_list("keep_words")))
        marks_clauses = reads_negation(self.negation, splitter.languages)
        return replace(splitter, keep_words=kept, marks_clauses=marks_clauses)

    def _resolve_limits(self, n_documents: int) -> None:
        def as_count(limit: Any, auto: float) -> float:
            limit = auto if limit == "auto" else limit
            return round(limit * (1 if isinstance(limit, Integral) else n_documents), 6)

        small = n_documents < _SMALL_CORPUS
        auto_min_df = 1 if small else 2 if n_documents < _LARGE_CORPUS else 5
        self.min_df_ = max(int(np.ceil(as_count(self.min_df, auto_min_df))), 1)
        self.max_df_ = int(as_count(self.max_df, 1.0 if small else 0.5))

    def _word_list(self, name: str) -> list[str]:
        words = getattr(self, name)
        words = [] if words is None else list(words)
        for word in words:
            if not isinstance(word, str):
                raise ValueError(f"{name} holds {word!r}. Pass only strings.")
            if name == "keep_words" and len(word.split()) != 1:
                raise ValueError(
                    f"keep_words holds {word!r}, which is not one word. List its words "
                    "separately; phrases=True joins those that belong together."
                )
        return [word.strip() for word in words]

    def _extra_stop_words(self) -> frozenset[str]:
        entries = self._word_list("extra_stop_words")
        splitter = replace(self._analyzer_.splitter, marks_clauses=False)
        pieces = splitter([" ".join(entries)]).words
        return frozenset(map(self._lower, entries + pieces))

    def _learn_from_text(self, texts: list[str]) -> Tokens:
        analyzer, splitter = self._analyzer_, self._analyzer_.splitter
        analyzer.whole_words = learn_whole_words(texts, splitter) | self.stop_words_
        spaced = (word for word in stop_list(splitter.languages) if " " in word)
        runs = (tuple(word.split()) for word in sorted(spaced))
        analyzer.stop_runs = tuple(run for run in runs if self._kept_.isdisjoint(run))
        tokens = analyzer.split(texts)
        if self.tokenizer is None:
            diagnostics.warn_if_korean_has_particles(tokens)
            if "ja" in self.languages_:
                self.stop_words_ |= {*filter(is_ending, tokens.words)} - self._kept_
        if self.language == "auto":
            diagnostics.warn_if_no_stop_list(self.languages_)
        elif self.language is not None:
            diagnostics.warn_if_other_language(tokens, self.stop_words_)
        if self.min_passage_df is None:
            return tokens
        rest = analyzer.learn_repeats(texts, tokens, self.min_passage_df)
        diagnostics.warn_if_mostly_passages(tokens, rest)
        return rest

    def _analyze(self, text: str) -> list[str]:
        tokens = self._analyzer_([text])
        words = (tokens.words[i] for i in tokens.ids)
        return [word for word in words if word in self.vocabulary_]

    def _is_stop_word(self, word: str) -> bool:
        # Where case is kept, "The" is a stop word, but "WHO" and "IT" are names.
        spelling = word if word.isupper() and not self.lowercase else self._lower(word)
        return spelling in self.stop_words_ and word not in self._kept_

    def _lower(self, word: str) -> str:
        if "tr" not in (languages := self._analyzer_.splitter.languages):
            return word.lower()
        return respell(word, languages, lowercase=True)

    def _why_dropped(self, word: str) -> str:
        if self._is_stop_word(word):
            return "stop word"
        return "too common" if word in self.common_words_ else "too rare"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
