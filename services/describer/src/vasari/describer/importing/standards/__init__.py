"""Readers for the museum standards. Each gives a record's values under headers that the mapping knows."""

from collections.abc import Iterator

from vasari.core.tables import BadRow, Row
from vasari.describer.importing.standards import iiif, linked_art
from vasari.describer.importing.values import as_list

_ARTPEDIA_SENTENCES = ("visual_sentences", "contextual_sentences")


def works_in(row: Row | BadRow) -> Iterator[Row | BadRow]:
    """The works of a JSON object that follows a standard. Any other row comes back as it is."""
    if isinstance(row, BadRow):
        yield row
    elif iiif.kind_of(row.values):
        for node in iiif.manifests_in(row.values):
            if iiif.is_embedded(node):
                yield Row(row.line, iiif.values_of(node))
            else:
                address = node.get("id") or node.get("@id")
                yield BadRow(row.line, f"the file does not hold the manifest of {address}; download it and import that")
    elif linked_art.is_entity(row.values):
        if linked_art.is_object(row.values):
            yield Row(row.line, linked_art.values_of(row.values), row.key)
        else:
            yield BadRow(row.line, f"the record is a Linked Art {row.values['type']}, and not an object")
    elif any(name in row.values for name in _ARTPEDIA_SENTENCES):
        sentences = [str(text) for name in _ARTPEDIA_SENTENCES for text in as_list(row.values.pop(name, None))]
        yield Row(row.line, row.values | {"text": " ".join(sentences)}, row.key)
    else:
        yield row
