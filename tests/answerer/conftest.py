import pytest

from vasari.answerer.extractor import Extractor
from vasari.answerer.settings import AnswererSettings


@pytest.fixture(scope="session")
async def extractor():
    extractor = await Extractor.load(AnswererSettings.load())
    yield extractor
    extractor.close()
