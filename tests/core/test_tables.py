import csv
import io
import json
import os
import threading
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.core.errors import InvalidInput
from vasari.core.tables import BadRow, Row, json_rows, read_rows
from vasari.core.tables.rows import MAX_CELL_CHARACTERS, MAX_NESTING, MAX_ROW_CHARACTERS

CLEAN = "id,title,artist\n1,Café Terrace,Van Gogh\n2,Hare,Dürer\n3,Déjeuner sur l’herbe,Manet\n"
ROWS = [
    {"id": "1", "title": "Café Terrace", "artist": "Van Gogh"},
    {"id": "2", "title": "Hare", "artist": "Dürer"},
    {"id": "3", "title": "Déjeuner sur l’herbe", "artist": "Manet"},
]
JSON_LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def is_known(header):
    return header in {"id", "title", "artist"}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "any-name"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(path, is_known=is_known))

    return read


def values(rows):
    return [row.values if isinstance(row, Row) else row.line for row in rows]


FORMS = {
    **{name: CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    **{f"delimiter {mark!r}": CLEAN.replace(",", mark) for mark in (";", "\t", "|", ", ")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "title rows": '"Our collection\ntitle,Spring export,\n\n' + CLEAN,
    "empty rows and columns": "".join(f",{line},,\n,,,,,\n \n" for line in CLEAN.splitlines()),
    "header repeated": CLEAN.replace("2,", "\ufeffid,title,artist\n2,"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "json lines": JSON_LINES,
    "json lines from powershell": JSON_LINES.replace("\n", "\r\n").encode("utf-16"),
    "json lines with comment and commas": "// batch\n" + JSON_LINES.replace("\n", ",\n\n"),
    "json array": json.dumps(ROWS),
    "indented json array": json.dumps(ROWS, indent=2, ensure_ascii=False).encode("utf-8-sig"),
    "fenced json array": f"```json\n{json.dumps(ROWS)}\n```\n",
    "indented json objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_rows(read, form):
    assert values(read(FORMS[form])) == ROWS


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1250", "Bitwa pod Racławicami według Józefa Chełmońskiego"),
        ("cp1251", "Утро в сосновом лесу"),
        ("cp932", "神奈川沖浪裏 葛飾北斎 大はしあたけの夕立 歌川広重"),
        ("gb18030", "清明上河图 张择端 千里江山图"),
    ],
)
def test_other_code_pages(read, encoding, title):
    assert values(read(f"id,title\n1,{title}\n".encode(encoding))) == [{"id": "1", "title": title}]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_accent_after_megabytes(read, encoding):
    rows = read(("id,title\n" + f"1,{'plain ' * 200}\n" * 4000 + "2,Café\n").encode(encoding))
    assert rows[-1] == Row(4002, {"id": "2", "title": "Café"})


@pytest.mark.parametrize("padding", range(3))
def test_sample_that_ends_inside_a_character(read, padding):
    row = {"title": "a" * padding + "浪" * 100_000}
    assert values(read(json.dumps(row, ensure_ascii=False))) == [row]


def test_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[JSON_LINES.encode()], daemon=True).start()
    assert values(read_rows(pipe, is_known=is_known)) == ROWS


def test_lines_count_through_quoted_newlines(read):
    assert read('id,"title\n"\n1,"a\nb, c"\n2,d') == [
        Row(3, {"id": "1", "title": "a\nb, c"}),
        Row(5, {"id": "2", "title": "d"}),
    ]


def test_unnamed_and_repeated_columns_are_kept(read):
    assert values(read("title,,title,title\na,b,c,d")) == [
        {"title": "a", "Column 2": "b", "title (2)": "c", "title (3)": "d"}
    ]


def test_single_column_keeps_its_commas(read):
    assert values(read('title\nImpression, Sunrise\n"A, B"')) == [{"title": "Impression, Sunrise"}, {"title": "A, B"}]


def test_ragged_rows(read):
    rows = read("id,title,artist\n1,Hare\n2,Impression, Sunrise,Monet\nThree works")
    assert values(rows) == [{"id": "1", "title": "Hare", "artist": ""}, 3, 4]
    assert "4 cells but the header has 3" in rows[1].reason


@pytest.mark.parametrize("later", ["Oak", '"Oak, old"', 'Oak 12"'])
def test_unclosed_quote_costs_one_row(read, later):
    rows = read(f'id,title,artist\n1,"Hare,Dürer\n2,Elm,Ward\n3,{later},Crome\n4,Ash,Nash\n')
    assert "quote" in rows[0].reason
    assert [(row.line, row.values["artist"]) for row in rows[1:]] == [(3, "Ward"), (4, "Crome"), (5, "Nash")]


def test_rest_of_a_broken_row_is_not_a_row(read):
    rows = read('id,title,artist\n1,"The "Night\nWatch, again"\n2,Elm,Ward\n')
    assert values(rows) == [2, 3, {"id": "2", "title": "Elm", "artist": "Ward"}]


def test_stray_quotes_in_tab_separated_text(read):
    titles = ['"Night" Watch', '"Unclosed', "plain", 'closed"', '12" record']
    assert values(read("id\ttitle\n" + "".join(f"1\t{title}\n" for title in titles))) == [
        {"id": "1", "title": title} for title in titles
    ]


def test_bad_json_lines_do_not_stop_the_rest(read):
    good = '{"id": 7, "title": " Café "}\n'.encode()
    rows = read(b"oops\n" + good + b'{"id":\n[1]\n{"title": "\xff"}\n{"title": "\\ud800"}\n' + good)
    assert values(rows) == [1, {"id": 7, "title": " Café "}, 3, 4, 5, 6, {"id": 7, "title": " Café "}]


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (lambda: json.dumps("a" * (MAX_CELL_CHARACTERS + 1)), "value is longer"),
        (lambda: json.dumps("a" * MAX_ROW_CHARACTERS * 2), "row is longer"),
        (lambda: "[" * (MAX_NESTING + 1) + "1" + "]" * (MAX_NESTING + 1), "nested deeper"),
        (lambda: "[" * 100_000, "nested deeper"),
        (lambda: "9" * 10_000, "too many digits"),
    ],
)
def test_json_limits(read, value, reason):
    refused, kept = read(f'{{"title": {value()}}}\n{{"id": 2}}')
    assert reason in refused.reason
    assert kept == Row(2, {"id": 2})


@pytest.mark.parametrize("size", [MAX_CELL_CHARACTERS + 1, MAX_ROW_CHARACTERS + 1])
def test_delimited_limits(read, size):
    refused, kept = read(f"id,title\n1,{'a' * size}\n2,{'b' * 500_000}")
    assert "limit" in refused.reason
    assert len(kept.values["title"]) == 500_000


def test_array_longer_than_the_buffer(read, monkeypatch):
    monkeypatch.setattr(json_rows, "MAX_ROW_CHARACTERS", 100)
    rows = read(json.dumps(ROWS * 50, indent=1))
    assert rows == [Row(2 + 5 * index, row) for index, row in enumerate(ROWS * 50)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "no header row"),
        (json.dumps(ROWS)[:-1], "ends before"),
        (json.dumps(ROWS, indent=1)[:-9], "line 12 onwards"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text|no header row"),
    ],
)
def test_unreadable_files_name_the_cause(read, content, message):
    with pytest.raises(InvalidInput, match=message):
        read(content)


def test_workbook_and_missing_file(tmp_path):
    path = tmp_path / "book.xlsx"
    with pytest.raises(InvalidInput, match="No such file"):
        list(read_rows(path, is_known=is_known))
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("xl/workbook.xml", "")
    with pytest.raises(InvalidInput, match="damaged workbook"):
        list(read_rows(path, is_known=is_known))


@pytest.mark.parametrize("content", ["", " \n", "[]", "id,title\n"])
def test_empty_tables(read, content):
    assert read(content) == []


def test_memory_does_not_follow_the_file(tmp_path):
    path = tmp_path / "large.csv"
    path.write_text("id,title\n" + f"1,{'a' * 2000}\n" * 10_000)
    next(read_rows(path, is_known=is_known))
    tracemalloc.start()
    count = sum(1 for _ in read_rows(path, is_known=is_known))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10_000
    assert peak < path.stat().st_size / 5


@given(st.lists(st.lists(st.text('ab é,;|"\n'), min_size=2, max_size=2)), st.sampled_from(",;|\t"))
def test_what_csv_writes_is_read_back(read, cells, delimiter):
    rows = [{"id": str(n), "title": title.strip(), "artist": artist.strip()} for n, (title, artist) in enumerate(cells)]
    writer = csv.DictWriter(text := io.StringIO(), ["id", "title", "artist"], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    assert values(read(text.getvalue())) == rows


@given(st.lists(st.fixed_dictionaries({"id": st.integers() | st.text(), "title": st.text()})), st.booleans())
def test_json_values_come_back_untouched(read, rows, as_array):
    lines = [json.dumps(row, ensure_ascii=False) for row in rows]
    assert values(read(f"[{','.join(lines)}]" if as_array else "\n".join(lines))) == rows


@given(st.text('a1,\t" \r\n'))
def test_any_body_gives_rows_in_order(read, body):
    rows = read("id,title,artist\n" + body)
    assert [row.line for row in rows] == sorted({row.line for row in rows})
    assert all(isinstance(row, BadRow) or list(row.values) == ["id", "title", "artist"] for row in rows)
