"""Read a report's file as a reader without scripts would."""

import base64
import gzip
import json
import re

import pandas as pd
from bs4 import BeautifulSoup


class Report:
    def __init__(self, path):
        self.html = path.read_text("utf-8")
        self.soup = BeautifulSoup(self.html, "html.parser")
        self.data = json.loads(self.soup.select_one("#data").string)
        if isinstance(self.data, str):
            self.data = json.loads(gzip.decompress(base64.b64decode(self.data)))

    def texts(self, selector):
        return [text_of(node) for node in self.soup.select(selector)]

    def text(self, selector):
        return self.texts(selector)[0]

    def documents(self):
        """Return the ``text``, ``themes`` and ``tags`` that the file has, by label."""
        texts, names = self.data["texts"], [t["name"] for t in self.data["themes"]]
        excerpts, tags = (
            [texts[key]["values"][code] for code in texts[key]["codes"]]
            for key in ("excerpts", "tags")
        )
        columns = {
            "text": [text for text, *_ in excerpts],
            "themes": [{names[n] for n in own[1::3]} for own in excerpts],
            "tags": [{texts["choices"][n]["label"] for n in own} for own in tags],
        }
        return pd.DataFrame(columns, texts["labels"])


def text_of(node):
    return " ".join(node.text.split())


def numbers(text):
    return [float(number) / 100 for number in re.findall(r"([\d.]+)%", text)]
