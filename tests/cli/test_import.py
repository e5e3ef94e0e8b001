import asyncio
import io
import json
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from PIL import Image

from tests.processes import VASARI, environment, vasari, wait_for
from vasari.cli.commands.pictures import fetch_all
from vasari.cli.loading import Loader
from vasari.v1.describer_pb2 import GetArtworkRequest


def png(colour="red"):
    Image.new("RGB", (40, 40), colour).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


@pytest.fixture
def load(api, tmp_path):
    async def load(text, **options):
        (tmp_path / "works.csv").write_text(text)
        return await Loader(api, **options).load(tmp_path / "works.csv")

    return load


async def work(api, name):
    return (await api.describer.GetArtwork(GetArtworkRequest(artwork=name))).artwork


async def fields(api, name):
    return {field.name: field.value for field in (await work(api, name)).fields}


async def test_extra_columns_add_to_works_and_make_none(api, load):
    await load("id,accession number,title\n7,1902.3,Hare\n")
    by_id = await load("id,Insurer\n7,Acme\n8,Acme\n")
    by_number = await load("Accession No.,Description\n1902.3,A hare sits.\n")
    assert (by_id.created, by_id.updated, [row["line"] for row in by_id.rejected]) == (0, 1, [3])
    assert (by_number.created, by_number.updated) == (0, 1)
    assert await fields(api, "7") == {"title": "Hare", "accession_number": "1902.3", "Insurer": "Acme"}
    assert (await work(api, "7")).sheet.text == "A hare sits."


async def test_only_a_rows_own_empty_columns_clear_values(api, load):
    await load("id,title,date\n7,Hare,1502\n8,Oak,1600\n")
    await load('{"id": 7, "title": "Hare", "date": null}\n{"id": 8, "title": "Oak"}\n')
    assert [(await fields(api, name)).get("date") for name in "78"] == [None, "1600"]


async def test_a_folder_has_one_report_and_a_dry_run_stores_nothing(api, tmp_path, capsys):
    (folder := tmp_path / "files").mkdir()
    for number in range(3):
        (folder / f"{number}.json").write_text(json.dumps({"id": number, "title": f"Study {number}"}))
    (folder / "broken.xml").write_text("<a><b>")
    for dry_run in (True, False):
        (await Loader(api, dry_run).load(folder)).show_json()
        report = json.loads(capsys.readouterr().out.splitlines()[-1])
        assert (report["files"], report["created"], len(report["errors"])) == (4, 3, 1)


async def test_pictures_by_name_id_and_number_are_sent_once(api, load, tmp_path):
    (folder := tmp_path / "pictures" / "inner").mkdir(parents=True)
    for name in ("hare.png", "8.PNG", "NM_1-2.png"):
        (folder / name).write_bytes(png())
    text = "id,accession number,title,file\n7,,Hare,C:\\scans\\Hare.png\n8,,Oak,\n9,NM 1/2,Elm,\n10,,Ash,no.png\n"
    first = await load(text, pictures=folder.parent)
    (folder / "8.PNG").write_bytes(png("blue"))
    second = await load(text, pictures=folder.parent)
    assert (first.pictures, first.pictures_not_found) == (3, 1)
    assert (second.pictures, second.pictures_unchanged, second.unchanged) == (1, 2, 4)
    assert [(await work(api, name)).has_picture for name in ("7", "8", "9", "10")] == [True, True, True, False]


async def test_remote_pictures_are_fetched_only_when_asked(api, load, capsys):
    asked = []

    async def serve(request):
        asked.append(name := request.match_info["name"])
        if name == "slow":
            await asyncio.sleep(3)
        bodies = {"good": png(), "large": b"0" * 200_000, "page": b"<html>"}
        return web.Response(body=bodies.get(name), status=200 if name in bodies else 404)

    async def fetch(allow_private):
        return await fetch_all(api, max_bytes=100_000, timeout=2, allow_private=allow_private, on_progress=int)

    app = web.Application()
    app.router.add_get("/{name}", serve)
    async with TestServer(app, host="127.0.0.1") as server:
        names = ("good", "large", "page", "gone", "slow")
        await load("id,title,image\n" + "".join(f"{name},A,{server.make_url('/' + name)}\n" for name in names))
        assert (await fetch(allow_private=False), asked) == ({"failed": 5}, [])
        assert await fetch(allow_private=True) == {"fetched": 1, "failed": 4}
        assert await fetch(allow_private=True) == {"failed": 4}
    assert asked.count("good") == 1
    assert (await work(api, "good")).has_picture
    shown = capsys.readouterr().out
    assert all(cause in shown for cause in ("--allow-private", "--max-mb", "404", "--timeout"))


def test_a_killed_import_leaves_a_sound_database_and_can_be_rerun(tmp_path):
    rows, path, home = 8000, tmp_path / "works.csv", tmp_path / "home"
    path.write_text("id,title,description\n" + "".join(f"{n},Study {n},A hare sits.\n" for n in range(rows)))

    def query(sql):
        for database in home.rglob("describer.sqlite3"):
            with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{database}?mode=rw", uri=True)) as db:
                return db.execute(sql).fetchone()[0]
        return None

    with subprocess.Popen([*VASARI, "import", path], env=environment(home), stdout=subprocess.DEVNULL) as process:
        wait_for(lambda: query("SELECT count(*) FROM artworks"), 60)
        process.kill()
    stored = query("SELECT count(*) FROM artworks")
    assert (query("PRAGMA integrity_check"), 0 < stored < rows) == ("ok", True)
    report = json.loads(vasari(home, "import", path, "--json").stdout)
    assert (report["created"], report["updated"], report["unchanged"]) == (rows - stored, 0, stored)
