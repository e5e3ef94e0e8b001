from typing import Literal

from pydantic import Field

from vasari.inference.settings import InferenceSettings

DEFAULT_READER = "deepset/tinyroberta-squad2@12b287c9df677e28b07f0a023850dba68c997dbf"
PAPER_READER = "distilbert/distilbert-base-cased-distilled-squad@564e9b582944a57a3e586bbb98fd6f0a4118db7f"


class AnswererSettings(InferenceSettings):
    reader: str = Field(
        default=DEFAULT_READER,
        description="Extractive QA model: a Hugging Face `owner/name`, with an optional `@revision`, or a folder.",
    )
    reader_precision: Literal["int8", "fp32"] = Field(
        default="int8", description="Precision of the reader. int8 gives way to fp32 on a host where the two disagree."
    )
    reader_window: int = Field(
        default=384, ge=128, description="Tokens that the reader sees at once, the question included."
    )
    read_everything: bool = Field(
        default=False, description="Read each text in full, instead of its likeliest sentences first."
    )
    min_score: float = Field(
        default=0.5, ge=0, le=1, description="Lowest score at which a span of any text is an answer."
    )
    min_art_score: float = Field(
        default=0.75,
        ge=0,
        le=1,
        description="Lowest estimated chance of being right at which Ask answers from a sheet.",
    )
    max_text_chars: int = Field(
        default=500_000, ge=1, description="Most characters of text that one question may be asked of."
    )
