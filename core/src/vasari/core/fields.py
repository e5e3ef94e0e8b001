"""The catalogue fields that are public from the start. Any other field is private until a curator publishes it."""

PUBLIC_FIELDS = {
    "title": "Title",
    "other_titles": "Other titles",
    "maker": "Maker",
    "maker_nationality": "Maker's nationality",
    "maker_life": "Maker's life",
    "date": "Date",
    "period": "Period",
    "medium": "Medium",
    "dimensions": "Dimensions",
    "type": "Type",
    "style": "Style",
    "culture": "Culture or school",
    "place": "Place made",
    "location": "Location",
    "department": "Department",
    "credit": "Credit line",
    "acquired": "Acquired",
    "accession_number": "Accession number",
    "inscription": "Inscription",
    "rights": "Rights",
}


def label_of(name: str) -> str:
    return PUBLIC_FIELDS.get(name, name)
