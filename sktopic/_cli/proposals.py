"""Propose the themes of new documents that the codebook lacks."""

import copy
from typing import Any

import numpy as np
import pandas as pd

from sktopic._cli.coding import analyse, first_themes
from sktopic._cli.findings import Named
from sktopic._cli.folder.codebook import PROPOSED, Codebook, Theme
from sktopic._cli.messages import tell
from sktopic._cli.models import can_learn

#: Fewer different texts than this that fit no theme cannot make one.
_FEWEST = 5


def propose_themes(analysis: Named, codebook: Codebook) -> Named:
    """Add any new themes to the codebook, and return the analysis that knows them."""
    model, texts, parts = analysis.topics.estimator, analysis.X, analysis.parts
    is_left = ~(parts.is_counted | parts.is_blank)
    if not can_learn(model) or len(np.unique(parts.copies[is_left])) < _FEWEST:
        return analysis
    tell("Looking for new themes ...")
    if (larger := _extended(model, texts)) is None:
        return analysis
    known = codebook.themes
    new = first_themes(Named(larger, texts, mask=analysis.is_masked), known)[
        len(known) :
    ]
    codebook.themes = known + [Theme(theme.name, hide=PROPOSED) for theme in new]
    return analyse(larger, texts, codebook, mask=analysis.is_masked)


def _extended(model: Any, texts: pd.Series) -> Any:
    """Return the model with a further topic for each new theme, or None."""
    if inner := getattr(model, "estimator_", None):
        larger = copy.copy(model)
        larger.estimator_ = inner.extend(model._cut(texts).X)
    else:
        larger = model.extend(texts)
    return larger if len(larger.components_) > len(model.components_) else None
