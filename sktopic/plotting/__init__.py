"""Plots of topic models, as scikit-learn Displays on matplotlib."""

from sktopic.plotting._alignment import AlignmentDisplay
from sktopic.plotting._dendrogram import DendrogramDisplay
from sktopic.plotting._document_map import DocumentMapDisplay
from sktopic.plotting._effects import EffectsDisplay
from sktopic.plotting._loss_curve import LossCurveDisplay
from sktopic.plotting._metric_curve import MetricCurveDisplay
from sktopic.plotting._prevalence import PrevalenceDisplay
from sktopic.plotting._search import SearchHeatmapDisplay
from sktopic.plotting._top_words import TopWordsDisplay

__all__ = [
    "AlignmentDisplay",
    "DendrogramDisplay",
    "DocumentMapDisplay",
    "EffectsDisplay",
    "LossCurveDisplay",
    "MetricCurveDisplay",
    "PrevalenceDisplay",
    "SearchHeatmapDisplay",
    "TopWordsDisplay",
]
