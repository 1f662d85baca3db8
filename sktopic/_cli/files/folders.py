"""Read a folder in which each file is a document."""

from collections import defaultdict
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from sktopic._cli.files.cells import listed
from sktopic._cli.files.decoding import read_text
from sktopic._text.cleaning import encodable
from sktopic._utils.doubts import doubt
from sktopic._utils.extras import import_extra

_TEXT_FILES = "", ".txt", ".md", ".text"
_KINDS = ".txt, .md, .pdf or .docx"


def read_folder(folder: Path, encoding: str | None) -> tuple[pd.DataFrame, list[str]]:
    """Return the columns file, folder and text, and the encodings of the text files."""
    rows, others, encodings = [], [], set()
    problems: dict[str, list[str]] = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        name, suffix = path.relative_to(folder), path.suffix.lower()
        # Word keeps a file such as ~$a.docx beside each open one.
        if not path.is_file() or any(p.startswith((".", "~$")) for p in name.parts):
            continue
        if suffix in _TEXT_FILES:
            text, found = read_text(path, encoding)
            encodings.add(found)
        elif suffix in (".pdf", ".docx"):
            try:
                text, problem = (_read_pdf if suffix == ".pdf" else _read_word)(path)
            except (ImportError, ValueError) as error:
                problems[f"Left out: {{}}. {error}"].append(name.as_posix())
                continue
            if problem:
                problems[problem].append(name.as_posix())
        else:
            others.append(name)
            continue
        rows.append((name.as_posix(), name.parent.as_posix(), text))

    notes = [note.replace("{}", listed(names), 1) for note, names in problems.items()]
    if not any(text.strip() for *_, text in rows):
        remedy = " ".join(notes) or "Pass a file or another folder."
        raise ValueError(f"{folder} holds no text in a {_KINDS} file. {remedy}")
    if others:
        notes.append(
            f"Only {_KINDS} files are read, which leaves out {len(others)}, such as "
            f"{others[0]}."
        )
    for note in notes:
        doubt(note, stacklevel=1, shared="Some files were left out, or read in part.")
    table = pd.DataFrame(rows, columns=["file", "folder", "text"], dtype=object)
    return table.map(encodable).astype(object), sorted(encodings)


def _scans(what: str) -> str:
    return f"{what}, as in a scan: {{}}. Run text recognition (OCR) on those first."


def _read_pdf(path: Path) -> tuple[str, str | None]:
    """Return the text, and a note with a place for the file's name."""
    pdfium = import_extra("pypdfium2", "documents")
    texts, has_scans = [], False
    try:
        with pdfium.PdfDocument(path) as pdf:
            for page in pdf:
                texts.append(page.get_textpage().get_text_range().strip())
                images = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                # A scanner or an archive may stamp a number on the picture.
                has_scans |= len(texts[-1].split()) < 5 and any(True for _ in images)
                page.close()
    except pdfium.PdfiumError as error:
        raise ValueError("A PDF must be whole, and have no password.") from error
    # PDFium marks a hyphen that only breaks a word at the end of a line.
    text = "\n\n".join(filter(None, texts)).replace("\r\n", "\n").replace("\ufffe", "")
    if not text:
        return text, _scans("There is no text")
    return text, _scans("Some pages are only pictures") if has_scans else None


def _read_word(path: Path) -> tuple[str, str | None]:
    """Return the paragraphs, also of tables and boxes, with tracked changes made."""
    docx = import_extra("docx", "documents")
    try:
        with path.open("rb") as file:
            body = docx.Document(file).element.body
    except (BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise ValueError("A Word file must be whole, and have no password.") from error
    # A box is stored twice, the second time for old programs.
    paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name()='Fallback'])]")
    runs = "(./w:r | ./*/w:r | ./*/*/w:r)[not(ancestor::w:del | ancestor::w:moveFrom)]"
    texts = ("".join(run.text for run in p.xpath(runs)) for p in paragraphs)
    text = "\n\n".join(filter(str.strip, texts))
    return text, None if text else _scans("There is no text")
