"""Draw words in any script for which a font is installed."""

import warnings
from contextlib import suppress
from functools import cache
from typing import Any

from sktopic._text.cleaning import encodable
from sktopic._utils.extras import import_extra


def add_fonts(figure: Any) -> None:
    """Give the figure's texts further fonts, for the letters that their own lack."""
    lacking: set[str] = set()
    for text in figure.findobj(import_extra("matplotlib.text").Text):
        if text.get_text().isascii():
            continue
        text.set_text(encodable(text.get_text()))
        families = list(text.get_fontfamily())
        for letter in filter(str.isprintable, dict.fromkeys(text.get_text())):
            if not any(_has(_file_of(family), letter) for family in families):
                family = _family_with(letter)
                families += [family] if family else []
                lacking.update("" if family else letter)
        text.set_fontfamily(families)
    if lacking:
        warnings.warn(
            f"No installed font has {''.join(sorted(lacking)[:5])!r}, so boxes are "
            "drawn. Install one, such as Noto Sans for that script, and start Python "
            "again.",
            stacklevel=3,
        )


@cache
def _family_with(letter: str) -> str | None:
    return next((font.name for font in _fonts() if _has(font.fname, letter)), None)


@cache
def _fonts() -> list[Any]:
    """Return the installed fonts, the plain ones first."""
    module = import_extra("matplotlib.font_manager")
    manager = module.fontManager
    # matplotlib lists the fonts once, and misses those that are installed later.
    for file in set(module.findSystemFonts()) - {f.fname for f in manager.ttflist}:
        with suppress(
            OSError, RuntimeError, ValueError
        ):  # Not every font can be scaled.
            manager.addfont(file)
    # The last resort has a box for every letter.
    fonts = [font for font in manager.ttflist if "Last Resort" not in font.name]
    return sorted(fonts, key=lambda font: ("Sans" not in font.name, font.name))


@cache
def _file_of(family: str) -> str:
    module = import_extra("matplotlib.font_manager")
    return module.findfont(module.FontProperties(family=[family]))


def _has(file: str, letter: str) -> bool:
    font = import_extra("matplotlib.font_manager").get_font(file)
    return bool(font.get_char_index(ord(letter)))
