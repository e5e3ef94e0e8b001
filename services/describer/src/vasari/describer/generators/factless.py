"""A small model sees well enough, but the names, places and dates that it gives are invented."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from vasari.core.sentences import split_sentences
from vasari.describer.claims import claims_in


async def without_facts(pieces: AsyncGenerator[str, None]) -> AsyncGenerator[str, None]:
    """Pass the text on a sentence at a time, leaving out each one that has a name, place or date."""
    pending = ""
    async with aclosing(pieces):
        async for piece in pieces:
            pending += piece
            while len(sentences := split_sentences(pending)) > 1:
                end = sentences[0][1]
                sentence, pending = pending[:end], pending[end:]
                if not claims_in(sentence):
                    yield sentence
    if pending.strip() and not claims_in(pending):
        yield pending
