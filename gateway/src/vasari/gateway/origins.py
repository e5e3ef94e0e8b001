"""Keeps other sites' pages from using a browser to reach the gateway."""

import ipaddress

from aiohttp import web
from aiohttp.typedefs import Handler

from vasari.core.errors import Forbidden
from vasari.gateway.settings import GatewaySettings

_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "authorization, content-type, connect-timeout-ms, connect-protocol-version, "
    "x-request-id",
    "Access-Control-Max-Age": "600",
}


def _is_known_host(authority: str, allowed: tuple[str, ...]) -> bool:
    """DNS rebinding needs a name, so a bare address is safe."""
    host = authority[1:].partition("]")[0] if authority.startswith("[") else authority.partition(":")[0]
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return host in ("localhost", *allowed)
    return True


def check_origins(app: web.Application, settings: GatewaySettings) -> None:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        authority, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin", "").lower()
        if not _is_known_host(authority, settings.allowed_hosts):
            raise Forbidden("This host name is not in VASARI_ALLOWED_HOSTS.", reason="HOST_NOT_ALLOWED")
        if origin and origin not in (f"http://{authority}", f"https://{authority}", *settings.allowed_origins):
            raise Forbidden("This page's origin is not in VASARI_ALLOWED_ORIGINS.", reason="ORIGIN_NOT_ALLOWED")
        if origin and request.method == "OPTIONS":
            return web.Response(status=204, headers=_PREFLIGHT)
        return await handler(request)

    async def allow(request: web.Request, response: web.StreamResponse) -> None:
        if (origin := request.headers.get("Origin", "")).lower() in settings.allowed_origins:
            response.headers.update({"Access-Control-Allow-Origin": origin, "Vary": "Origin"})

    app.middlewares.append(check)
    app.on_response_prepare.append(allow)
