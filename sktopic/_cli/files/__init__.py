"""Read a file or a folder as a table in which every cell is text."""
