"""Read the tags that documents are known to have."""

from dataclasses import replace
from typing import Any

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import SideReader, Source
from sktopic._data.schema import Schema
from sktopic._data.tags import encode_tags


class TagReader(SideReader):
    """Give "tags": a padded row of tag numbers for each document."""

    def fit_read(
        self, source: Source, schema: Schema, corpus: Corpus, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Learn the tags, and number them."""
        return self.read_chunk(source, schema, corpus)

    def read_chunk(
        self, source: Source, schema: Schema, corpus: Corpus
    ) -> tuple[Schema, Corpus]:
        """Append the tags that are new, and number all."""
        numbers, tags = encode_tags(source.given.tags, len(corpus), schema.tags)
        return replace(schema, tags=tags), corpus.with_side(tags=numbers)

    def read(self, source: Source, schema: Schema, corpus: Corpus) -> Corpus:
        """Add the tags."""
        return self.read_chunk(source, schema, corpus)[1]

    def attributes(self, schema: Schema) -> dict[str, Any]:
        """Return the tags."""
        return {"tags_": schema.tags}
