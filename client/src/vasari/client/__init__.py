"""A thin typed client for the gateway. It needs only grpcio and protobuf."""

from vasari.client.clients import AsyncClient, Client, turn_of

__all__ = ["AsyncClient", "Client", "turn_of"]
