"""Read a report's file as a reader without scripts would."""

import json
import re

from bs4 import BeautifulSoup


class Report:
    def __init__(self, path):
        self.html = path.read_text("utf-8")
        self.soup = BeautifulSoup(self.html, "html.parser")
        self.data = json.loads(self.soup.select_one("#data").string)

    def texts(self, selector):
        return [text_of(node) for node in self.soup.select(selector)]

    def text(self, selector):
        return self.texts(selector)[0]


def text_of(node):
    return " ".join(node.text.split())


def numbers(text):
    return [float(number) / 100 for number in re.findall(r"([\d.]+)%", text)]
