"""Name, merge and hide topics without refitting."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Integral
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from sklearn.utils import check_scalar

from sktopic._utils.files import write_atomically
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.reading import infer_shares
from sktopic.inspection._analysis.topics import Edits, Floats, Topics
from sktopic.inspection._statistics.tree import joined_positions, link_documents
from sktopic.metrics._topic_step import TopicStep

_FORMAT = "sktopic.EditedTopics"
_VERSION = 1


class EditedTopics:
    """A fitted model, with topics named, merged and hidden for reading.

    Pass it in place of the estimator to any table, plot or report. The model is not
    changed, and topics keep their numbers. The parameters are also attributes, which
    can be changed later.

    Parameters
    ----------
    estimator : fitted estimator
        A topic model: alone, in a Pipeline, or in a search.
    names : dict of int to str, default=None
        Names by topic number. Other topics have the name of their seeds, or an
        automatic one. ``topic_table(model, X)["name"]`` fixes those for other data.
    merged : list of lists of int, default=()
        Groups of topics that become one, under the lowest of their numbers. Shares
        add up, and the words follow the members' sizes. Naming or hiding any member
        names or hides the group.
    hidden : list of int, default=()
        Topics to leave out. The others' shares stay as they are, and a document whose
        top topic is hidden is unassigned.
    descriptions : dict of int to str, default=None
        A sentence on each topic, by its number, for ``topic_table`` and the report.

    Examples
    --------
    >>> from sklearn.decomposition import NMF
    >>> from sklearn.feature_extraction.text import CountVectorizer
    >>> from sklearn.pipeline import make_pipeline
    >>> from sktopic.inspection import EditedTopics, top_words
    >>> texts = ["cat cat cat dog", "cat cat dog", "bus bus car"]
    >>> model = make_pipeline(CountVectorizer(), NMF(2)).fit(texts)
    >>> top_words(EditedTopics(model, names={1: "Traffic"}, hidden=[0]), 2)
    [['bus', 'car']]
    """

    #: Of the model's topics, in the documents that ``reduced`` was given.
    _sizes: Floats | None = None
    #: For objects that were pickled without any.
    descriptions: Mapping[int, str] = MappingProxyType({})

    def __init__(
        self,
        estimator: Any,
        *,
        names: Mapping[int, str] | None = None,
        merged: Iterable[Iterable[int]] = (),
        hidden: Iterable[int] = (),
        descriptions: Mapping[int, str] | None = None,
    ) -> None:
        if isinstance(estimator, EditedTopics):
            raise TypeError(
                "These topics are edited already. Change their names, merged or hidden "
                "attribute, or start again from their estimator attribute."
            )
        self.estimator = estimator
        self.names = _as_dict(names, "names")
        self.descriptions = _as_dict(descriptions, "descriptions")
        self.merged = [
            _as_list(group, "merged", "[[1, 4], [2, 7]]")
            for group in _as_list(merged, "merged", "[[1, 4], [2, 7]]")
        ]
        self.hidden = _as_list(hidden, "hidden", "[3]")
        self._resolve()

    def __repr__(self) -> str:
        return (
            f"EditedTopics({type(self.estimator).__name__}(...), names={self.names}, "
            f"merged={self.merged}, hidden={self.hidden})"
        )

    @classmethod
    def reduced(
        cls, estimator: Any, X: Any, n_topics: int, *, mixtures: Any = None
    ) -> Self:
        """Merge the most alike topics, as :func:`topic_tree` does, until few are left.

        With as many as the model has ``parents_``, the topics are its broad themes.

        Parameters
        ----------
        estimator : fitted estimator or EditedTopics
            A topic model. Earlier edits stay in force.
        X : documents or matrix
            What the estimator takes, usually the corpus that it was fitted on.
        n_topics : int
            How many visible topics to leave.
        mixtures : array-like of shape (n_documents, n_components), default=None
            The topic model's ``transform`` of ``X``, if it is at hand or needs side
            inputs.

        Returns
        -------
        edited : EditedTopics
            The model, with the topics under each of ``n_topics`` parents merged.
        """
        analysis = Analysis(estimator, X, mixtures)
        topics, linkage = analysis.topics, link_documents(analysis)
        check_scalar(n_topics, "n_topics", Integral, min_val=1, max_val=len(topics))
        topics.sizes, n_joins = analysis.sizes, len(topics) - n_topics
        nodes = joined_positions(linkage)[: len(topics) + n_joins]
        tops = sorted({*range(len(nodes))} - {*linkage[:n_joins, :2].flat})
        groups = sorted(sorted(topics.members_at(nodes[node])) for node in tops)

        earlier = estimator if isinstance(estimator, cls) else cls(topics.estimator)
        members, names, hidden, described = earlier._resolve()
        kept = {number: names[number] for number in hidden & names.keys()}
        for group in groups:
            if names.keys() & group and (name := topics.given_name(group)):
                kept[group[0]] = name
        groups += [members[number] for number in hidden]
        merged = [group for group in groups if len(group) > 1]
        edited = cls(topics.estimator, names=kept, merged=merged, hidden=sorted(hidden))
        edited.descriptions = {
            n: described[n] for n in described if members[n] in groups
        }
        edited._sizes = analysis.sizes
        return edited

    def transform(self, X: Any, *, mixtures: Any = None) -> Floats:
        """Return each document's shares of the visible topics.

        Parameters
        ----------
        X : documents or matrix
            What the estimator takes.
        mixtures : array-like of shape (n_documents, n_components), default=None
            The topic model's ``transform`` of ``X``, if it is at hand or needs side
            inputs.

        Returns
        -------
        shares : ndarray of shape (n_documents, n_visible_topics)
            The columns follow the topics' numbers. Rows sum to 1, less the shares of
            hidden topics. For ``NMF``, a document without known words has zeros.
        """
        topics = Topics(self)
        shares = topics.add_up(infer_shares(topics.step, X, mixtures))
        return shares[:, topics.is_visible]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the edits, without the model, to a JSON file.

        Parameters
        ----------
        path : str or path-like
            The file, which is replaced if it exists.
        """
        self._resolve()
        content = {
            "format": _FORMAT,
            "version": _VERSION,
            "names": {int(topic): name for topic, name in self.names.items()},
            "descriptions": {int(t): text for t, text in self.descriptions.items()},
            "merged": [list(map(int, group)) for group in self.merged],
            "hidden": list(map(int, self.hidden)),
            "topics": _fingerprint(self.estimator),
            "sizes": None if self._sizes is None else self._sizes.tolist(),
        }
        text = json.dumps(content, ensure_ascii=False, indent=2) + "\n"
        write_atomically(path, text.encode(errors="backslashreplace"))

    @classmethod
    def load(cls, path: str | PathLike[str], estimator: Any) -> Self:
        """Read edits, and check that they were made for this model.

        Parameters
        ----------
        path : str or path-like
            A file that :meth:`save` wrote.
        estimator : fitted estimator
            The model that was edited.

        Returns
        -------
        edited : EditedTopics
            The model with its edits.
        """
        try:
            content = json.loads(Path(path).read_bytes())
            version = int({_FORMAT: content["version"]}[content["format"]])
            if version == _VERSION:
                names, descriptions = (
                    {int(topic): text for topic, text in texts.items()}
                    for texts in (content["names"], content.get("descriptions", {}))
                )
                merged, hidden, topics = (
                    content[key] for key in ("merged", "hidden", "topics")
                )
                sizes = content.get("sizes")
                sizes = sizes and np.array(sizes, dtype=float).reshape(len(topics))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise ValueError(
                f"Cannot read topic edits from {path} ({error!r}). Pass a file that "
                "EditedTopics.save wrote."
            ) from error
        if version != _VERSION:
            raise ValueError(
                f"{path} has format version {version}, but this sktopic reads version "
                f"{_VERSION}. Upgrade sktopic."
            )
        if topics != _fingerprint(estimator):
            raise ValueError(
                f"The edits in {path} were made for a model with other topics. Pass "
                "that model. After a refit, find each topic's new number with "
                "align_topics, and edit again."
            )
        edited = cls(
            estimator,
            names=names,
            merged=merged,
            hidden=hidden,
            descriptions=descriptions,
        )
        edited._sizes = sizes
        return edited

    def _resolve(self) -> Edits:
        """Check the edits, and return them by group."""
        n_topics = len(TopicStep.find(self.estimator).model.components_)
        in_groups = [topic for group in self.merged for topic in group]
        for topic in [*self.names, *self.descriptions, *in_groups, *self.hidden]:
            is_number = isinstance(topic, Integral) and not isinstance(topic, bool)
            if not (is_number and 0 <= topic < n_topics):
                raise ValueError(
                    f"There is no topic {topic!r}. Use numbers from 0 to "
                    f"{n_topics - 1}, as in the index of topic_table."
                )
        for topic, count in Counter(in_groups).items():
            if count > 1:
                raise ValueError(
                    f"Topic {topic} occurs twice in merged. Put all the topics that "
                    "belong together in one list."
                )
        leaders = np.arange(n_topics)
        for group in filter(None, self.merged):
            leaders[list(group)] = min(group)
        members = {
            int(leader): np.flatnonzero(leaders == leader).tolist()
            for leader in np.unique(leaders)
        }

        hidden = {int(leaders[topic]) for topic in self.hidden}
        if len(hidden) == len(members):
            raise ValueError("Every topic is hidden. Leave at least one.")
        names = _by_group(self.names, members, "name")
        descriptions = _by_group(self.descriptions, members, "description")
        return Edits(members, names, hidden, descriptions)


def _by_group(
    texts: Mapping[int, str], members: dict[int, list[int]], kind: str
) -> dict[int, str]:
    """Return the one name or description of each group of topics that has any."""
    leaders = {topic: leader for leader, group in members.items() for topic in group}
    found: dict[int, str] = {}
    for topic, text in texts.items():
        if not (isinstance(text, str) and text.strip()):
            raise ValueError(f"The {kind} of topic {topic} is {text!r}. Pass a text.")
        leader = leaders[topic]
        if found.setdefault(leader, text) != text:
            verb = "named" if kind == "name" else "described as"
            raise ValueError(
                f"The merged topics {members[leader]} are {verb} both "
                f"{found[leader]!r} and {text!r}. Keep one {kind}."
            )
    return found


def _as_dict(texts: Any, name: str) -> dict[int, str]:
    if not (texts is None or hasattr(texts, "keys")):
        raise ValueError(f"{name} must map numbers to {name}, as in {{0: 'Space'}}.")
    return {} if texts is None else dict(texts)


def _as_list(values: Any, name: str, example: str) -> list[Any]:
    if isinstance(values, str) or not np.iterable(values):
        raise ValueError(f"{name} must look like {example}, but holds {values!r}.")
    return list(values)


def _fingerprint(estimator: Any) -> list[str]:
    return list(map(" ".join, TopicStep.find(estimator).top_features(5)))
