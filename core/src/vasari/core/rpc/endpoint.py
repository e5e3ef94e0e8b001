"""One method of one service, with all that surrounds a call on any transport."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager
from typing import Any

import structlog
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from vasari.core.context import Call, Role, calling
from vasari.core.errors import DeadlineExceeded, Exhausted, VasariError
from vasari.core.rpc import metrics
from vasari.core.rpc.guard import Guard
from vasari.core.rpc.service import Service
from vasari.core.rpc.status import codes_of
from vasari.v1 import access_pb2

log = structlog.get_logger()


def role_for(method: MethodDescriptor) -> Role | None:
    """The least role that may call a method, or None for one that only services call."""
    number = method.GetOptions().Extensions[access_pb2.role]
    return Role(number) if number else None


class Endpoint:
    def __init__(self, service: Service, method: MethodDescriptor, handler: Any) -> None:
        self.path = f"/{method.containing_service.full_name}/{method.name}"
        self.request_type: type[Message] = GetMessageClass(method.input_type)
        self.streams: bool = method.server_streaming
        self._role = role_for(method) or Role.ADMIN
        self._service, self._method, self._handler = service, method.name, handler
        self.in_flight = 0
        self._gauge = metrics.IN_FLIGHT.labels(service.name, method.name)
        self._duration = metrics.DURATION.labels(service.name, method.name)

    async def admit(self, guard: Guard, headers: Mapping[str, str], request_id: str, timeout: float | None) -> Call:
        """Identify a network caller, so that refusals are counted and come before the request is parsed."""
        try:
            return await guard.admit(headers, self._role, request_id, timeout)
        except VasariError as error:
            self._report(Call(request_id), codes_of(error)[0].name)
            raise

    async def call(self, request: Message, call: Call) -> Message:
        with self._admitted(call):
            response: Message = await self._within(call, self._handler, request)
            return response

    async def stream(self, request: Message, call: Call) -> AsyncGenerator[Message, None]:
        with self._admitted(call):
            # A handler that passes the call on notes who is calling as it opens the stream, before its first step.
            with calling(call):
                responses = self._handler(request)
            async with aclosing(responses):
                while (response := await self._within(call, anext, responses, None)) is not None:
                    yield response

    def _report(self, call: Call, code: str, seconds: float = 0) -> None:
        metrics.CALLS.labels(self._service.name, self._method, code).inc()
        with calling(call):
            log.info("call", service=self._service.name, method=self._method, code=code, ms=round(seconds * 1000, 1))

    async def _within(self, call: Call, step: Callable[..., Awaitable[Any]], *arguments: Any) -> Any:
        """Run one step as the caller and inside the deadline. A stream is never suspended in here."""
        try:
            with calling(call):
                async with asyncio.timeout(None if call.deadline == math.inf else call.seconds_left) as timeout:
                    if not self._service.started:
                        await self._service.ensure_started()
                    return await step(*arguments)
        except TimeoutError:
            if timeout.expired():
                raise DeadlineExceeded(f"{self._method} did not finish before its deadline.") from None
            raise

    @contextmanager
    def _admitted(self, call: Call) -> Iterator[None]:
        began, code = time.perf_counter(), "CANCELLED"
        self.in_flight += 1
        self._gauge.inc()
        try:
            if self.in_flight > self._service.server.max_in_flight:
                raise Exhausted(f"The {self._service.name} is busy. Try again shortly.", reason="OVERLOADED")
            yield
            code = "OK"
        except VasariError as error:
            code = codes_of(error)[0].name
            raise
        except Exception:
            code = "INTERNAL"
            with calling(call):
                log.exception("call failed", service=self._service.name, method=self._method)
            raise VasariError(f"Internal error. The log has the details under request {call.request_id}.") from None
        finally:
            self.in_flight -= 1
            self._gauge.dec()
            seconds = time.perf_counter() - began
            self._duration.observe(seconds)
            self._report(call, code, seconds)


def endpoints_of(service: Service) -> dict[str, Endpoint]:
    """By gRPC path. A servicer that lacks a method does not offer it."""
    endpoints = [
        Endpoint(service, method, handler)
        for descriptor, servicer in service.servicers().items()
        for method in descriptor.methods
        if (handler := getattr(servicer, method.name, None))
    ]
    return {endpoint.path: endpoint for endpoint in endpoints}
