"""Documents as a topic model reads them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils import check_array

from sktopic._data.categories import tidy_labels
from sktopic._data.cut import Cut
from sktopic._data.validation import are_counts, fingerprints
from sktopic._text.cleaning import encodable
from sktopic._text.cutting import count_words
from sktopic._text.documents import as_documents, is_tokenized
from sktopic._text.tables import as_pandas
from sktopic._text.tokens import Tokens
from sktopic._text.unknown import count_unknown
from sktopic.inspection._analysis.assignment import (
    Assignment,
    Words,
    are_foreign,
    are_short,
    lie_near,
)
from sktopic.inspection._analysis.fine_assignment import revise
from sktopic.inspection._analysis.topics import N_TOP_WORDS, Floats, Topics
from sktopic.inspection._naming.phrases import PhraseNames, tell_apart, words_in
from sktopic.inspection._naming.wording import Wording
from sktopic.inspection._naming.words import Holdings, Name, without_strays
from sktopic.metrics._reference import in_columns, read_all_words
from sktopic.metrics._topic_step import TopicStep

UNASSIGNED = -1
#: Separate people often give the same answer of fewer words than this.
_WORDS_OF_A_COPY = 3
#: No phrase sums up texts of more characters than this, on average.
_LONG = 1000


class Analysis:
    """The words and the shares of ``X``, computed once for all tables and plots."""

    def __init__(self, estimator: Any, X: Any, mixtures: Any = None) -> None:
        self.topics = estimator if isinstance(estimator, Topics) else Topics(estimator)
        self.X: Any = list(X) if isinstance(X, Iterator) else X
        step = self.topics.step
        read = read_all_words(step, self.X, "X")
        #: Tokens in order, or a matrix where the order is lost.
        self.encoded = in_columns(step, read)
        self.matrix = sparse.csr_array(
            self.encoded.to_matrix() if isinstance(self.encoded, Tokens) else read
        )
        #: The number of different known words in each document.
        self.n_words = np.diff(self.matrix.indptr)
        has_index = isinstance(X, pd.Series | pd.DataFrame)
        self.index = X.index if has_index else pd.RangeIndex(len(self.n_words))

        #: With ``Passages``, where the documents were cut.
        self.cut: Cut | None = None
        if step.to_passages and not sparse.issparse(X):
            self.cut = cut = step.cut(self.X)
            self._passages = Analysis(self.topics.of_passages(), cut.X)
            mixtures = cut.means(self.parts.mixtures) if mixtures is None else mixtures
        #: Of the model's own topics, before any edits.
        self.mixtures: Floats = infer_shares(step, self.X, mixtures, len(self))
        #: Each document's top topic among those.
        self.own_top = self.mixtures.argmax(axis=1)
        # A model with embeddings can read a document that has no known word.
        is_flat = np.ptp(self.mixtures, axis=1) < 1e-9
        self.is_filled = self.mixtures.any(axis=1) & ~(is_flat & (self.n_words == 0))
        if not self.is_filled.any():
            raise ValueError(
                "No document has a word that the model knows. Pass documents like "
                "those that it was fitted on."
            )

        merged, visible = self.topics.add_up(self.mixtures), self.topics.is_visible
        #: Of the visible topics; NaN for an empty document.
        self.shares = np.where(self.is_filled[:, None], merged[:, visible], np.nan)
        columns = np.where(visible, np.cumsum(visible) - 1, UNASSIGNED)
        #: Each document's top topic, as a column of ``shares``, assigned or not.
        self.nearest = np.where(
            self.is_filled, columns[merged.argmax(axis=1)], UNASSIGNED
        )
        #: The fit, and whether a document belongs to any topic, if only a hidden one.
        self.fits, self.is_counted, self.is_stock = self._judge(read)
        #: ``nearest`` for the documents that are assigned.
        self.top = np.where(self.is_counted, self.nearest, UNASSIGNED)
        #: Of the model's own topics.
        self.sizes = self.is_counted @ self.mixtures
        if self.topics.sizes is None:
            self.topics.sizes = self.sizes

    def __len__(self) -> int:
        return len(self.index)

    @property
    def parts(self) -> "Analysis":
        """The texts of a size that the model was fitted on: passages, or documents."""
        return self if self.cut is None else self._passages

    @cached_property
    def holdings(self) -> Holdings:
        """The words of the assigned parts, and the numbers of their top topics."""
        return self._holdings_of(self.parts.matrix)

    @cached_property
    def wording(self) -> Wording | None:
        """All the words of the documents, for fine themes of short, running texts."""
        if not (self.topics.are_fine and self.texts) or is_tokenized(self._documents):
            return None
        is_short = sum(map(len, self.texts)) <= _LONG * len(self)
        return Wording(self.texts, self.topics.step.vectorizer) if is_short else None

    @cached_property
    def names(self) -> pd.Series:
        """The visible topics' names, by number."""
        return self.topics.names(self.namer)

    @cached_property
    def parent_names(self) -> dict[int, str]:
        """The broad themes' names, by number."""
        families = self.topics.families
        names = self.topics.names_of(list(families.values()), self.namer)
        taken = set(map(words_in, self.names)) if self._phrases else set()
        return {
            parent: f"{name} (broad theme)"
            if words_in(name) in taken and group not in self.topics.members.values()
            else name
            for (parent, group), name in zip(families.items(), names, strict=True)
        }

    @cached_property
    def automatic_names(self) -> dict[int, Name]:
        """The visible topics' automatic names, by number."""
        names = {n: self._name(group) for n, group in self.topics.members.items()}
        return tell_apart(names) if self._phrases else names

    def namer(self, group: list[int]) -> str:
        """Return the automatic name of a group of the model's own topics."""
        is_topic = self.topics.members.get(group[0]) == group
        return (self.automatic_names[group[0]] if is_topic else self._name(group)).text

    @cached_property
    def copies(self) -> NDArray[np.intp]:
        """A number for each document, which its copies share: they add no proof."""
        if self.texts:
            texts = [" ".join(text.split()) for text in self.texts]
            codes, different = pd.factorize(np.array(texts, dtype=object))
            lengths = np.array([count_words(text[:100]) for text in different])[codes]
        else:
            codes, lengths = pd.factorize(fingerprints(self.matrix))[0], self.n_words
        own = len(self) + np.arange(len(self))
        return np.where(lengths >= _WORDS_OF_A_COPY, codes, own)

    def labels(self, rows: NDArray[np.intp]) -> pd.Index:
        """Return the labels of the documents that these parts belong to."""
        return self.index[rows if self.cut is None else self.cut.owners[rows]]

    def weights(self, rows: NDArray[np.intp]) -> Any:
        """Return the tf-idf of these documents, in rows of length 1."""
        # Fine themes can differ in words that the vocabulary lacks.
        matrix = (self.wording or self).matrix[rows]
        is_raw = are_counts(matrix)
        transformer = TfidfTransformer(use_idf=is_raw, sublinear_tf=is_raw)
        return sparse.csr_array(transformer.fit_transform(matrix))

    def prevalence(self) -> Floats:
        """Return the visible topics' mean shares in the documents that count."""
        if not self.is_counted.any():
            return np.full(len(self.topics), np.nan)
        return self.shares[self.is_counted].mean(axis=0)

    def count(self, columns: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return how often each visible topic occurs among ``columns``."""
        return np.bincount(columns[columns != UNASSIGNED], minlength=len(self.topics))

    @cached_property
    def texts(self) -> list[str] | None:
        """The documents as the caller wrote them, unless ``X`` is a matrix."""
        documents = self._documents
        if documents and is_tokenized(documents):
            documents = list(map(" ".join, documents))
        return documents and list(map(encodable, documents))

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The columns of ``X``, if it has any."""
        X = as_pandas(self.X)
        return X if isinstance(X, pd.DataFrame) else pd.DataFrame()

    def column(self, values: Any, name: str) -> pd.Series:
        """Return one value for each document, given as such or as a column of ``X``."""
        if isinstance(values, str):
            if values not in self.frame:
                raise ValueError(
                    f"{name}={values!r} is not a column of X. Pass one value for each "
                    f"document, such as frame[{values!r}]."
                )
            values = self.frame[values].set_axis(self.index)
        is_labelled, values = isinstance(values, pd.Series), as_pandas(values)
        if not pd.api.types.is_list_like(values) or getattr(values, "ndim", 1) != 1:
            raise ValueError(f"{name} must hold one value for each document.")
        if isinstance(values, list | tuple):  # pandas' strings refuse lone surrogates.
            values = [encodable(v) if isinstance(v, str) else v for v in values]
        return tidy_labels(
            self._aligned(pd.Series(values), name, is_labelled=is_labelled)
        )

    def table(self, values: Any, name: str) -> pd.DataFrame:
        """Return a table with one row for each document, indexed by position."""
        parts = values.values() if isinstance(values, dict) else [values]
        is_labelled = any(isinstance(p, pd.DataFrame | pd.Series) for p in parts)
        values = as_pandas(values)
        if isinstance(values, dict):
            values = {
                key: part if isinstance(part, pd.Series) else _unlabelled(part)
                for key, part in values.items()
            }
        is_table = isinstance(values, pd.DataFrame | pd.Series)
        if not (is_table or isinstance(values, dict) or np.ndim(values) == 2):
            raise ValueError(
                f"{name} is of type {type(values).__name__}. Pass a DataFrame, or a "
                "dict of columns, with one row for each document."
            )
        table = pd.DataFrame(values)
        if table.columns.has_duplicates:
            raise ValueError(f"{name} has two columns of one name. Keep one of them.")
        return self._aligned(table, name, is_labelled=is_labelled)

    @cached_property
    def _documents(self) -> Any:
        X = self.X
        for step in self.topics.step.preprocessors:
            if isinstance(as_pandas(X), pd.DataFrame):
                X = step.transform(X)
        return as_documents(X)

    def _holdings_of(self, matrix: sparse.csr_array) -> Holdings:
        parts = self.parts
        numbers = np.append(self.topics.numbers, UNASSIGNED)[parts.top]
        return Holdings(matrix[parts.is_counted], numbers[parts.is_counted])

    def _name(self, group: list[int]) -> Name:
        if self._phrases and (phrase := self._phrases.name(tuple(sorted(group)))):
            return phrase
        name, parts = self.topics.name_by_words(group, self.holdings), self.parts
        if not self.topics.are_fine:
            return name
        is_own = np.isin(parts.own_top, group) & parts.is_filled
        name = without_strays(name, group, parts.matrix[is_own])
        if name.words or not self._phrases:
            return name
        # A sibling's phrase says more than a bare number.
        return self._phrases.name(tuple(sorted(group)), shared=True) or name

    @cached_property
    def _phrases(self) -> PhraseNames | None:
        parts, topics = self.parts, self.topics
        if (wording := parts.wording) is None:
            return None
        sources = self.copies if topics.is_withheld else np.arange(len(self))
        phrases = PhraseNames(
            wording,
            np.where(parts.is_counted, parts.own_top, UNASSIGNED),
            sources if self.cut is None else sources[self.cut.owners],
            self._holdings_of(wording.matrix),
        )
        phrases.choose_all(topics)
        return phrases

    def _aligned(self, values: Any, name: str, *, is_labelled: bool) -> Any:
        if len(values) != len(self):
            raise ValueError(
                f"There are {len(self)} documents, but {name} has {len(values)} "
                "values. Pass one for each document, empty documents included."
            )
        has_index = isinstance(self.X, pd.Series | pd.DataFrame)
        if has_index and is_labelled and not values.index.equals(self.index):
            raise ValueError(
                f"{name} has another index than the documents. Pass "
                f"{name}.loc[X.index] to match by label, or {name}.set_axis(X.index) "
                "to match by position."
            )
        return values.reset_index(drop=True)

    def _judge(self, read: Any) -> Assignment:
        step, top, n_unknown = self.topics.step, self.own_top, None
        if isinstance(read, Tokens) and step.vectorizer is not None:
            known = set(self.encoded.words)
            n_unknown = count_unknown(step.vectorizer, read, known)
        words = Words(self.matrix, n_unknown)
        fits, is_assigned, is_stock = Assignment.of(step, words, top)
        if getattr(step.model, "embedding_size_", 0):
            is_foreign = are_foreign(words) & self.is_filled & ~is_assigned
            fits[is_foreign], is_assigned[is_foreign] = np.nan, True
            rows = np.flatnonzero(is_foreign & are_short(words))
            is_assigned[rows] = self._embed_near(rows, top[rows])
        if self.wording is not None and n_unknown is not None:
            by_words = Assignment(fits, is_assigned, is_stock)
            fits, is_assigned, is_stock = revise(
                by_words, self.wording, self.mixtures, n_unknown
            )
        return Assignment(fits, is_assigned & self.is_filled, is_stock & self.is_filled)

    def _embed_near(self, rows: NDArray[np.intp], top: NDArray[np.intp]) -> Any:
        """Judge documents by their embeddings. Precomputed ones are taken on trust."""
        step = self.topics.step
        if not (len(rows) and self.texts and step.model._schema_.embedder):
            return True
        topics = list(map(" ".join, step.top_features(N_TOP_WORDS)))
        documents = [self.texts[row] for row in rows]
        return lie_near(step.model._embed(documents), step.model._embed(topics), top)


def _unlabelled(values: Any) -> Any:
    values = as_pandas(values)
    return values.array if isinstance(values, pd.Series) else values


def infer_shares(
    step: TopicStep, X: Any, mixtures: Any = None, n_documents: int | None = None
) -> Floats:
    """Return the shares of the model's own topics, from ``mixtures`` if given."""
    model = step.model
    if mixtures is None:
        if sparse.issparse(X) and step.vectorizer:  # This is the model's own input.
            step = replace(step, upstream=[], to_passages=())
        mixtures = step.mixtures(X)
    mixtures = check_array(
        mixtures, dtype=np.float64, ensure_non_negative=True, input_name="mixtures"
    )
    shape = (n_documents or len(mixtures), len(model.components_))
    if mixtures.shape != shape:
        raise ValueError(
            f"mixtures has shape {mixtures.shape}, but there are {shape[0]} "
            f"documents and {shape[1]} topics. Pass what the topic model's "
            "transform gives for these documents."
        )
    return step.as_shares(mixtures)
