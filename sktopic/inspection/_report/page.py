"""Fill the templates, and put all styles and scripts into the page itself."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib.resources import files
from math import isnan
from typing import Any

from sktopic.inspection._report.periods import show_span

_LIBRARIES = "d3.min.js", "plot.umd.min.js"
_STYLES = "base", "summary", "tables", "reading", "charts"
#: Each comes after those that it imports.
_MODULES = (
    "data",
    "views",
    "copy",
    "tables",
    "words",
    "lists",
    "reader",
    "search",
    "timelines",
    "drivers",
    "map",
)
#: It runs before the page is drawn, which then shows one view in place of them all.
_FIRST_SCRIPT = 'document.documentElement.className = "scripted";'
_DATA = '<script id="data" type="application/json">'

_MOST_BYTES, _MOST_TEXTS, _FEWEST_TEXTS = 4_950_000, 20_000, 200


def render(data_of: Callable[[int], Any], n_texts: int, **context: Any) -> bytes:
    """Return the page. Its scripts get ``data_of`` as many texts as there is room for.

    The templates get the ``context``.
    """
    before, _, after = _fill(context).partition(_DATA)
    room, n = _MOST_BYTES - len(_encode(before + after)), min(n_texts, _MOST_TEXTS)
    while len(data := _pack(data_of(n), room)) > room and n > _FEWEST_TEXTS:
        n = max(int(0.9 * n * room / len(data)), _FEWEST_TEXTS)
    return _encode(before + _DATA) + data + _encode(after)


def _pack(content: Any, room: int) -> bytes:
    """Return JSON. Only if that is too long is it gzipped, into a string of Base64.

    What is plain can be audited, by a person or by a mail filter.
    """
    plain = _encode(as_json(content))
    if len(plain) <= room:
        return plain
    return b'"' + b64encode(gzip.compress(plain, 6, mtime=0)) + b'"'


def _encode(text: str) -> bytes:
    # Scraped text can hold lone surrogates, which UTF-8 has no bytes for.
    return text.encode(errors="replace")


@cache
def _templates() -> Any:
    import jinja2

    environment = jinja2.Environment(
        # Indents would be a good part of a large report.
        loader=jinja2.FunctionLoader(
            lambda name: re.sub(r"\n\s+", "\n", _read("templates", name))
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"percent": percent, "digits": digits, "counted": counted}
    environment.globals["span"] = show_span
    return environment


def _fill(context: dict[str, Any]) -> str:
    libraries = [_read("vendor", name) for name in _LIBRARIES]
    # Modules inside a page cannot import each other, so they become one.
    program = "".join(_read("static", f"{name}.js") for name in _MODULES)
    program = re.sub(r"(?m)^import [^;]+;\n|^export ", "", program)
    template = _templates().get_template("report.html")
    return template.render(
        **context,
        style="".join(_read("static", f"{name}.css") for name in _STYLES),
        print_style=_read("static", "print.css"),
        licences=_read("vendor", "LICENSES"),
        first_script=_FIRST_SCRIPT,
        libraries=libraries,
        program=program,
        # The page's security policy lets these scripts run, and no other.
        digests=[
            b64encode(sha256(script.encode()).digest()).decode()
            for script in [_FIRST_SCRIPT, *libraries, program]
        ],
    )


def _read(*path: str) -> str:
    return files(__package__).joinpath(*path).read_text("utf-8")


def as_json(content: Any) -> str:
    """Return compact JSON that cannot end the script element that holds it."""
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", r"\u003c")


def percent(share: float, whole: bool = False) -> str:
    """Return a share in whole percent, or in tenths if it is small."""
    n_decimals = int(0 < share < 0.0995 and not whole)
    return "\u2013" if isnan(share) else f"{share:.{n_decimals}%}"


def digits(number: float) -> str:
    """Return a whole number with its thousands set apart."""
    return f"{number:,.0f}"


def counted(n: int, noun: str) -> str:
    """Return a number with its noun, as in "1,200 documents"."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
