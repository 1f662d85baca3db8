"""Read a fitted topic model."""

from sktopic.inspection._alignment import align_topics
from sktopic.inspection._chat import ChatNamer
from sktopic.inspection._edits import EditedTopics
from sktopic.inspection._effects import topic_effects
from sktopic.inspection._explain import explain
from sktopic.inspection._naming import name_topics
from sktopic.inspection._prevalence import topic_prevalence
from sktopic.inspection._pyldavis import pyldavis_arguments
from sktopic.inspection._report.report import topic_report
from sktopic.inspection._tables import document_table, top_documents, topic_table
from sktopic.inspection._top_words import top_words
from sktopic.inspection._tree import topic_tree

__all__ = [
    "ChatNamer",
    "EditedTopics",
    "align_topics",
    "document_table",
    "explain",
    "name_topics",
    "pyldavis_arguments",
    "top_documents",
    "top_words",
    "topic_effects",
    "topic_prevalence",
    "topic_report",
    "topic_table",
    "topic_tree",
]
