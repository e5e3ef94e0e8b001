"""One artwork as a catalogue gives it."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Record:
    id: str
    # Keyed by a name in PUBLIC_FIELDS or, for what the importer does not recognise, by the catalogue's own header.
    fields: dict[str, str] = field(default_factory=dict)
    text: str = ""
    # Who wrote the text, such as "model-written". It is shown with every answer taken from it.
    text_credit: str = ""
    # A remote address, or a file name relative to the catalogue or its picture folder.
    picture: str = ""
    # Where it stands in its file, for reports.
    file: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)
    # The field names, "text" and "picture" that its row has a column for, filled or not.
    columns: frozenset[str] = field(default=frozenset(), compare=False)

    @property
    def has_substance(self) -> bool:
        """Without it, a record can only add to a work that exists."""
        is_catalogued = self.fields.keys() >= {"accession_number", "date", "medium"}
        return bool(self.text or self.picture or self.fields.keys() & {"title", "maker"} or is_catalogued)


def is_remote(picture: str) -> bool:
    return picture.lower().startswith(("http://", "https://"))
