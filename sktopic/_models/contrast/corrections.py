"""Make a new model from a fitted one, and from people's corrections of its topics."""

import copy
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given
from sktopic._models.contrast.base import one_blas_thread
from sktopic._models.contrast.clusters import Floats, Labels
from sktopic._models.contrast.coding.examples import Examples, Pieces
from sktopic._models.contrast.coding.shift import Shift
from sktopic._models.contrast.contrast_tm import ContrastTM
from sktopic._models.contrast.derived import copy_of
from sktopic._models.contrast.finding import count_members, draw, shares_of
from sktopic._models.contrast.level import log_shares
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.topics import Corrected, Topics
from sktopic._models.passages import Passages
from sktopic._training.devices import cpu_by_default

#: So many texts show how near a text's neighbours are.
_SAMPLE = 4000

Codes = Mapping[int, Collection[int]]


def learn_corrections(
    model: Any,
    X: Any,
    codes: Codes,
    *,
    n_topics: int | None = None,
    merged: Collection[Sequence[int]] = (),
    corpus: Corpus | None = None,
) -> Any:
    """Return a model in which the corrected documents, and their like, have new topics.

    ``codes`` maps positions in ``X`` to all their topics, or to none. Numbers beyond
    the model's, below ``n_topics``, are new topics. Any member of a ``merged`` group
    stands for it. ``corpus`` is ``X``, or its passages, as the model has read it.
    """
    inner = model.estimator_ if isinstance(model, Passages) else model
    if not isinstance(inner, ContrastTM):
        raise TypeError(f"Only ContrastTM can learn, and not {type(inner).__name__}.")
    cut = None if inner is model else model._cut(X)
    corpus = inner._read(Given(cut.X if cut else X)) if corpus is None else corpus
    owners = cut.owners[corpus.owners] if cut else corpus.owners
    highest = max((topic for own in codes.values() for topic in own), default=0)
    n_topics = n_topics or max(inner.n_components_, highest + 1)
    if highest >= n_topics or not all(0 <= row <= owners[-1] for row in codes):
        raise ValueError("A correction names a document or a topic that is not there.")

    with cpu_by_default():
        new = copy_of(inner, "update", None)
        if codes or n_topics > inner.n_components_:
            new._show(_corrected(new, corpus, owners, codes, n_topics, merged))
    if inner is model:
        return new
    model = copy.copy(model)
    model.estimator_ = new
    return model


@one_blas_thread
def _corrected(
    model: Any,
    corpus: Corpus,
    owners: Labels,
    codes: Codes,
    n_topics: int,
    merged: Collection[Sequence[int]],
) -> Topics:
    placer, before = model._placer(), model._topics_
    shift = Shift.idle(len(before), n_topics, placer.points(corpus[:1]))
    if codes:
        rows = np.isin(owners, list(codes))
        documents, own = np.unique(owners[rows], return_inverse=True)
        pieces = Pieces(placer.points(corpus[rows]), own)
        shares = shares_of(placer, before, corpus[rows])
        marks = _marks([codes[row] for row in documents], n_topics)
        marks = _choose_members(marks, merged, pieces.highest(shares))
        sample = draw(corpus.distinct(), _SAMPLE, 0)
        others = placer.points(sample), shares_of(placer, before, sample)
        shift = Shift.learn(Examples(pieces, marks), shares, *others)
    return _described(placer, Corrected(before, shift), corpus, n_topics)


def _marks(codes: list[Collection[int]], n_topics: int) -> Any:
    """Return a column for each topic, and a last one for none."""
    marks = np.zeros((len(codes), n_topics + 1), bool)
    for row, own in zip(marks, codes, strict=True):
        row[list(own) or -1] = True
    return marks


def _choose_members(
    marks: Any, merged: Collection[Sequence[int]], shares: Floats
) -> Any:
    """Give a document that member of a merged group which it is nearest to."""
    shares = np.pad(shares, [(0, 0), (0, marks.shape[1] - shares.shape[1])])
    for group in map(np.unique, merged):
        rows = np.flatnonzero(marks[:, group].any(axis=1))
        marks[:, group] = False
        marks[rows, group[shares[np.ix_(rows, group)].argmax(axis=1)]] = True
    return marks


def _described(
    placer: Placer, corrected: Corrected, corpus: Corpus, n_topics: int
) -> Topics:
    """Find the words of the new topics, and of old ones whose texts have changed."""
    before, corpus = corrected.before, corpus.without_blank_rows()
    is_new = np.arange(n_topics) >= len(before)
    tops, is_moved = [], is_new.copy()
    for chunk in corpus.chunks():
        documents = placer(chunk)
        earlier = before.shares(documents)
        now = corrected.shift(documents.points, earlier)[0].argmax(axis=1)
        pairs = np.array([earlier.argmax(axis=1), now])
        is_moved[pairs[:, pairs[0] != now]] = True
        tops.append(now)
    members = np.concatenate(tops)[:, None] == np.arange(n_topics)
    # A topic that has lost all its texts keeps its words, which still name it.
    rows = np.flatnonzero(is_moved & (members.any(axis=0) | is_new))
    usage, centres = before.usage.padded(n_topics - len(before), 0), before.centres
    if len(rows):
        vectors, counted = count_members(placer, corpus, members[:, rows])
        usage = usage.with_rows(rows, counted, usage.documents.sum() / len(corpus))
    if is_new.any():
        sizes = log_shares(usage.documents + 1e-6)
        centres = centres.plus(vectors[is_new[rows]], sizes[is_new], None)
    steering = before.steering and before.steering.plus(corpus.matrix[:0], members[:0])
    return Topics(centres, usage, steering, corrected=corrected)
