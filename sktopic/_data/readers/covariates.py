"""Read document metadata from the columns of a DataFrame."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sktopic._data.columns import take_columns
from sktopic._data.corpus import Corpus
from sktopic._data.covariates import Covariate
from sktopic._data.readers.base import SideReader, Source
from sktopic._data.schema import Schema


@dataclass(frozen=True, eq=False)
class CovariateReader(SideReader):
    """Give one side input for each kind of covariates that is in use."""

    #: The columns of each kind.
    names: Mapping[str, list[Any]]

    def columns(self) -> list[Any]:
        """Return the columns of all kinds."""
        return [name for names in self.names.values() for name in names]

    def fit_read(
        self, source: Source, schema: Schema, corpus: Corpus, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Learn each column's categories or scale, and encode it."""
        covariates = {
            kind: [
                Covariate.learn(column, streaming=stream)
                for _, column in take_columns(source.given.X, names, kind).items()
            ]
            for kind, names in self.names.items()
            if names
        }
        schema = replace(schema, covariates=covariates)
        return schema, self.read(source, schema, corpus)

    def read(self, source: Source, schema: Schema, corpus: Corpus) -> Corpus:
        """Add the encoded columns."""
        encoded = {}
        for kind, covariates in schema.covariates.items():
            table = take_columns(source.given.X, [c.name for c in covariates], kind)
            encoded[kind] = np.hstack([c(table[c.name]) for c in covariates])
        return corpus.with_side(**encoded)

    def attributes(self, schema: Schema) -> dict[str, Any]:
        """Return the names of the encoded columns."""
        return {
            "prior_covariate_names_": schema.covariate_names("prior_covariates"),
            "topic_covariate_names_": schema.covariate_names("topic_covariates"),
        }
