import json

import pytest
from PIL import Image

from tests.processes import json_lines, vasari

CATALOGUE = """Spring export;;;;
ID;Title;Artist;Description;Picture
7;Heron at Dusk;Zoë Brandt;"A heron stands in reeds. The frame was gilded by Ilse Marrow.\x1b[2J";heron.png
;;;;
8;Mill;Otto Lind;;../outside.png
8;Mill again;Otto Lind;;
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands") / "files"
    folder.mkdir()
    (folder / "works.csv").write_text(CATALOGUE, encoding="cp1252")
    for path in (folder / "heron.png", folder.parent / "outside.png"):
        Image.new("RGB", (40, 40), "red").save(path)
    report = json.loads(vasari(folder, "import", folder / "works.csv", "--json").stdout)
    assert (report["created"], report["pictures"], [row["line"] for row in report["rejected"]]) == (2, 1, [6])
    return folder


def test_the_demo_answers_with_sources_and_can_be_removed(tmp_path):
    shown = vasari(tmp_path, "demo").stdout
    for expected in ("Rembrandt", "source: record", "Peruggia", "curated, model-written", "No answer", "vasari up"):
        assert expected in shown
    assert "Removed 12" in vasari(tmp_path, "demo", "--remove").stdout


def test_a_batch_keeps_its_order_and_ids_and_goes_on_after_bad_rows(home):
    rows = [
        '{"id": 1, "artwork": 7, "question": "Who gilded the frame?"}',
        "{broken",
        '{"id": "b", "Artwork": "Mill", "Question": "who made it"}',
        '{"id": 4, "artwork": "Mill"}',
        '{"id": 5, "artwork": "Nothing", "question": "who made it"}',
    ]
    lines = json_lines(vasari(home, "ask", "--batch", "-", stdin="\n".join(rows)).stdout)
    assert [(line.get("id"), line["answer"], line.get("source"), "error" in line) for line in lines] == [
        (1, "Ilse Marrow", "curated", False),
        (None, None, None, True),
        ("b", "Otto Lind", "record", False),
        (4, None, None, True),
        (5, None, None, False),
    ]
    assert lines[0]["artwork"] == 7


def test_answer_gives_code_point_offsets(home):
    context = "🎨𠮷 Cafe\u0301\r\nPainted by Zoë Brandt."
    rows = [{"question": question, "context": context} for question in ("Who painted it?", "Where is the cloakroom?")]
    found, missing = json_lines(vasari(home, "answer", "--batch", "-", stdin="\n".join(map(json.dumps, rows))).stdout)
    assert context[found["start"] : found["end"]] == found["answer"] == "Zoë Brandt"
    assert missing["answer"] is None


def test_eval_scores_a_squad_file(home, tmp_path):
    qas = [
        {"id": "1", "question": "Who gilded the frame?", "answers": [{"text": "Ilse Marrow"}]},
        {"id": "2", "question": "When was the frame gilded?", "answers": [{"text": "a wrong gold answer"}]},
    ]
    paragraph = {"context": "The frame was gilded by Ilse Marrow in 1702.", "qas": qas}
    (tmp_path / "squad.json").write_text(json.dumps({"data": [{"paragraphs": [paragraph]}]}))
    summary = json.loads(vasari(home, "eval", tmp_path / "squad.json").stdout)
    assert (summary["exact_match"], summary["f1"]) == (50, 50)


def test_a_warm_question_imports_no_heavy_library(home):
    vasari(home, "index")
    done = vasari(home, "ask", "7", "Who gilded the frame?", PYTHONPROFILEIMPORTTIME=1)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers", "openai", "alembic", "aiohttp"}
    assert "Ilse Marrow" in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["import", "absent.csv"], {}, "absent.csv"),
        (["ask", "Mill"], {}, "QUESTION"),
        (["describe", "Mil"], {}, "Did you mean: Mill"),
        (["up"], {"VASARI_RATE_LIMIT": "fast"}, "VASARI_RATE_LIMIT"),
        (["search", "--server", "nowhere"], {}, "VASARI_SERVER"),
        (["paint"], {}, "no command 'paint'"),
    ],
)
def test_a_mistake_gets_one_clear_message(home, arguments, settings, cause):
    done = vasari(home, *arguments, check=False, **settings)
    assert (done.returncode > 0, done.stdout, cause in done.stderr) == (True, "", True)
