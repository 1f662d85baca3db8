"""Fill the templates, and put all styles and scripts into the page itself."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from math import isnan
from typing import Any

_LIBRARIES = "d3.min.js", "plot.umd.min.js"
_MODULES = "order.js", "details.js", "search.js", "timelines.js", "map.js"


def render(data: dict[str, Any], **context: Any) -> str:
    """Return the page. Its scripts get ``data``, and its templates the rest."""
    import jinja2

    folder = files(__package__)

    def read(*path: str) -> str:
        return folder.joinpath(*path).read_text("utf-8")

    environment = jinja2.Environment(
        # Indents would be a good part of a large report.
        loader=jinja2.FunctionLoader(
            lambda name: re.sub(r"\n\s+", "\n", read("templates", name))
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"percent": percent, "digits": digits, "counted": counted}
    libraries = [read("vendor", name) for name in _LIBRARIES]
    modules = [read("static", name) for name in _MODULES]
    return environment.get_template("report.html").render(
        **context,
        data=as_json(data),
        style=read("static", "report.css"),
        print_style=read("static", "print.css"),
        licences=read("vendor", "LICENSES"),
        libraries=libraries,
        modules=modules,
        # The page's security policy lets these scripts run, and no other.
        digests=[
            b64encode(sha256(script.encode()).digest()).decode()
            for script in libraries + modules
        ],
    )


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
