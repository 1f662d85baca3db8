"""Put the results into the tables and figures of docs/reproduction.md."""

import re

import pandas as pd

from reproduction import protocol, report_figures, report_tables

PAGE = protocol.FIGURES.parent / "reproduction.md"
# A comment names a function of report_tables, whose table follows it.
_TABLE = re.compile(r"^(<!-- table: (\w+) -->\n\n)(?:\|.*\n)*\n?", re.MULTILINE)


def markdown(table: pd.DataFrame) -> str:
    """Lay a table out, with its index as the first columns."""
    table = table.reset_index().fillna("").astype(str)
    rows = [table.columns, *table.to_numpy()]
    head, *body = (f"| {' | '.join(row)} |\n" for row in rows)
    return head + "|---" * table.shape[1] + "|\n" + "".join(body)


def filled_page() -> str:
    """Return the page with the tables that the results give."""
    return _TABLE.sub(
        lambda match: match[1] + markdown(getattr(report_tables, match[2])()) + "\n",
        PAGE.read_text(encoding="utf-8"),
    )


def main() -> None:
    """Rewrite the tables and the figures."""
    PAGE.write_text(filled_page(), encoding="utf-8")
    for draw in report_figures.ALL:
        file = protocol.FIGURES / f"{draw.__name__.replace('_', '-')}.png"
        draw().savefig(file, dpi=90)


if __name__ == "__main__":
    main()
