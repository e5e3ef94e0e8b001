"""The one table reader: delimited text, workbooks and JSON, told apart by content."""

from vasari.core.tables.reader import read_rows
from vasari.core.tables.rows import BadRow, Row

__all__ = ["BadRow", "Row", "read_rows"]
