import io

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.text import Text

from sktopic.inspection import EditedTopics, top_documents, topic_table
from sktopic.plotting import (
    DendrogramDisplay,
    PrevalenceDisplay,
    TopWordsDisplay,
    _fonts,
)
from tests.inspection.known import model_of

#: A letter of the Tangut script, which ordinary fonts lack.
RARE = "\U00017000"


def displays(word, planted):
    model = model_of(planted.components, [word, *planted.vocabulary[1:]])
    edited, by = EditedTopics(model, names={1: word}), [word, "b"] * 200
    yield TopWordsDisplay.from_estimator(edited, n_words=2)
    yield DendrogramDisplay.from_estimator(edited)
    yield PrevalenceDisplay.from_estimator(edited, planted.data, by, n_resamples=2)


@pytest.fixture
def installed(monkeypatch):
    """The font files that the system seems to have."""
    files, manager = [], font_manager.fontManager
    own = [font for font in manager.ttflist if "mpl-data" in font.fname]
    monkeypatch.setattr(manager, "ttflist", own)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: files)
    for function in (_fonts._fonts, _fonts._family_with):
        monkeypatch.setattr(_fonts, function.__name__, function.__wrapped__)
    return files


def write_font(path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 700))
    pen.lineTo((900, 0))
    pen.closePath()
    builder, glyph = FontBuilder(1000), pen.glyph()
    builder.setupGlyphOrder([".notdef", "rare"])
    builder.setupCharacterMap({ord(RARE): "rare"})
    builder.setupGlyf({".notdef": glyph, "rare": glyph})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "rare": (1000, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Rare Script", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


def test_a_font_that_is_installed_is_used(installed, planted, tmp_path):
    installed.append(write_font(tmp_path / "rare.ttf"))
    for display in displays(RARE, planted):
        # matplotlib warns of any letter that it cannot draw.
        display.figure_.savefig(io.BytesIO())
        texts = [t for t in display.figure_.findobj(Text) if RARE in t.get_text()]
        assert {text.get_fontfamily()[-1] for text in texts} == {"Rare Script"}


def test_a_missing_font_is_named(installed, planted):
    with pytest.warns(UserWarning, match=f"No installed font has '{RARE}'.*Noto"):
        next(displays(RARE, planted))


def test_a_lone_surrogate_is_drawn_and_shown(planted):
    for display in displays("bad\ud800", planted):
        display.figure_.savefig(svg := io.StringIO(), format="svg")
        assert "bad?" in svg.getvalue()
    model = model_of(planted.components, ["bad\ud800", *planted.vocabulary[1:]])
    texts = [f"bad\ud800 {text}" for text in planted.data]
    assert topic_table(model, texts).at[0, "words"].startswith("bad?, ")
    assert top_documents(model, texts)["text"].str.startswith("bad? ").all()
