"""Read documents by a codebook: with its names and parents, and people's codes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._cli.findings import BAR, OTHER, Named, distinct, name_key
from sktopic._cli.folder.codebook import HIDDEN, PROPOSED, Codebook, Codes, Theme
from sktopic.inspection import EditedTopics
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.mentions import Mentions
from sktopic.inspection._analysis.topics import UNASSIGNED, Topics


def first_themes(analysis: Named, known: Iterable[Theme] = ()) -> list[Theme]:
    """Return the ``known`` themes, and then the model's others as they are named."""
    themes, topics = list(known), analysis.topics
    taken = [OTHER, *(theme.name for theme in themes)]
    names = distinct(analysis.naming.of_topics.loc[len(themes) :], taken)
    if topics.parents is None:
        return themes + list(map(Theme, names))
    parents = pd.Series(topics.parents, topics.numbers)
    has_siblings = parents.duplicated(keep=False)
    # An only child is its own parent, so no other parent may have its name.
    only = names[~has_siblings[names.index]]
    broad = pd.Series(analysis.naming.of_parents)[parents[has_siblings].unique()]
    parent_names = parents.map(distinct(broad.astype(str), only)).fillna("")
    return themes + [Theme(name, parent_names[n]) for n, name in names.items()]


def analyse(model: Any, texts: pd.Series, codebook: Codebook, *, mask: bool) -> Named:
    """Return what the model makes of the texts, with the codebook having the say.

    An empty codebook gets the model's themes, as these texts name them.
    """
    hidden = codebook.numbers_with(HIDDEN, PROPOSED)
    topics = Topics(EditedTopics(model, merged=codebook.merged, hidden=hidden))
    analysis = Named(topics, texts, mask=mask)
    codebook.themes = codebook.themes or first_themes(analysis)
    _correct(analysis, codebook.codes)
    set_names(analysis, codebook)
    return analysis


def set_names(analysis: Named, codebook: Codebook) -> None:
    """Give the topics the codebook's names and parents, in place of their own."""
    topics, naming = analysis.topics, analysis.naming
    themes = [codebook.themes[number] for number in topics.numbers]
    names = [analysis.mask(theme.name) for theme in themes]
    naming.of_topics = pd.Series(names, topics.numbers, name="name")
    if topics.parents is None and not any(theme.parent for theme in themes):
        return
    # A family keeps the model's number for it, unless an earlier one has that.
    own = np.zeros(len(themes), np.intp) if topics.parents is None else topics.parents
    numbers: dict[str, int] = {}
    parents, naming.of_parents = [], {}
    for theme, number in zip(themes, own.tolist(), strict=True):
        name = theme.parent or theme.name
        if number in numbers.values():
            number = max(own.max(), *numbers.values()) + 1
        parents.append(number := numbers.setdefault(name_key(name), int(number)))
        naming.of_parents.setdefault(number, analysis.mask(name))
    for shown in (topics, analysis.parts.topics):
        shown.parents = np.array(parents)
        vars(shown).pop("families", None)


def documents_of(
    analysis: Analysis, codebook: Codebook, number: int
) -> NDArray[np.intp]:
    """Return the documents of a theme, also of a hidden one, the surest first."""
    pieces, group, codes = analysis.pieces, codebook.groups[number], codebook.codes
    rows = np.flatnonzero(pieces.is_counted & np.isin(pieces.own_top, group))
    order = np.argsort(-pieces.mixtures[rows][:, group].sum(axis=1), kind="stable")
    found = pd.unique(analysis.owners_of_pieces[rows[order]])
    given = sorted(row for row, own in codes.items() if {*own} & {*group})
    return np.array([*found[~np.isin(found, list(codes))], *given], np.intp)


def proposed_names(analysis: Analysis, codebook: Codebook) -> NDArray[np.object_]:
    """Return the names of each document's proposed themes."""
    cells = np.full(len(analysis), "", object)
    for number in codebook.numbers_with(PROPOSED):
        rows, name = (
            documents_of(analysis, codebook, number),
            codebook.themes[number].name,
        )
        cells[rows] = [f"{cell}{BAR}{name}" if cell else name for cell in cells[rows]]
    return cells


def as_marks(analysis: Analysis, codes: Codes) -> NDArray[np.bool_]:
    """Return people's codes in the form of ``analysis.marks``."""
    marks = np.zeros_like(analysis.marks)
    for row, numbers in codes.items():
        marks[row, _columns(analysis.topics, numbers)] = True
    return marks


def _columns(topics: Topics, numbers: list[int]) -> list[int]:
    """Return the columns of the visible ones among these topics, in their order."""
    groups = list(enumerate(topics.members.values()))
    return list(dict.fromkeys(c for n in numbers for c, group in groups if n in group))


def _correct(analysis: Analysis, codes: Codes) -> None:
    """Give documents exactly the themes that people have given them."""
    if codes and analysis.cut is not None:
        _overrule(analysis.parts, _of_passages(analysis, codes))
    if codes:
        _overrule(analysis, codes)


def _of_passages(analysis: Any, codes: Codes) -> Codes:
    """Share out each long document's themes among its passages."""
    parts, own = analysis.parts, dict[int, list[int]]()
    for document, numbers in codes.items():
        rows = np.flatnonzero(analysis.cut.owners == document)
        own |= {row: [] for row in rows.tolist()}
        if not numbers:
            continue
        shares = parts.mixtures[rows][:, numbers]
        for row, best in zip(rows.tolist(), shares.argmax(axis=1), strict=True):
            if parts.is_counted[row]:
                own[row].append(numbers[best])
        for number, best in zip(numbers, shares.argmax(axis=0), strict=True):
            if number not in own[rows[best]]:
                own[rows[best]].append(number)
    return own


def _overrule(analysis: Analysis, codes: Codes) -> None:
    topics, found = analysis.topics, analysis.mentions
    is_kept, added = ~np.isin(found.rows, list(codes)), []
    for row, numbers in codes.items():
        columns = _columns(topics, numbers)
        analysis.top[row] = columns[0] if columns else UNASSIGNED
        analysis.is_counted[row] = bool(numbers)
        if not numbers:
            continue
        analysis.nearest[row], analysis.own_top[row] = analysis.top[row], numbers[0]
        analysis.is_filled[row] = True
        analysis.is_blank[row] = analysis.is_stock[row] = False
        analysis.mixtures[row] = 0
        analysis.mixtures[row, numbers] = 1 / len(numbers)
        # The model's stretches stay where it was right. Else the whole text is one.
        own = np.arange(*np.searchsorted(found.rows, [row, row + 1]))
        is_kept[own] = np.isin(found.columns[own], columns)
        end = len((analysis.written or [])[row])
        added += [(row, 0, end, c) for c in columns if c not in found.columns[own]]
    rows = [row for row, numbers in codes.items() if numbers]
    analysis.shares[rows] = topics.add_up(analysis.mixtures[rows])[:, topics.is_visible]
    analysis.sizes = analysis.is_counted @ analysis.mixtures
    entries = np.vstack([np.column_stack(found)[is_kept], *added]).astype(np.intp)
    analysis.mentions = Mentions(*entries[np.lexsort(entries.T[1::-1])].T)
    vars(analysis).pop("marks", None)
