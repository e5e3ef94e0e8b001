import json
import zipfile

import pytest

from tests.collection import RECORDS, gateway_with
from tests.curating import as_visitor, change, draft, history, publish, put_picture, search, states
from vasari.cli import archive
from vasari.cli.mesh import connect
from vasari.core.errors import Conflict, InvalidInput, Unavailable
from vasari.core.rpc.runner import serving
from vasari.v1 import curation_pb2 as pb
from vasari.v1.describer_pb2 import DeleteArtworksRequest, PutArtworksRequest, Record
from vasari.v1.gateway_pb2 import AskRequest


def content(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


@pytest.fixture
async def exported(api, tmp_path):
    await change(api, "EditSheet", text="🎨 A barn. It was painted in 1750.", approve=True, accept_conflicts=True)
    await change(api, "EditSheet", text="It was\u2028owned by Jan Roos.")
    await change(api, "WithdrawSheet", "heron")
    await change(api, "CorrectField", name="medium", value="Oil on pine")
    await publish(api, "Valuation")
    await draft(api)
    await api.gateway.Ask(AskRequest(artwork="mill", question="Where is the cloakroom?"))
    for work in ("mill", "heron"):
        await put_picture(api, work)
    assert await archive.export(api, tmp_path / "first.zip") == {"works": 4, "pictures": 1}
    return tmp_path / "first.zip"


@pytest.fixture
async def other(answerer_service, tmp_path):
    async with gateway_with(answerer_service, tmp_path / "other") as gateway:
        yield gateway


async def test_export_import_export_gives_the_same_content_through_a_server(exported, other, tmp_path):
    await other.api.describer.DeleteArtworks(DeleteArtworksRequest(ids=[record.id for record in RECORDS]))
    async with serving(other) as listening, connect(listening.address) as api:
        assert (await archive.restore(api, exported, dry_run=True))["created"] == 4
        assert await search(api, "") == []
        assert await archive.restore(api, exported, dry_run=False) == {"created": 4, "updated": 0, "unchanged": 0}
        assert await archive.restore(api, exported, dry_run=False) == {"created": 0, "updated": 0, "unchanged": 4}
        await archive.export(api, tmp_path / "second.zip")
        assert await search(api, "barn") == ["mill"]
    assert content(tmp_path / "second.zip") == content(exported)
    assert all(word in str(content(exported)) for word in ("cloakroom", "conflicting", "Oil on oak", "Oil on pine"))


async def test_an_export_brings_its_curation_to_a_collection_that_has_had_none(api, exported, other):
    await archive.restore(other.api, exported, dry_run=False)
    for record in RECORDS:
        assert await as_visitor(other.api, record.id) == await as_visitor(api, record.id)
        assert await states(other.api, record.id) == await states(api, record.id)


async def test_restoring_loses_no_newer_work(api, exported):
    await change(api, "WithdrawSheet")
    await change(api, "CorrectField", name="medium")
    await change(api, "EditSheet", "heron", text="A newer text.", approve=True)
    await publish(api, "Valuation", False)
    await put_picture(api, "mill", "blue")
    await api.curation.DismissUnanswered(pb.DismissUnansweredRequest(artwork="mill", all=True))
    before = [await history(api, record.id) for record in RECORDS]
    assert (await archive.restore(api, exported, dry_run=False))["unchanged"] == 4
    assert [await history(api, record.id) for record in RECORDS] == before


async def test_where_both_sides_have_edited_the_exports_text_waits_as_a_draft(api, other, tmp_path):
    for side, text in ((other.api, "Our own text."), (api, "Their later text.")):
        await change(side, "EditSheet", text=text, approve=True)
    await archive.export(api, tmp_path / "theirs.zip")
    await archive.restore(other.api, tmp_path / "theirs.zip", dry_run=False)
    assert await states(other.api) == ["superseded", "approved", "draft"]


async def test_another_work_with_the_same_id_is_named_and_left_alone(exported, other):
    await other.api.describer.DeleteArtworks(DeleteArtworksRequest(ids=["mill"]))
    teapot = Record(id="mill", fields={"title": "Teapot", "accession_number": "77"})
    await other.api.describer.PutArtworks(PutArtworksRequest(records=[teapot]))
    with pytest.raises(Conflict, match="Teapot"):
        await archive.restore(other.api, exported, dry_run=False)
    assert await states(other.api) == []


async def test_a_failed_export_leaves_the_earlier_file(api, exported):
    def fail(count):
        raise Unavailable("gone")

    before = sorted(exported.parent.iterdir()), exported.read_bytes()
    with pytest.raises(Unavailable):
        await archive.export(api, exported, fail)
    assert (sorted(exported.parent.iterdir()), exported.read_bytes()) == before


@pytest.mark.parametrize(
    ("version", "line", "said"), [(2, "{}", "format 2"), (1, "{not json", "damaged"), (1, '{"id": []}', "damaged")]
)
async def test_an_export_that_cannot_be_read_is_named(api, tmp_path, version, line, said):
    with zipfile.ZipFile(path := tmp_path / "bad.zip", "w") as file:
        file.writestr(archive.MANIFEST, json.dumps({"format": version, "fields": []}))
        file.writestr("works/0.jsonl", line)
    assert (archive.is_export(path), archive.is_export(tmp_path)) == (True, False)
    with pytest.raises(InvalidInput, match=said):
        await archive.restore(api, path, dry_run=False)
