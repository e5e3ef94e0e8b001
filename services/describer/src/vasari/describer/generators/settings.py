"""Which generator writes, and how."""

from typing import Literal, Self

from pydantic import AnyHttpUrl, Field, field_validator, model_validator

from vasari.core.settings import Token
from vasari.inference.settings import VisionSettings

TokenLimitName = Literal["max_tokens", "max_completion_tokens"]


class GeneratorSettings(VisionSettings):
    llm_url: AnyHttpUrl | None = Field(
        default=None,
        description="Base address of an OpenAI-compatible server, such as https://api.openai.com/v1. "
        "Without it the embedded model writes.",
    )
    llm_model: str | None = Field(default=None, description="Name of the model on that server.")
    llm_api_key: Token | None = Field(default=None, description="Key for that server. OPENAI_API_KEY is never read.")
    llm_max_tokens: int = Field(default=400, ge=1, description="Most tokens that one reply may have.")
    llm_token_limit_name: TokenLimitName | None = Field(
        default=None, description="Name under which the token limit is sent. By default it is learnt from the server."
    )
    llm_temperature: float | None = Field(
        default=None, ge=0, le=2, description="Sampling temperature for that server. By default none is sent."
    )
    llm_vision: Literal["auto", "on", "off"] = Field(
        default="auto", description="Whether the model gets pictures. `auto` sends them until the server refuses."
    )
    llm_timeout: float = Field(default=120, gt=0, description="Most seconds for one reply, retries included.")

    @field_validator("llm_url")
    @classmethod
    def _is_a_base_address(cls, url: AnyHttpUrl | None) -> AnyHttpUrl | None:
        if url and (url.username or url.password):
            raise ValueError("leave credentials out of the address and set VASARI_LLM_API_KEY")
        if url and (url.query or (url.path or "").rstrip("/").endswith("/completions")):
            raise ValueError("give the base address, which usually ends in /v1")
        return url

    @model_validator(mode="after")
    def _names_both_server_and_model(self) -> Self:
        if self.llm_url and not self.llm_model:
            raise ValueError("VASARI_LLM_MODEL: name the model to use at VASARI_LLM_URL")
        if not self.llm_url and (self.llm_model or self.llm_api_key):
            raise ValueError("VASARI_LLM_URL: give the address of the server, such as https://api.openai.com/v1")
        return self
