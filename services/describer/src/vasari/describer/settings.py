"""The describer's own settings."""

from pydantic import Field

from vasari.core.settings import StorageSettings


class DescriberSettings(StorageSettings):
    visitors_see_unreviewed: bool = Field(
        False, description="Give visitors generated text, and answers from it and from pictures, labelled."
    )
