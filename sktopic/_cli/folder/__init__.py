"""What a folder of results keeps, so that ``update`` and ``apply`` can go on."""
