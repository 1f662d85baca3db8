"""Find the name and the description in a language model's reply."""

import json
import re
from typing import Any

from sktopic.inspection._analysis.topics import shorten

_LONGEST_REPLY, _LONGEST_NAME, _LONGEST_DESCRIPTION = 2_000, 80, 300
#: The prompt asks for a name of at most this many words.
_MOST_WORDS = 5
_THOUGHTS = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)
_LABEL = re.compile(
    r"^[\W\d]*(?:topic )?(name|title|description)\W*?(?::|\W*$)", re.IGNORECASE
)
_LATER_LABEL = re.compile(r"(?i)[ \t](?=\W{0,9}description\W{0,9}:)")
# A model that answers in the texts' language often translates the labels too.
_TRANSLATED_LABEL = re.compile(
    r"(?:\d[.)] [*_]*)?[^\s\d:\uff1a]+(?P<more>(?: [^\s:\uff1a]+){0,2}?)"
    r" ?[:\uff1a](?!//)"
)
_INABILITY = r"(?:can.?t|cannot|unable to|not able to|won.t|will not)"
#: This speaks of the task, so it is no name, wherever it stands.
_REFUSAL = re.compile(
    r"(?i)\W*(?:as an ai\b|(?:(?:i.m |i am )?sorry|unfortunately)?\W*(?:but )?"
    rf"(?:i(?:.m| am)? )?{_INABILITY} (?:help|assist|comply)"
    r"(?:\W*$| with (?:th(?:at|is)|your)\b| you\b))"
)
#: So does a refusal start, but also a theme such as "I Can't Log In".
_EXCUSE = re.compile(
    r"(?i)\W*(?:sorry|unfortunately|my apolog"
    rf"|i(?:.m| am)? (?:{_INABILITY}|sorry|afraid|must decline|refuse|apologi"
    r"|don.t|do not))"
)


class UnusableReplyError(ValueError):
    """The server answered, but with nothing that could be a name."""


def parse_reply(reply: Any) -> tuple[str, str]:
    """Return the name and the description in two labelled or bare lines, or in JSON."""
    if not isinstance(reply, str | None):
        raise UnusableReplyError(f"the reply is a {type(reply).__name__}, not a text")
    reply = _THOUGHTS.sub("", reply or "")
    if len(reply) > _LONGEST_REPLY:
        raise UnusableReplyError("the reply is endless")
    labelled, bare = _sort_lines(_lines(reply))
    if not labelled.get("name") and bare and _is_excuse(bare[0]):
        raise UnusableReplyError("the model refused")
    bare = _without_labels(bare)
    name = labelled.get("name") or (bare.pop(0) if bare else "")
    if _REFUSAL.match(name) or (_is_excuse(name) and len(name.split()) > _MOST_WORDS):
        raise UnusableReplyError("the model refused")
    if not any(map(str.isalnum, name)) or name.startswith(("<a title", "{")):
        raise UnusableReplyError("the reply holds no name")
    if len(name) > _LONGEST_NAME:
        raise UnusableReplyError("the name is endless")
    description = labelled.get("description") or (bare[0] if bare else "")
    return name.rstrip("."), shorten(description, _LONGEST_DESCRIPTION)


def _lines(reply: str) -> list[str]:
    try:
        fields = json.loads(reply[reply.find("{") : reply.rfind("}") + 1])
    except (ValueError, RecursionError):
        return _LATER_LABEL.sub("\n", reply).splitlines()
    return [f"{key}: {text}" for key, text in fields.items() if isinstance(text, str)]


def _sort_lines(lines: list[str]) -> tuple[dict[str, str], list[str]]:
    """Return the texts after the prompt's labels, and the other lines with content."""
    labelled: dict[str, str] = {}
    bare = []
    for line in lines:
        if label := _LABEL.match(line):
            kind = label[1].lower().replace("title", "name")
            labelled.setdefault(kind, _plain(line[label.end() :]))
        elif not line.startswith("```"):
            bare.append(_plain(line))
    return labelled, [line for line in bare if line and line[-1] not in ":\uff1a"]


def _without_labels(lines: list[str]) -> list[str]:
    """Drop the first two lines' labels: one word, or a few if both lines have one."""
    labels = list(map(_TRANSLATED_LABEL.match, lines[:2]))
    have_both = len(labels) == 2 and all(labels)
    return [
        _plain(line[label.end() :])
        if label and (have_both or not label["more"])
        else line
        for line, label in zip(lines, labels, strict=False)
    ]


def _is_excuse(line: str) -> bool:
    """Tell a sentence that declines from a title that starts like one."""
    is_sentence = line.endswith(".") or len(line.split()) > _MOST_WORDS
    return is_sentence and bool(_EXCUSE.match(line))


def _plain(text: str) -> str:
    """Return one line without Markdown's marks, quotes or control characters."""
    printable = "".join(
        c for c in " ".join(text.split()) if c.isprintable() or c == "\u200c"
    )
    return printable.lstrip("#- ").strip('*_`"\u201c\u201d ')
