import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.collection import MILL_TEXT, RECORDS
from vasari.core.context import Call, Role, calling
from vasari.core.errors import InvalidInput, NotFound
from vasari.v1 import describer_pb2 as pb


async def get(api, name):
    return (await api.describer.GetArtwork(pb.GetArtworkRequest(artwork=name))).artwork


async def put(api, *records, **options):
    return await api.describer.PutArtworks(pb.PutArtworksRequest(records=records, **options))


async def search(api, query, **options):
    page = await api.describer.SearchArtworks(pb.SearchArtworksRequest(query=query, **options))
    return [work.id for work in page.artworks]


def values(work):
    return {field.name: field.value for field in work.fields}


@pytest.mark.parametrize("name", ["mill", "MILL ", "a.1916.10", "the red mill in winter!", "Réd Mill in Winter"])
async def test_a_work_is_found_by_id_accession_number_or_title(api, name):
    assert (await get(api, name)).id == "mill"


async def test_near_and_shared_names_are_only_suggested(api):
    with pytest.raises(NotFound, match=r"Did you mean: Heron at Dusk \(id heron\)"):
        await get(api, "Heron at Dawn")
    with pytest.raises(NotFound, match=r"is called “A.19161.0”\.$"):
        await get(api, "A.19161.0")
    with pytest.raises(InvalidInput, match=r"view-1.*view-2"):
        await get(api, "View of a Harbour")


async def test_putting_again_changes_nothing(api):
    reply = await put(api, *RECORDS)
    assert (reply.created, reply.updated, reply.unchanged) == (0, 0, len(RECORDS))
    assert (await get(api, "mill")).sheet.version == 1


async def test_an_update_keeps_what_the_file_has_no_column_for_and_clears_its_empty_cells(api):
    await put(api, pb.Record(id="mill", fields={"title": "The Mill"}), columns=["title", "maker"])
    work = await get(api, "The Mill")
    assert ("maker" not in values(work), values(work)["date"], work.sheet.text) == (True, "1641", MILL_TEXT)
    assert await search(api, "brandt") == []
    with pytest.raises(NotFound):
        await get(api, "The Red Mill in Winter")


async def test_new_text_is_a_new_version(api):
    await put(api, pb.Record(id="mill", text="A blue barn."))
    assert (await get(api, "mill")).sheet.version == 2
    assert (await search(api, "barn"), await search(api, "skaters")) == (["mill"], [])


async def test_bad_records_are_refused_alone(api):
    other = pb.Record(id="mill", fields={"title": "Teapot", "accession_number": "77"})
    reply = await put(api, pb.Record(id=" "), other, pb.Record(id="long", text="x" * 2_000_000), pb.Record(id="new"))
    assert reply.created == 1
    assert ("no id" in reply.rejected[0], "another work" in reply.rejected[1], "limit" in reply.rejected[2]) == (
        1,
        1,
        1,
    )


async def test_another_work_with_the_same_id_is_refused_and_a_correction_is_not(api):
    other, mended = ({"title": title, "maker": "Otto Lind"} for title in ("Sunset", "View of the Harbour"))
    assert (await put(api, pb.Record(id="view-1", fields=other))).rejected
    assert (await put(api, pb.Record(id="view-1", fields=mended))).updated


async def test_a_picture_goes_with_its_cell_and_with_its_work(api, tmp_path):
    picture = io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "PNG")
    await put(api, pb.Record(id="mill", picture="mill.png"))
    for work in ("mill", "heron"):
        await api.describer.PutPicture(pb.PutPictureRequest(artwork_id=work, picture=picture.getvalue()))
    await put(api, pb.Record(id="mill"), pb.Record(id="heron"), columns=["picture"])
    assert [(await get(api, work)).has_picture for work in ("mill", "heron")] == [False, True]
    await api.describer.DeleteArtworks(pb.DeleteArtworksRequest(ids=["heron"]))
    assert not list(tmp_path.glob("home/media/*/*"))


async def test_a_dry_run_stores_nothing(api):
    assert (await put(api, pb.Record(id="new"), dry_run=True)).created == 1
    assert "new" not in await search(api, "")


async def test_a_deleted_work_is_gone(api):
    reply = await api.describer.DeleteArtworks(pb.DeleteArtworksRequest(ids=["mill", "nothing"]))
    assert (reply.deleted, await search(api, "mill")) == (["mill"], [])


async def test_private_fields_reach_curators_only(api):
    assert "Valuation" in values(await get(api, "mill"))
    with calling(Call(role=Role.ANNOTATOR)):
        assert "250000" not in str(await get(api, "mill"))
        assert await search(api, "250000") == []


@pytest.mark.parametrize("query", ["zoe", "Bradnt", "wimdmill", "skater canal", "the wint", "fishreman"])
async def test_search_forgives_accents_typos_and_endings(api, query):
    assert await search(api, query) == ["mill"]


@pytest.mark.parametrize(("query", "count"), [("", 4), ("harbour", 2)])
async def test_pages_hold_each_work_once(api, query, count):
    request, seen = pb.SearchArtworksRequest(query=query, page_size=1), []
    for _ in range(count):
        page = await api.describer.SearchArtworks(request)
        seen += [work.id for work in page.artworks]
        request.page_token = page.next_page_token
    assert (len(set(seen)), request.page_token) == (count, "")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(['"', "*", "NEAR(", " OR ", "title:", "^", "{", "\0", "²"]) | st.text(), min_size=1))
async def test_any_query_stays_text(api, pieces):
    assert set(await search(api, "".join(pieces))) <= {record.id for record in RECORDS}


async def test_sheets_are_indexed_once(api):
    first, second = [await api.describer.IndexSheets(pb.IndexSheetsRequest()) for _ in range(2)]
    assert (first.indexed, first.remaining, second.indexed) == (2, 0, 0)


async def test_another_id_finds_a_work_but_never_in_place_of_an_id_or_title(api):
    other_ids = "https://example.org/7; mill; Heron at Dusk"
    await put(api, pb.Record(id="7", fields={"title": "Hare", "accession_number": "NM 7", "other_ids": other_ids}))
    names = ("https://example.org/7", "nm  7", "mill", "Heron at Dusk")
    assert [(await get(api, name)).id for name in names] == ["7", "7", "mill", "heron"]
