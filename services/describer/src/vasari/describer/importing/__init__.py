"""Turns a museum's files into records."""

from vasari.describer.importing.catalogue import Catalogue, Rejected

__all__ = ["Catalogue", "Rejected"]
