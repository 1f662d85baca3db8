"""Read a file of themes and their keywords."""

import json
import re
from pathlib import Path
from typing import Any

from sktopic._cli.files.decoding import read_text

_FORM = "Write a theme on each line, as in 'Billing: invoice, refund'."
#: Without a comma, more words than this are a sentence and not one keyword.
_LONGEST_KEYWORD = 3


def read_seeds(path: Path) -> dict[str, Any]:
    """Return ``seed_topics`` from JSON, or from lines of a name and its keywords."""
    try:
        text, _ = read_text(path)
    except ValueError as error:
        raise ValueError(f"Cannot read {path}. Save it as UTF-8 text.") from error
    if text.lstrip().startswith("["):
        raise ValueError(
            f'{path} holds a list. Write JSON as in {{"Billing": ["invoice"]}}.'
        )
    if text.lstrip().startswith("{"):
        try:
            pairs = json.loads(text, object_pairs_hook=list)
        except ValueError as error:
            raise ValueError(
                f"{path} is not valid JSON: {error}. Correct it."
            ) from error
    else:
        lines = enumerate(map(str.strip, text.split("\n")), 1)
        pairs = [_theme(path, n, line) for n, line in lines if line and line[0] != "#"]
    if not pairs:
        raise ValueError(f"{path} has no theme. {_FORM}")
    names = [name for name, _ in pairs]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{path} has {twice[0]!r} twice. Put its keywords together.")
    return dict(pairs)


def _theme(path: Path, number: int, line: str) -> tuple[str, Any]:
    name, _, rest = line.replace("\uff1a", ":").partition(":")
    keywords = [word.strip(" \t\"'[]") for word in re.split("[,;\uff0c\u3001]", rest)]
    keywords = list(filter(None, keywords))
    if not (name.strip() and keywords):
        raise ValueError(f"Line {number} of {path} is {line[:60]!r}. {_FORM}")
    is_sentence = len(keywords) == 1 and len(rest.split()) > _LONGEST_KEYWORD
    return name.strip(), keywords[0] if is_sentence else keywords
