"""Read the codes that people have given to some of the documents."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from sktopic._text.tables import as_pandas

_FORM = "Give each document a code, a list of codes, or None if it is not coded."


def other_of(classes: NDArray[Any]) -> Any:
    """Return the label of a text that fits no code, which is of the codes' type."""
    return {"b": False, "i": -1, "f": -1.0}.get(classes.dtype.kind, "Other")


@dataclass(frozen=True, eq=False)
class Codes:
    """A classifier's ``y``."""

    #: Each document's codes. None if it is not coded, and none if no code fits.
    lists: list[list[Any] | None]
    #: Whether some came as a list, and so ``predict`` gives lists.
    has_lists: bool

    @classmethod
    def read(cls, y: Any, model: str) -> Self:
        """Check ``y``. ``model`` is the estimator's name."""
        if y is None:
            raise ValueError(
                f"{model} requires y to be passed, but the target y is None. {_FORM}"
            )
        if not isinstance(y := as_pandas(y), list | tuple | pd.Series):
            y = np.asarray(y)
            if y.ndim == 0 or y.shape[1:] not in ((), (1,)):
                raise ValueError(
                    f"y should be a 1d array, but has the shape {y.shape}. {_FORM}"
                )
            y = column_or_1d(y, warn=True)
        values = list(y)
        has_lists = any(_is_list(value) and len(value) for value in values)
        return cls(list(map(_as_list, values)), has_lists)

    @property
    def rows(self) -> NDArray[np.intp]:
        """The positions of the coded documents."""
        return np.flatnonzero([own is not None for own in self.lists])

    @property
    def has_several(self) -> bool:
        """Whether any document has more than one code."""
        return any(len(set(own or ())) > 1 for own in self.lists)

    def check_length(self, n_documents: int) -> None:
        """Refuse another number of documents."""
        if n_documents != len(self.lists):
            raise ValueError(
                f"X has {n_documents} documents, but y has {len(self.lists)} labels. "
                + _FORM
            )

    def classes(self, given: Any = None) -> NDArray[Any]:
        """Return the sorted codes, or those ``given``, and "Other" if it is in use."""
        used = chain.from_iterable(filter(None, self.lists))
        codes = list(dict.fromkeys(used if given is None else given))
        if len({isinstance(code, str) for code in codes}) > 1:
            raise ValueError("The codes mix text and numbers. Convert them to text.")
        classes = np.array(codes)
        classes = classes.astype(np.int64) if classes.dtype.kind == "u" else classes
        if classes.dtype.kind == "f":
            assert_all_finite(classes, input_name="y")
        if classes.dtype.kind not in "biU":
            check_classification_targets(classes)
        if not set(codes) - {other_of(classes)}:
            raise ValueError(f"No document has a code, so there is no class. {_FORM}")
        return np.union1d(classes, [other_of(classes)] if [] in self.lists else classes)

    def marks(self, classes: NDArray[Any]) -> NDArray[np.bool_]:
        """Return whether each coded document has each class."""
        columns = {code: column for column, code in enumerate(classes.tolist())}
        marks = np.zeros((len(self.rows), len(classes)), bool)
        for own, row in zip(marks, self.rows, strict=True):
            for code in self.lists[row] or [other_of(classes)]:
                if code not in columns:
                    raise ValueError(
                        f"y has the label {code}, which is not among the classes. Pass "
                        "all labels as classes= in the first call to partial_fit."
                    )
                own[columns[code]] = True
        return marks

    def agreement(self, found: Self, other: Any, weights: Any) -> float:
        """Return the micro-averaged F1 of the ``found`` codes, on the coded rows."""
        self.check_length(len(found.lists))
        if not len(rows := self.rows):
            raise ValueError("No document is coded, so none can be scored.")
        pairs = [
            (set(self.lists[row] or [other]), set(found.lists[row] or ()))
            for row in rows
        ]
        counts = [(2 * len(a & b), len(a) + len(b)) for a, b in pairs]
        weights = None if weights is None else np.asarray(weights)[rows]
        shared, total = np.average(counts, axis=0, weights=weights)
        return float(shared / total)


def _is_list(value: Any) -> bool:
    return np.iterable(value) and not isinstance(value, str | bytes)


def _is_blank(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else bool(pd.isna(value))


def _as_list(value: Any) -> list[Any] | None:
    given = list(value) if _is_list(value) else [value]
    if isinstance(value, Mapping) or any(map(_is_list, given)):
        raise ValueError(f"y holds {value!r}, which is no code. {_FORM}")
    # Splitting a blank cell at its bars gives [""], which must not mean "Other".
    codes = [code for code in given if not _is_blank(code)]
    return codes if codes or not given else None
