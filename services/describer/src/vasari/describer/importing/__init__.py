"""Turns a museum's files into records."""

from vasari.describer.importing.catalogue import Catalogue, Rejected, Unreadable
from vasari.describer.importing.mapping_file import MappingFile

__all__ = ["Catalogue", "MappingFile", "Rejected", "Unreadable"]
