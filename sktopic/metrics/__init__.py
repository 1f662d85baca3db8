"""Measures of topics, as functions and as scikit-learn scorers."""

from sktopic.metrics._clustering import (
    alignment_matrix,
    dunn_score,
    enrichment_score,
    tag_agreement,
)
from sktopic.metrics._coherence import c_v_score, npmi_score, quality_score
from sktopic.metrics._diversity import diversity_score, irbo_score
from sktopic.metrics._scorers import (
    ari_scorer,
    c_v_scorer,
    diversity_scorer,
    irbo_scorer,
    make_topic_scorer,
    nmi_scorer,
    npmi_scorer,
    quality_scorer,
)

__all__ = [
    "alignment_matrix",
    "ari_scorer",
    "c_v_score",
    "c_v_scorer",
    "diversity_score",
    "diversity_scorer",
    "dunn_score",
    "enrichment_score",
    "irbo_score",
    "irbo_scorer",
    "make_topic_scorer",
    "nmi_scorer",
    "npmi_score",
    "npmi_scorer",
    "quality_score",
    "quality_scorer",
    "tag_agreement",
]
