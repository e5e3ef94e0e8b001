import hashlib
import json
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from vasari.cli.main import load_command
from vasari.core.errors import VasariError

WORKS = """id,title,artist,description
1,Heron at Dusk,Zoë Brandt,A grey heron stands among reeds. The frame was gilded by Ilse Marrow.
2,The Mill,Otto Lind,A red windmill stands beside a canal.
"""
QUESTIONS = [
    {"artpedia_id": 1, "question": "Who gilded the frame?", "answer": "Marrow", "sentence_type": "contextual sentence"},
    {"artpedia_id": 2, "question": "What colour is the windmill?", "answer": "red", "sentence_type": "visual sentence"},
    {"artpedia_id": 2, "question": "Where is the cloakroom?", "answer": "below", "sentence_type": "visual sentence"},
    {"artpedia_id": 9, "question": "Who painted it?", "answer": "Lind", "sentence_type": "contextual sentence"},
]
ARTPEDIA = {
    "1": {
        "title": "Heron",
        "visual_sentences": ["A grey heron stands still."],
        "contextual_sentences": ["Sold twice."],
    },
    "2": {"title": "Mill", "visual_sentences": ["The red mill turns slowly."], "contextual_sentences": []},
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VASARI_HOME", str(tmp_path / "home"))
    # The commands would leave the log pointing at the runner's closed stream.
    monkeypatch.setattr("vasari.cli.options.configure_logs", lambda *args, **kwargs: None)
    (tmp_path / "my works.csv").write_text(WORKS, encoding="utf-8")
    (tmp_path / "my questions").write_text("\n".join(map(json.dumps, QUESTIONS)))
    (tmp_path / "art pedia.json").write_text(json.dumps(ARTPEDIA))
    return tmp_path


def run(*arguments, command="eval"):
    result = CliRunner().invoke(load_command(command), arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout.splitlines()[-1])


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def dump(home):
    tables = []
    for path in sorted(home.glob("describer*")):
        if path.read_bytes().startswith(b"SQLite"):
            with closing(sqlite3.connect(path)) as database:
                tables += database.iterdump()
    return "\n".join(tables)


def test_art_questions_are_scored_on_a_catalogue_the_same_way_twice(folder):
    arguments = ("my questions", "--catalogue", "my works.csv", "--results", "out")
    summary = run("answers", *arguments)
    assert [summary[key] for key in ("questions", "errors", "answered", "right_of_answered")] == [4, 1, 50, 100]
    assert summary["kinds"]["visual"]["questions"] == summary["sources"]["curated"]["questions"] == 2
    assert summary["data"]["catalogue"]["sha256"] == hashlib.sha256((folder / "my works.csv").read_bytes()).hexdigest()
    assert any(model["revision"] for model in summary["models"])
    assert [(line["right"], "error" in line) for line in lines(folder / "out")] == [(1, 0), (1, 0), (0, 0), (0, 1)]
    assert not (folder / "home").exists()
    assert run(*arguments) == summary


def test_swapping_in_the_collection_leaves_no_unanswered_questions(folder):
    run("my works.csv", "--json", command="import")
    summary = run("my questions", "--swap", "--kind", "visual", "--results", "out")
    assert [line["artwork"] for line in lines(folder / "out")] == ["1", "1"]
    assert summary["answered"] < 100
    stored = dump(folder / "home")
    assert "Heron at Dusk" in stored
    assert "cloakroom" not in stored


def test_candidates_are_scored_against_each_kind_of_sentence(folder):
    (folder / "mine.csv").write_text("Item;Description\n1;a grey heron stands still\n2;THE RED MILL TURNS SLOWLY\n")
    summary = run("descriptions", "art pedia.json", "--candidates", "mine.csv", "--results", "out")
    visual, contextual = summary["kinds"]["visual"], summary["kinds"]["contextual"]
    assert [visual[name] for name in ("bleu_4", "rouge_l", "cider", "tfidf_cosine")] == [1, 1, 10, 1]
    assert (contextual["items"], contextual["rouge_l"], summary["items"]) == (1, 0, 2)
    assert [line["visual"]["cider"] for line in lines(folder / "out")] == [10, 10]


def test_descriptions_are_generated_from_the_titles(folder, monkeypatch):
    monkeypatch.setenv("VASARI_LLM_MAX_TOKENS", "6")
    summary = run("descriptions", "art pedia.json", "--method", "paper-general", "--sample", "1", "--results", "out")
    assert (summary["items"], summary["errors"], summary["items_not_scored"]) == (1, 0, 1)
    assert lines(folder / "out")[0]["description"]


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ('{"question": "Why?"}', ["bad"], "line 1, the row needs"),
        ("", ["my questions"], "--catalogue"),
        ("", ["my questions", "--results", "my questions"], "is an input"),
        ('{"data": []}', ["bad", "--swap"], "do not apply"),
        ("item,text\n1,a\n1,b", ["descriptions", "art pedia.json", "--candidates", "bad"], "several descriptions"),
        ("item,text\n5,a", ["descriptions", "art pedia.json", "--candidates", "bad"], "no references.*'5'"),
        ('{"1": {"visual_sentences": [', ["descriptions", "bad"], "not an Artpedia file"),
        ("", ["descriptions", "art pedia.json"], "Every example failed"),
    ],
)
def test_a_run_that_cannot_work_says_why(folder, content, arguments, message):
    (folder / "bad").write_text(content)
    with pytest.raises(VasariError, match=message):
        run(*arguments)
