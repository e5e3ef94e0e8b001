import asyncio
import ipaddress
import socket
from collections import Counter
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Annotated, Any

import aiohttp
import typer

from vasari.cli.batch import patiently
from vasari.cli.mesh import Api, connect
from vasari.cli.options import Server, blocking, new_app
from vasari.cli.output import progress, show
from vasari.core.errors import InvalidInput, NotFound, TooLarge
from vasari.v1.describer_pb2 import GetArtworkRequest, PutPictureRequest, SearchArtworksRequest

_AT_ONCE = 4

app = new_app()


def _public_socket(address: tuple[Any, ...]) -> socket.socket:
    """Runs for every connection, so that neither a name nor a redirect can lead into the operator's network."""
    family, kind, protocol, _, (host, *_) = address
    if not ipaddress.ip_address(host).is_global:
        raise InvalidInput(f"{host} is on a private network; add --allow-private if you trust the catalogue")
    return socket.socket(family, kind, protocol)


async def _download(session: aiohttp.ClientSession, url: str, max_bytes: int) -> bytes:
    async with session.get(url) as response:
        if response.status != 200:
            raise InvalidInput(f"the server answered {response.status} {response.reason}")
        content = bytearray()
        async for chunk in response.content.iter_chunked(1 << 16):
            content += chunk
            if max(len(content), response.content_length or 0) > max_bytes:
                raise TooLarge(f"it is larger than the limit of {max_bytes:,} bytes; raise --max-mb")
        return bytes(content)


async def _ids(api: Api) -> AsyncIterator[str]:
    request = SearchArtworksRequest(page_size=200)
    while True:
        page = await patiently(lambda: api.describer.SearchArtworks(request))
        for summary in page.artworks:
            yield summary.id
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token


async def fetch_all(
    api: Api, *, max_bytes: int, timeout: float, allow_private: bool, on_progress: Callable[[int], None]
) -> Counter[str]:
    """Counts the pictures "fetched" and "failed", and prints each failure."""
    counts: Counter[str] = Counter()
    ids, turn = _ids(api), asyncio.Lock()

    async def next_id() -> str | None:
        async with turn:
            return await anext(ids, None)

    async def fetch(session: aiohttp.ClientSession) -> None:
        while artwork_id := await next_id():
            url = ""
            try:
                work = (
                    await patiently(partial(api.describer.GetArtwork, GetArtworkRequest(artwork=artwork_id)))
                ).artwork
                if work.has_picture or not (url := work.picture_url):
                    continue
                request = PutPictureRequest(artwork_id=work.id, picture=await _download(session, url, max_bytes))
                await patiently(partial(api.describer.PutPicture, request))
                counts["fetched"] += 1
            except (TimeoutError, aiohttp.ClientError, ValueError, InvalidInput, NotFound) as error:
                cause = f"it took over {timeout:g} s; raise --timeout" if isinstance(error, TimeoutError) else error
                show(f"failed {artwork_id}: {url}: {cause}")
                counts["failed"] += 1
            on_progress(counts.total())

    connector = aiohttp.TCPConnector(socket_factory=None if allow_private else _public_socket)
    async with aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout(total=timeout)) as session:
        await asyncio.gather(*(fetch(session) for _ in range(_AT_ONCE)))
    return counts


@app.command()
@blocking
async def pictures(
    max_mb: Annotated[int, typer.Option(min=1, help="The most that one picture may weigh.")] = 50,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds that one picture may take.")] = 60,
    allow_private: Annotated[
        bool, typer.Option("--allow-private", help="Also fetch from this machine and private networks.")
    ] = False,
    server: Server = None,
) -> None:
    """Fetch the pictures that the catalogue gives addresses for. A second run tries only those still missing."""
    async with connect(server) as api:
        with progress("Fetching") as advance:
            counts = await fetch_all(
                api,
                max_bytes=max_mb * 1_000_000,
                timeout=timeout,
                allow_private=allow_private,
                on_progress=lambda done: advance(done, None),
            )
    show(f"{counts['fetched']} fetched, {counts['failed']} failed")
    if counts["failed"]:
        raise typer.Exit(1)
