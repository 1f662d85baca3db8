"""The workbook, in which people edit the themes and correct the documents."""
