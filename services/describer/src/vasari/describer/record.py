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
    line: int = field(default=0, compare=False)


def is_remote(picture: str) -> bool:
    return picture.lower().startswith(("http://", "https://"))
