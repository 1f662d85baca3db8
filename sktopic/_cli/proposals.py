"""Propose the themes of new documents that the codebook lacks."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sktopic._cli.coding import analyse, first_themes
from sktopic._cli.findings import Named
from sktopic._cli.folder.codebook import PROPOSED, Codebook, Codes, Theme
from sktopic._cli.folder.data import Data
from sktopic._cli.messages import tell
from sktopic._cli.models import can_learn
from sktopic._data.readers.base import Given
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.new_themes import find_new_themes
from sktopic.inspection._analysis.topics import UNASSIGNED

#: Fewer different texts than this make no theme.
_FEWEST = 5
#: So many earlier texts show what was known, and more are not read.
_ENOUGH, _MOST = 100, 10_000


def propose_themes(analysis: Named, codebook: Codebook, earlier: Data | None) -> Named:
    """Add any new themes to the codebook, and return the analysis that knows them."""
    model, texts, mask = analysis.topics.estimator, analysis.X, analysis.is_masked
    known = earlier.answers.texts if earlier else texts[:0]
    if texts[~(analysis.is_blank | texts.isin(known))].nunique() < _FEWEST:
        return analysis
    tell("Looking for new themes ...")
    labels = None
    if earlier and known.nunique() >= _ENOUGH:
        with earlier.embeddings.in_use():
            sample = known.sample(min(len(known), _MOST), random_state=0)
            labels = find_new_themes(Analysis(model, sample), analysis)
        if labels.max() == UNASSIGNED:
            return analysis

    if larger := can_learn(model) and _with_new_topics(analysis, labels):
        named, old = Named(larger, texts, mask=mask), codebook.themes
        new = first_themes(named, old)[len(old) :]
        codebook.themes = old + [Theme(theme.name, hide=PROPOSED) for theme in new]
        codebook.found = {} if labels is None else _missed(named, labels, len(old))
        return analyse(larger, texts, codebook, mask=mask)
    if labels is None or can_learn(model):
        return analysis
    codebook.found = _missed(analysis, labels, None)
    is_marked = np.bincount(analysis.owners_of_pieces, labels != UNASSIGNED) > 0
    tell(
        f"Note: {is_marked.sum():,} documents seem to be about new themes"
        f"{', and count as Other' if codebook.found else ''}. Only ContrastTM proposes "
        "those: fit again."
    )
    return analyse(model, texts, codebook, mask=mask)


def _with_new_topics(analysis: Analysis, labels: NDArray[np.intp] | None) -> Any:
    """Return a model with a topic for each label, or for what its words alone show."""
    from sktopic._models.contrast.derived import with_themes

    model, inner, parts = (
        analysis.topics.estimator,
        analysis.topics.step.model,
        analysis.parts,
    )
    if labels is not None:
        larger = with_themes(inner, Given(parts.X), labels)
    else:
        larger = inner.extend(parts.X) if parts.n_words.any() else inner
    if len(larger.components_) == len(inner.components_):
        return None
    if model is inner:
        return larger
    model = copy.copy(model)
    model.estimator_ = larger
    return model


def _missed(analysis: Analysis, labels: NDArray[np.intp], first: int | None) -> Codes:
    """Return the topics of a new theme's documents, where the model gives old ones.

    The new topics are numbered from ``first``. Without any, those texts get none.
    """
    if analysis.cut is not None:  # A few passages do not decide a document's themes.
        return {}
    pieces, owners, is_new = analysis.pieces, analysis.owners_of_pieces, labels >= 0
    codes: Codes = {}
    for row in np.unique(owners[is_new]).tolist():
        own = slice(*np.searchsorted(owners, [row, row + 1]))
        new = (first + labels[own][is_new[own]]).tolist() if first else []
        others = pieces.own_top[own][pieces.is_counted[own] & ~is_new[own]].tolist()
        given = {*analysis.topics.numbers[analysis.marks[row]]} - {*others}
        if not given or min(given) < (first or np.inf):
            codes[row] = list(dict.fromkeys([*new, *others]))
    return codes
