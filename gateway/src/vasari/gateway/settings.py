"""The gateway's own settings."""

from typing import Annotated

from pydantic import Field, field_validator
from pydantic_settings import NoDecode

from vasari.core.settings import StorageSettings, Token

Names = Annotated[tuple[str, ...], NoDecode]


class GatewaySettings(StorageSettings):
    admin_key: Token | None = Field(
        None, min_length=16, description="An admin key for a gateway whose database has none yet. It is not stored."
    )
    allowed_hosts: Names = Field(
        (), description="Host names that HTTP callers may use, apart by commas. Addresses and `localhost` always work."
    )
    allowed_origins: Names = Field(
        (), description="Other sites whose pages may call the API, such as `https://museum.example`, apart by commas."
    )
    rate_limit: float = Field(50, gt=0, description="Calls a second for each visitor or annotator key, per replica.")
    staff_rate_limit: float = Field(2000, gt=0, description="The same for each curator or admin key.")

    @field_validator("allowed_hosts", "allowed_origins", mode="before")
    @classmethod
    def _split(cls, value: str | tuple[str, ...]) -> tuple[str, ...]:
        names = value.replace(",", " ").split() if isinstance(value, str) else value
        return tuple(name.lower().rstrip("/") for name in names)

    @field_validator("allowed_hosts")
    @classmethod
    def _are_hosts(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        if any(set(host) & set(":/*") for host in hosts):
            raise ValueError("give bare names such as guide.museum.example, with no scheme, port or wildcard")
        return hosts

    @field_validator("allowed_origins")
    @classmethod
    def _are_origins(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        if not all(origin.startswith(("http://", "https://")) and origin.count("/") == 2 for origin in origins):
            raise ValueError("give origins such as https://museum.example, with no path")
        return origins
