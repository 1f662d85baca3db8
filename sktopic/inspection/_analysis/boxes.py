"""Read columns of ticked boxes, such as "Email, Chat", and leave "Austin, TX" whole."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import pandas as pd

from sktopic._data.categories import tidy_label

#: The parts of each different cell.
Parts = dict[str, tuple[str, ...]]

_OUTSIDE_BRACKETS = r"(?![^(\[]*[)\]])"
_COMMA = r"(?:(?<!\d),|,(?!\d{3}\b)|[\uff0c\u3001])"
_SEPARATORS = r"\|", r"[;\uff1b]", _COMMA
#: A list of texts as Python or JSON writes it.
_LIST = re.compile(r"""\[(["'].*["'])?\]""")
_DECIMAL = re.compile(r"[^\d,]*\d+(,\d+)?[^\d,]*")
#: The share of the parts of combinations that must show themselves to be boxes.
_LEAST_FREE = 1 / 3
#: Half of the pairs of so many of the commonest boxes are ticked together.
_N_COMMONEST = 5


def is_ticked(column: pd.Series) -> bool:
    """Tell whether the cells of a column list boxes, each of which is a group."""
    return read_boxes(column) is not None


def read_boxes(column: pd.Series) -> pd.Series | None:
    """Return a row for each ticked box, under its cell's label. None if there are none.

    Lists and sets always hold boxes. Texts do if the column as a whole shows it.
    """
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.PeriodDtype):
        return None
    cells = column.dropna().astype(object)
    if any(map(_is_collection, cells)):
        cells = cells.map(lambda cell: list(cell) if _is_collection(cell) else [cell])
    elif pd.api.types.infer_dtype(cells) == "string" and (
        parts := _split(Counter(cells))
    ):
        cells = cells.map(parts.get)
    else:
        return None
    ticked = cells.map(lambda own: list(dict.fromkeys(map(tidy_label, own))))
    boxes = ticked.explode().dropna()
    return boxes.astype(pd.CategoricalDtype(_in_order(boxes.unique(), column)))


def _is_collection(cell: Any) -> bool:
    # A tuple is one document's label.
    return isinstance(cell, list | set | frozenset | np.ndarray)


def _in_order(boxes: Iterable[Any], column: pd.Series) -> list[Any]:
    """Sort boxes as numbers, or as the column's own categories, or by the alphabet."""
    labels = pd.Series(sorted(boxes, key=lambda box: str(box).casefold()), dtype=object)
    ranks = pd.to_numeric(labels, errors="coerce")
    if ranks.isna().any() and isinstance(column.dtype, pd.CategoricalDtype):
        ranks = labels.map({label: n for n, label in enumerate(column.cat.categories)})
    return (labels if ranks.isna().any() else labels[ranks.argsort()]).tolist()


def _split(counts: Counter[str]) -> Parts | None:
    """Return each different text's boxes, by the first separator that gives any."""
    if all(map(_LIST.fullmatch, counts)):
        with suppress(SyntaxError, ValueError):
            return {c: tuple(map(str, ast.literal_eval(c))) for c in counts}
    if all(map(_DECIMAL.fullmatch, counts)):
        return None
    for separator in _SEPARATORS:
        pattern = re.compile(separator + _OUTSIDE_BRACKETS)
        if not any(map(pattern.search, counts)):
            continue
        parts = {
            cell: tuple(filter(None, map(str.strip, pattern.split(cell))))
            for cell in counts
        }
        # Labels seldom hold another separator, but often a comma.
        is_comma = separator == _COMMA
        parts = _respelled(_rejoined(parts) if is_comma else parts, counts)
        if _are_free(parts, counts) and (not is_comma or _are_varied(parts, counts)):
            return parts
    return None


def _respelled(parts: Parts, counts: Counter[str]) -> Parts:
    """Give "chat" and "Chat" the spelling of the commonest cell that begins with it."""
    usual: dict[str, str] = {}
    cells = [parts[cell] for cell, _ in counts.most_common()]
    for part in [p for own in cells for p in own[:1]] + [
        p for own in cells for p in own
    ]:
        usual.setdefault(part.casefold(), part)
    return {c: tuple(usual[p.casefold()] for p in own) for c, own in parts.items()}


def _rejoined(parts: Parts) -> Parts:
    """Mend the labels that hold a comma, whose pieces do not occur apart."""
    # The empty text stands for either end of a cell.
    before, after = defaultdict(list), defaultdict(set)
    for own in parts.values():
        for left, right in pairwise(["", *map(str.casefold, own), ""]):
            before[right].append(left)
            after[left].add(right)
    tied = {part for part, lefts in before.items() if part and len(set(lefts)) == 1}
    heads = {part for part, rights in after.items() if rights <= tied}

    def is_one(left: str, right: str) -> bool:
        first, second = left.casefold(), right.casefold()
        if first in heads:
            return True
        # A piece in lower case goes on with a label, unless one person wrote it in.
        goes_on = right[0].islower() and not left[0].islower()
        is_bound = second in tied or after[first] == {second}
        return (
            goes_on and is_bound and len(before[second]) > 1 and second not in after[""]
        )

    def rejoin(own: tuple[str, ...]) -> tuple[str, ...]:
        labels = list(own[:1])
        for left, right in pairwise(own):
            labels.append(f"{labels.pop()}, {right}" if is_one(left, right) else right)
        return tuple(labels)

    return {cell: rejoin(own) for cell, own in parts.items()}


def _are_free(parts: Parts, counts: Counter[str]) -> bool:
    """Tell whether parts occur alone or in any place, unlike surnames and states."""
    starts, ends = defaultdict(set), defaultdict(set)
    leading, trailing = Counter[str](), Counter[str]()
    for cell, own in parts.items():
        for place, part in enumerate(own):
            starts[part].add(place)
            ends[part].add(len(own) - place)
        for left, right in pairwise(own):
            leading[left] += counts[cell]
            trailing[right] += counts[cell]
    free = {own[0] for own in parts.values() if len(own) == 1}
    free |= {part for part in starts if len(starts[part]) > 1 and len(ends[part]) > 1}
    return all(
        sum(side[part] for part in free) >= _LEAST_FREE * side.total() > 0
        for side in (leading, trailing)
    )


def _are_varied(parts: Parts, counts: Counter[str]) -> bool:
    """Tell whether parts combine in many ways, unlike a town and its one country."""
    several = {cell: own for cell, own in parts.items() if len(own) > 1}
    sizes = Counter[str]()
    for cell, own in several.items():
        sizes.update(dict.fromkeys(own, counts[cell]))
    commonest = {part for part, _ in sizes.most_common(_N_COMMONEST)}
    together = {
        pair
        for own in several.values()
        for pair in combinations(sorted(commonest.intersection(own)), 2)
    }
    steps = {step for own in several.values() for step in pairwise(own)}
    firsts, lasts = ({own[end] for own in several.values()} for end in (0, -1))
    is_tree = len(steps) == len(dict(steps)) and firsts.isdisjoint(lasts)
    # Two boxes have just one combination, and parts that all stand alone are groups.
    kinds = {part for own in parts.values() for part in own}
    alone = {own[0] for own in parts.values() if len(own) == 1 and "," not in own[0]}
    n_pairs = len(commonest) * (len(commonest) - 1) / 2
    is_mixed = not is_tree and len(together) >= n_pairs / 2
    return len(kinds) == 2 or kinds == alone or is_mixed
