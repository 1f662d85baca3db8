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

from sktopic._data.cut import Cut
from sktopic._data.reading import Reading, Verdict
from sktopic._data.validation import are_counts
from sktopic._text.campaigns import GAP
from sktopic._text.cleaning import encodable
from sktopic._text.documents import as_documents, is_tokenized
from sktopic._text.masking import Detail, find_details
from sktopic._text.non_answers import is_non_answer
from sktopic._text.tables import as_pandas
from sktopic._text.tokens import Tokens
from sktopic._text.unknown import count_unknown
from sktopic._text.vectorize import as_written
from sktopic.inspection._analysis.assignment import (
    Assignment,
    Words,
    are_foreign,
    are_short,
    lie_near,
)
from sktopic.inspection._analysis.copies import are_campaigns, find_copies, find_voices
from sktopic.inspection._analysis.fine_assignment import find_strays, revise
from sktopic.inspection._analysis.mentions import Mentions
from sktopic.inspection._analysis.reading import infer_shares, read_clauses, read_once
from sktopic.inspection._analysis.topics import N_TOP_WORDS, UNASSIGNED, Floats, Topics
from sktopic.inspection._analysis.verdicts import (
    overrule,
    overrule_mentions,
    read_verdicts,
)
from sktopic.inspection._naming.automatic import Naming
from sktopic.inspection._naming.wording import Wording
from sktopic.inspection._naming.words import Holdings
from sktopic.metrics._reference import in_columns, read_all_words

#: No phrase sums up texts of more characters than this, on average.
_LONG = 1000


class NoKnownWordError(ValueError):
    """The model finds nothing in any of the documents."""


class Analysis:
    """The words, the shares and the topic of each document of ``X``, computed once.

    ``reading`` is what the model has made of ``X`` already, as in its fit. Views read
    an analysis, and never change it.
    """

    def __init__(
        self,
        estimator: Any,
        X: Any,
        mixtures: Any = None,
        *,
        reading: Reading | None = None,
        are_clauses: bool = False,
    ) -> None:
        self.topics = estimator if isinstance(estimator, Topics) else Topics(estimator)
        self.X: Any = list(X) if isinstance(X, Iterator) else X
        step = self.topics.step
        #: With ``Passages``, where the documents were cut.
        self.cut: Cut | None = None
        if step.to_passages and not sparse.issparse(X):
            reading = self._analyse_passages(reading)
        elif reading is None and mixtures is None:
            reading = read_once(step, self.X)

        tokens = reading and reading.tokens
        #: Tokens, known or not, or a matrix where their order is lost.
        self.all_words = words = tokens or read_all_words(step, self.X, "X")
        #: The known ones of those.
        self.encoded = in_columns(step, words)
        self.matrix = sparse.csr_array(
            self.encoded.to_matrix() if isinstance(self.encoded, Tokens) else words
        )
        #: The number of different known words in each document.
        self.n_words = np.diff(self.matrix.indptr)
        has_index = isinstance(X, pd.Series | pd.DataFrame)
        self.index = X.index if has_index else pd.RangeIndex(len(self.n_words))
        #: None if the model reads words alone, or if its mixtures were given.
        self.embeddings = None if reading is None else reading.embeddings
        #: The documents or their clauses as the model has read them, if that is known.
        self.corpus = reading and (reading.clauses or reading).corpus

        if mixtures is None and reading is not None:
            mixtures = reading.mixtures
        #: Of the model's own topics, before any edits.
        self.mixtures: Floats = infer_shares(step, self.X, mixtures, len(self))
        #: Each document's top topic among those.
        self.own_top = self.mixtures.argmax(axis=1)
        #: What it has learned from people's codes, on merged topics, hidden or not.
        self.verdicts = read_verdicts(self.topics, self.X, reading)
        # A model with embeddings can read a document that has no known word.
        is_flat = np.ptp(self.mixtures, axis=1) < 1e-9
        self.is_filled = self.mixtures.any(axis=1) & ~(is_flat & (self.n_words == 0))
        if self.verdicts is not None:
            self.is_filled |= self.verdicts.max(axis=1) > Verdict.OPEN
        if not self.is_filled.any():
            raise NoKnownWordError(
                "No document has a word that the model knows. Pass documents like "
                "those that it was fitted on."
            )

        merged, visible = self.topics.add_up(self.mixtures), self.topics.is_visible
        #: Of the visible topics; NaN for an empty document.
        self.shares = np.where(self.is_filled[:, None], merged[:, visible], np.nan)
        schema = getattr(step.model, "_learned_", None)
        has_clauses = schema and schema.by_clause and not are_clauses
        strays = find_strays(self.topics, self.matrix)
        #: Whether a document is in its top topic only for want of another.
        self.is_stray = strays[np.arange(len(self)), self.own_top]
        if has_clauses:  # Its other clauses decide.
            merged = self.topics.add_up(self.mixtures * ~strays)
        if self.verdicts is not None:
            merged -= self.verdicts == Verdict.LACKS
        #: Each document's top topic, as a column of ``shares``, assigned or not.
        self.nearest = np.where(
            self.is_filled, self.topics.columns[merged.argmax(axis=1)], UNASSIGNED
        )
        #: The documents' clauses, if the model has found its topics among such.
        self.clauses: Analysis | None = None
        if has_clauses and self._clause_cut:
            of_clauses = read_clauses(step, self._clause_cut, reading)
            self.clauses = Analysis(
                self.topics, self._clause_cut.X, reading=of_clauses, are_clauses=True
            )
        #: The fit, and whether a document belongs to any topic, if only a hidden one.
        self.fits, self.is_counted, self.is_stock = overrule(self._judge(), self)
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
        """The texts that are counted and quoted: passages, or documents."""
        return self if self.cut is None else self._passages

    @property
    def pieces(self) -> "Analysis":
        """The texts of a size that the model was fitted on: clauses, or ``parts``."""
        return self.parts.clauses or self.parts

    @property
    def owners_of_pieces(self) -> NDArray[np.intp]:
        """The position of each one's document."""
        parts = self.parts
        cut = parts.clauses and parts._clause_cut
        rows = cut.owners if cut else np.arange(len(parts))
        return rows if self.cut is None else self.cut.owners[rows]

    @cached_property
    def is_blank(self) -> NDArray[np.bool_]:
        """Which documents are empty, or a non-answer such as "n/a"."""
        if self.written is None:
            return ~self.is_filled
        is_blank = np.array(list(map(is_non_answer, self.written)))
        if self.verdicts is None:
            return is_blank
        return is_blank & (self.verdicts.max(axis=1) != Verdict.CODED)

    @cached_property
    def mentions(self) -> Mentions:
        """The stretches of the documents that are about a visible topic."""
        cut = self._clause_cut
        own = Mentions.of_clauses(self, cut) if cut else Mentions.of_whole_texts(self)
        return overrule_mentions(own, self, cut)

    @cached_property
    def marks(self) -> NDArray[np.bool_]:
        """Whether each document mentions each visible topic."""
        marks, mentions = np.zeros_like(self.shares, dtype=bool), self.parts.mentions
        rows = mentions.rows if self.cut is None else self.cut.owners[mentions.rows]
        marks[rows, mentions.columns] = True
        return marks

    @cached_property
    def copies(self) -> NDArray[np.intp]:
        """The position of the first of each document's copies."""
        return find_copies(self.all_words, self.written)

    @cached_property
    def voices(self) -> NDArray[np.intp]:
        """A number for each document, shared by those that add no proof to another."""
        return find_voices(self.copies, self.written, self.n_words)

    @cached_property
    def senders(self) -> NDArray[np.intp]:
        """``voices``, but apart for the posts that were signed by different names."""
        senders, firsts = self.voices.copy(), dict[str, int]()
        for row in np.flatnonzero(self.is_campaign).tolist():
            text, written = (self.texts or [])[row], (self.written or [])[row]
            if written.count(GAP) > text.count(GAP):
                senders[row] = firsts.setdefault(text, row)
        return senders

    @cached_property
    def n_sent(self) -> NDArray[np.intp]:
        """How often each document's text was sent. Very short ones count as once."""
        return np.bincount(self.voices)[self.voices]

    @cached_property
    def is_campaign(self) -> NDArray[np.bool_]:
        """Which documents are copies of a text that many cannot have hit on alone."""
        return are_campaigns(self.voices, self.written)

    @cached_property
    def details(self) -> dict[str, list[Detail]]:
        """The personal details of each text that has any."""
        texts = {*(self.texts or ()), *(self.written or ())}
        return {text: found for text in texts if (found := find_details(text))}

    @cached_property
    def wording(self) -> Wording | None:
        """The documents as written, for fine themes of short, running texts."""
        if not (self.topics.are_fine and self.written) or is_tokenized(self._documents):
            return None
        if sum(map(len, self.written)) > _LONG * len(self):
            return None
        return Wording(self.written, self.details, self.topics.step.vectorizer)

    @cached_property
    def holdings(self) -> Holdings:
        """The words of the assigned pieces, and the numbers of their top topics."""
        pieces, rows = self.pieces, self.pieces.is_counted
        numbers = np.append(self.topics.numbers, UNASSIGNED)[pieces.top]
        return Holdings(pieces.matrix[rows], numbers[rows], pieces.copies[rows])

    @cached_property
    def naming(self) -> Naming:
        """The names of the topics, and of groups of them."""
        return Naming(self)

    @property
    def names(self) -> pd.Series:
        """The visible topics' names, by number."""
        return self.naming.of_topics

    def labels(self, rows: NDArray[np.intp]) -> pd.Index:
        """Return the labels of the documents that these parts belong to."""
        return self.index[rows if self.cut is None else self.cut.owners[rows]]

    def tf_idf(self, rows: NDArray[np.intp]) -> Any:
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
    def written(self) -> list[str] | None:
        """``texts`` without the markup, mail and template that the model leaves out."""
        if not self.texts or is_tokenized(self._documents):
            return self.texts
        return as_written(self.topics.step.vectorizer, self.texts)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The columns of ``X``, if it has any."""
        X = as_pandas(self.X)
        return X if isinstance(X, pd.DataFrame) else pd.DataFrame()

    @cached_property
    def _documents(self) -> Any:
        X = self.X
        for step in self.topics.step.preprocessors:
            if isinstance(as_pandas(X), pd.DataFrame):
                X = step.transform(X)
        return as_documents(X)

    @cached_property
    def _clause_cut(self) -> Cut | None:
        """Where ``written`` falls into clauses, if the documents are running text."""
        if not self.written or self.cut or is_tokenized(self._documents):
            return None
        return Cut.of_clauses(self.written)

    def _analyse_passages(self, reading: Reading | None) -> Reading:
        """Set ``cut`` and ``parts``, and return the documents as sums of those."""
        self.cut = cut = (reading and reading.cut) or self.topics.step.cut(self.X)
        self._passages = parts = Analysis(
            self.topics.of_passages(),
            cut.X,
            reading=replace(reading, cut=None) if reading else None,
        )
        tokens = parts.all_words if isinstance(parts.all_words, Tokens) else None
        return Reading(parts.mixtures, tokens).joined(cut)

    def _judge(self) -> Assignment:
        step, top, n_unknown = self.topics.step, self.own_top, None
        if isinstance(self.all_words, Tokens) and step.vectorizer is not None:
            known = set(self.encoded.words)
            n_unknown = count_unknown(step.vectorizer, self.all_words, known)
        words = Words(self.matrix, n_unknown, self.copies)
        fits, is_assigned, is_stock = Assignment.of(step, words, top)
        if self.clauses and self._clause_cut:
            owners = self._clause_cut.owners
            is_assigned = np.bincount(owners, self.clauses.is_counted) > 0
            is_stock = np.bincount(owners, ~self.clauses.is_stock) == 0
            return Assignment(fits, is_assigned & ~self.is_blank, is_stock)
        if getattr(step.model, "embedding_size_", 0):
            is_foreign = are_foreign(words) & self.is_filled & ~is_assigned
            fits[is_foreign], is_assigned[is_foreign] = np.nan, True
            rows = np.flatnonzero(is_foreign & are_short(words))
            is_assigned[rows] = self._embed_near(rows, top[rows])
        if self.wording is not None and n_unknown is not None:
            by_words = Assignment(fits, is_assigned, is_stock)
            fits, is_assigned, is_stock = revise(
                by_words, self.wording, self.mixtures, n_unknown, self.copies
            )
        is_assigned &= self.is_filled & ~(self.is_blank | self.is_stray)
        return Assignment(fits, is_assigned, is_stock & self.is_filled)

    def _embed_near(self, rows: NDArray[np.intp], top: NDArray[np.intp]) -> Any:
        """Judge documents by their embeddings. Precomputed ones are taken on trust."""
        step = self.topics.step
        if not (len(rows) and self.written and step.model._schema_.embedder):
            return True
        topics = list(map(" ".join, step.top_features(N_TOP_WORDS)))
        # A student's embeddings cannot be set against the encoder's of the topics.
        if self.embeddings is None or step.model.embedding_sample_:
            documents = step.model._embed([self.written[row] for row in rows])
        else:
            documents = self.embeddings[rows]
        return lie_near(documents, step.model._embed(topics), top)
