"""Read a fitted topic model."""

from sktopic.inspection._edits import EditedTopics
from sktopic.inspection._llm.chat import ChatNamer
from sktopic.inspection._llm.prompts import name_topics
from sktopic.inspection._report.api import topic_report
from sktopic.inspection._statistics.checks import checked_counts
from sktopic.inspection._statistics.drivers import outcome_table
from sktopic.inspection._statistics.effects import topic_effects
from sktopic.inspection._statistics.prevalence import topic_prevalence
from sktopic.inspection._statistics.tree import topic_tree
from sktopic.inspection._views.alignment import align_topics
from sktopic.inspection._views.coding import documents_to_code
from sktopic.inspection._views.explain import explain
from sktopic.inspection._views.mentions import mention_table
from sktopic.inspection._views.pyldavis import pyldavis_arguments
from sktopic.inspection._views.tables import document_table, top_documents, topic_table
from sktopic.inspection._views.top_words import top_words

__all__ = [
    "ChatNamer",
    "EditedTopics",
    "align_topics",
    "checked_counts",
    "document_table",
    "documents_to_code",
    "explain",
    "mention_table",
    "name_topics",
    "outcome_table",
    "pyldavis_arguments",
    "top_documents",
    "top_words",
    "topic_effects",
    "topic_prevalence",
    "topic_report",
    "topic_table",
    "topic_tree",
]
