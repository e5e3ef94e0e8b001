"""Turns the headers of a network call into the Call that handlers see."""

import hmac
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping

from vasari.core.context import Call, Role, new_request_id
from vasari.core.errors import Misconfigured, Unauthenticated
from vasari.core.rpc.settings import ServerSettings, is_loopback

REQUEST_ID_HEADER = "x-request-id"
ROLE_HEADER = "vasari-role"
CALLER_HEADER = "vasari-caller"
_REQUEST_ID = re.compile(r"[A-Za-z0-9_.:-]{1,64}")


def bearer_token(headers: Mapping[str, str]) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def request_id_in(headers: Mapping[str, str]) -> str:
    given = headers.get(REQUEST_ID_HEADER, "")
    return given if _REQUEST_ID.fullmatch(given) else new_request_id()


class Guard(ABC):
    def __init__(self, settings: ServerSettings) -> None:
        self._timeout = settings.call_timeout

    @abstractmethod
    async def identify(self, headers: Mapping[str, str], needed: Role) -> tuple[Role, str]:
        """The role and name of a caller who may do what needs that role."""

    async def admit(self, headers: Mapping[str, str], needed: Role, request_id: str, timeout: float | None) -> Call:
        deadline = time.monotonic() + (self._timeout if timeout is None else min(timeout, self._timeout))
        return Call(request_id, deadline, *await self.identify(headers, needed))


class MeshGuard(Guard):
    """For services behind the gateway: whoever holds the mesh token may make any call, and says on whose behalf."""

    def __init__(self, settings: ServerSettings) -> None:
        super().__init__(settings)
        self._token = settings.mesh_token.get_secret_value().encode() if settings.mesh_token else b""
        if not self._token and not is_loopback(settings.host):
            raise Misconfigured(f"VASARI_HOST is {settings.host}, beyond loopback: set VASARI_MESH_TOKEN first.")

    async def identify(self, headers: Mapping[str, str], needed: Role) -> tuple[Role, str]:
        if self._token and not hmac.compare_digest(bearer_token(headers).encode(errors="replace"), self._token):
            raise Unauthenticated("Services need the same VASARI_MESH_TOKEN to call each other.")
        role = Role.__members__.get(headers.get(ROLE_HEADER, Role.ADMIN.name), Role.VISITOR)
        return role, headers.get(CALLER_HEADER, "local")
