"""A thin typed client for the gateway. It needs only grpcio and protobuf."""

from vasari.client.clients import AsyncClient, Client

__all__ = ["AsyncClient", "Client"]
