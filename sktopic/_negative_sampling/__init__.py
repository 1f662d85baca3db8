"""One file for each strategy. A strategy knows no model by name."""
