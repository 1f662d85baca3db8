"""The ``sktopic`` command. Its arguments are public, and this code is not."""
