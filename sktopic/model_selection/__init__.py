"""Compare topic models, and find out which topics to trust."""

from sktopic.model_selection._compare import compare_models
from sktopic.model_selection._stability import topic_stability

__all__ = ["compare_models", "topic_stability"]
