"""Every endpoint as HTTP/JSON: POST the request to its gRPC path. A stream comes back as JSON Lines."""

import json
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from google.protobuf import json_format
from google.protobuf.message import Message

from vasari.core.errors import InvalidInput, NotFound, TooLarge, VasariError
from vasari.core.rpc.endpoint import Endpoint
from vasari.core.rpc.guard import Guard
from vasari.core.rpc.http_server import REQUEST_ID, error_body


def _line(value: dict[str, Any]) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode() + b"\n"


def _encode(message: Message) -> bytes:
    return _line(
        json_format.MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)
    )


async def _decode(request: web.Request, endpoint: Endpoint) -> Message:
    too_large = f"The request is larger than the limit of {request.client_max_size} bytes"
    if (request.content_length or 0) > request.client_max_size:
        raise TooLarge(f"{too_large}: it has {request.content_length}.")
    try:
        value = json.loads(await request.read() or b"{}")
        if not isinstance(value, dict):
            raise ValueError("it must be a JSON object")
        return json_format.ParseDict(value, endpoint.request_type())
    except web.HTTPRequestEntityTooLarge:
        raise TooLarge(f"{too_large}.") from None
    except (json_format.ParseError, ValueError, RecursionError) as error:
        raise InvalidInput(f"The body is not a valid {endpoint.request_type.__name__}: {str(error)[:500]}") from None


def _timeout(request: web.Request) -> float | None:
    milliseconds = request.headers.get("Connect-Timeout-Ms")
    if milliseconds and not (milliseconds.isdecimal() and len(milliseconds) <= 10):
        raise InvalidInput("Connect-Timeout-Ms takes a whole number of milliseconds.")
    return int(milliseconds) / 1000 if milliseconds else None


async def _stream(request: web.Request, messages: AsyncGenerator[Message, None]) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
    try:
        async with aclosing(messages):
            async for message in messages:
                await response.prepare(request)
                await response.write(_encode(message))
    except VasariError as error:
        # Until the first line is out, an error can still have its own status.
        if not response.prepared:
            raise
        await response.write(_line({"error": error_body(error)}))
    return response


def _handler(endpoint: Endpoint, guard: Guard) -> Handler:
    async def handle(request: web.Request) -> web.StreamResponse:
        call = await endpoint.admit(guard, request.headers, request[REQUEST_ID], _timeout(request))
        message = await _decode(request, endpoint)
        if endpoint.streams:
            return await _stream(request, endpoint.stream(message, call))
        return web.Response(body=_encode(await endpoint.call(message, call)), content_type="application/json")

    return handle


def add_json_api(app: web.Application, endpoints: Mapping[str, Endpoint], guard: Guard) -> None:
    async def list_calls(request: web.Request) -> web.Response:
        return web.json_response({"usage": "POST a JSON request to one of these paths.", "calls": list(endpoints)})

    async def no_such_call(request: web.Request) -> web.Response:
        raise NotFound("There is no such call. Calls take POST, and GET / lists them.")

    app.add_routes([web.post(path, _handler(endpoint, guard)) for path, endpoint in endpoints.items()])
    app.add_routes([web.get("/", list_calls), web.route("*", "/{path:.*}", no_such_call)])
