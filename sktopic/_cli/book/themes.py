"""Take in the sheet Themes: names, merges, parents, and hidden and new themes."""

from dataclasses import replace

from sktopic._cli.book.layout import THEMES, stamp_themes
from sktopic._cli.book.reading import Book, Row
from sktopic._cli.files.cells import listed
from sktopic._cli.findings import OTHER, name_key
from sktopic._cli.folder.codebook import HIDDEN, PROPOSED, SHOWN, Codebook, Theme
from sktopic._cli.messages import tell

_HEADINGS = ["topic", "name", "parent", "hide"]
_HIDE = {
    **dict.fromkeys(["yes", "y", "x", "1", "true", "hide", "hidden"], HIDDEN),
    **dict.fromkeys(["", "no", "n", "0", "false"], SHOWN),
    PROPOSED: PROPOSED,
}


class ThemeEdits:
    """Changes a codebook's themes as a workbook asks, and adds to the ``problems``."""

    def __init__(self, book: Book, codebook: Codebook, problems: list[str]) -> None:
        if not book.stamp:
            book.stamp.update(stamp_themes(codebook))
        self._book, self._codebook, self._problems = book, codebook, problems
        self._themes = codebook.themes
        #: The name that each theme had in this workbook at first.
        self._first = {
            number: name
            for number in range(len(self._themes))
            if (name := book.first(THEMES, number, "name"))
        }
        #: The cells that were changed, by theme.
        self._changes: dict[int, dict[str, str]] = {}
        #: The number of each name that a correction may use, the earlier ones included.
        self.numbers = self._by_name(dict(enumerate(t.name for t in self._themes)))
        #: Those that the workbook shows, which an edit may have given to other themes.
        self.shown_numbers = self._by_name(self._first)
        self.numbers |= self.shown_numbers
        #: The row of Other, which is no theme.
        self.other: Row | None = None
        #: Each theme's row.
        self.rows, added = self._find_rows()

        for number, row in self.rows.items():
            self._change(number, row)
        for row in added:
            self._add(row)
        self._merge()
        self.numbers |= self._by_name({n: r.text("name") for n, r in self.rows.items()})
        if not codebook.numbers_with(SHOWN):
            problems.append(f"Every theme on {THEMES} is hidden. Leave at least one.")
        self._tell_of_deleted()

    @staticmethod
    def _by_name(names: dict[int, str]) -> dict[str, int]:
        return {name_key(names[n]): n for n in sorted(names, reverse=True)}

    def _find_rows(self) -> tuple[dict[int, Row], list[Row]]:
        """Tell the themes' rows from new ones, which may be copies of those."""
        rows: dict[int, Row] = {}
        added = []
        for row in self._book.rows(THEMES, _HEADINGS):
            topic, name = row.text("topic"), row.text("name")
            if not (topic.isdecimal() and int(topic) in self._first):
                added.append(row)
            elif (other := rows.setdefault(number := int(topic), row)) is not row:
                rows[number] = row if name == self._first[number] else other
                added.append(other if rows[number] is row else row)
        return rows, list(filter(self._is_theme, added))

    def _is_theme(self, row: Row) -> bool:
        """Tell a new theme from an empty row and from Other, whose edits are none."""
        if (name := name_key(row.text("name"))) == name_key(OTHER):
            self.other = row
        elif name:
            return True
        for text, place in map(row.cell, _HEADINGS[2:]):
            if text:
                tell(f"Note: {place} is not taken in, since its row names no theme.")
        return False

    def _read(self, row: Row, number: int | None) -> dict[str, str]:
        """Return the cells of a row that differ from what they were."""
        changes = {}
        for heading in _HEADINGS[1:]:
            text, place = row.cell(heading)
            if text == self._book.first(THEMES, number, heading):
                continue
            if heading == "hide" and name_key(text) not in _HIDE:
                self._problems.append(f"{place} is {text!r}. Type yes, or nothing.")
            elif heading == "name" and (not text or "|" in text):
                self._problems.append(f"{place} needs a name, and one without a bar.")
            elif heading == "name" and name_key(text) == name_key(OTHER):
                changes["hide"] = HIDDEN
            else:
                changes[heading] = _HIDE[name_key(text)] if heading == "hide" else text
        return changes

    def _change(self, number: int, row: Row) -> None:
        """Edit a theme, and those merged with it unless they have a row again."""
        changes = self._read(row, number)
        group = [n for n, name in self._first.items() if name == self._first[number]]
        for member in group:
            if member == number or (number == group[0] and member not in self.rows):
                self._changes[member] = changes
                self._themes[member] = replace(self._themes[member], **changes)

    def _add(self, row: Row) -> None:
        if "name" not in (changes := self._read(row, None)):
            return
        # It exists if an earlier update has read this row, or if it is typed twice.
        numbers = self._by_name(dict(enumerate(t.name for t in self._themes)))
        number = numbers.get(name_key(changes["name"]), len(self._themes))
        if number == len(self._themes):
            self._themes.append(Theme(changes["name"]))
        self._themes[number] = replace(self._themes[number], **changes)
        self._changes[number] = self._changes.get(number, {}) | changes
        self.rows.setdefault(number, row)

    def _merge(self) -> None:
        """Make the themes of one name alike: as edited, or else as the one joined."""
        for group in self._codebook.merged:
            changes = {number: self._changes.get(number, {}) for number in group}
            ranks = {n: ("name" in changes[n], self._themes[n].hide, n) for n in group}
            theme = self._themes[min(group, key=ranks.__getitem__)]
            for own in changes.values():
                theme = replace(theme, **own | {"name": theme.name})
            for number in group:
                self._themes[number] = theme

    def _tell_of_deleted(self) -> None:
        leaders = self.shown_numbers.values()
        if gone := [repr(self._first[n]) for n in sorted({*leaders} - {*self.rows})]:
            tell(
                f"Note: {THEMES} has lost the rows of {listed(gone, 5)}, which come "
                "back. To drop a theme, type yes under hide."
            )
