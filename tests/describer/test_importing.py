import json
import re
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.core.fields import PUBLIC_FIELDS
from vasari.describer.importing import Catalogue, Rejected
from vasari.describer.importing.mapping import choose_targets, private_name
from vasari.describer.importing.values import plain_text
from vasari.describer.record import Record


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "catalogue.csv"
        path.write_text(text, encoding="utf-8")
        return list(Catalogue(path))

    return read


@pytest.mark.parametrize(
    ("header", "targets"),
    [
        ("Object ID", ["id"]),
        ("Accession No.", ["accession_number"]),
        ("Inv. Nr.", ["accession_number"]),
        ("Object #", ["accession_number"]),
        ("ARTIST(S)", ["maker"]),
        ("artistDisplayName", ["maker"]),
        ("Artist's name", ["maker"]),
        ("object_date", ["date"]),
        ("Date acquired", ["acquired"]),
        ("Materials & Techniques", ["medium"]),
        ("IMAGE_FILE", ["id", "picture"]),
        *((header, []) for header in ("Storage location", "Insurance value", "Donor name", "Notes", "Date modified")),
    ],
)
def test_headers(header, targets):
    assert choose_targets([header]) == {header: targets}


def test_public_labels_map_to_their_fields():
    for name, label in PUBLIC_FIELDS.items():
        assert choose_targets([label])[label] == [name]


def test_a_second_candidate_stays_private(read):
    [record] = read("id,title,date,Object date,Donor address\n1,Hare,2020-01-05,1502,4 Elm Row\n")
    assert record.fields == {
        "title": "Hare",
        "date": "1502",
        "date (unmapped)": "2020-01-05",
        "Donor address": "4 Elm Row",
    }


@given(st.sets(st.sampled_from([*PUBLIC_FIELDS, *PUBLIC_FIELDS.values(), "date (unmapped)"]) | st.text()))
def test_private_names_are_distinct_and_never_public(headers):
    names = {private_name(header) for header in headers}
    assert len(names) == len(headers)
    assert not names & {*PUBLIC_FIELDS, *PUBLIC_FIELDS.values()}


def test_nested_json_stays_private(read):
    [record] = read(json.dumps({"id": 7, "title": "Hare", "artist": ["A", "B"], "location": {"safe": 3}}))
    assert record == Record("7", {"title": "Hare", "maker": "A; B", "location (unmapped)": '{"safe": 3}'})


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ('<p class="x">A <em>caf&eacute;</em>.</p><p>It&#146;s  late.</p>', "A café.\nIt’s late."),
        ("&lt;i&gt;Tom &amp;amp; Jerry&lt;/i&gt;", "Tom & Jerry"),
        ("<!-- ask donor --><style>p {}</style>Cafe\u0301\u00a0night\0", "Café night"),
        *((text, text) for text in ("a < b", "a<b and c>d", "<illegible>", "R&D; Smith&notary", "Unknown", "n.d.")),
        *((text, "") for text in ("-", " N/A ", "null", "<p>&nbsp;</p>", None)),
    ],
)
def test_plain_text(value, text):
    assert plain_text(value) == text


@given(st.text("ab <=.é"))
def test_text_without_markup_keeps_its_words(text):
    assert plain_text(text).split() == text.split()


@pytest.mark.parametrize("year", ["1888", "1888.0", '"1,888"', "1\u00a0888"])
def test_years_formatted_as_numbers(read, year):
    assert read(f"title,year\nCafé,{year}")[0].fields["date"] == "1888"


def test_size_is_split_from_the_medium_only_when_plain(read):
    oil, film = read('title,medium\nA,"Oil on oak, 41 x 68,5 cm"\nB,"Film, 16 mm"')
    assert oil.fields == {"title": "A", "medium": "Oil on oak", "dimensions": "41 x 68,5 cm"}
    assert film.fields == {"title": "B", "medium": "Film, 16 mm"}


def test_id_then_accession_number_then_derived(read):
    ids = [record.id for record in read("id,Accession No.,title\n007,1989.10,A\n-,1989.20,B\n,,Café Terrace")]
    assert ids[:2] == ["007", "1989.20"]
    assert re.fullmatch("cafe-terrace-[0-9a-f]{12}", ids[2])


def test_derived_ids_survive_reordering_and_new_text(read):
    before = read("title,artist,description\nSelf-Portrait,Dürer,Old.\nSelf-Portrait,Rembrandt,Old.")
    after = read("description,title,artist\nNew.,Self-Portrait,Rembrandt\nNew.,Self-Portrait,Dürer")
    assert before[0].id == after[1].id != before[1].id == after[0].id


def test_namesakes_are_not_merged(read):
    red, blue, again = read("title,artist,description\nUntitled,Ward,Red.\nUntitled,Ward,Blue.\nUntitled,Ward,Blue.")
    assert red.id != blue.id
    assert (again.line, again.reason) == (4, "the row repeats line 3, which was kept")


def test_rejections_name_file_line_and_cause(read, tmp_path):
    kept, *rejected = read(f"id,title,date\n1,Hare,\n1,Oak,\n,,3004\n2,a,b,c\n{'9' * 300},Elm,")
    assert kept == Record("1", {"title": "Hare"})
    causes = ["line 2, which was kept, also has the id '1'", "no title", "4 cells", "limit of 255"]
    for line, (row, cause) in enumerate(zip(rejected, causes, strict=True), 3):
        assert row == Rejected(str(tmp_path / "catalogue.csv"), line, row.reason)
        assert cause in row.reason


def test_a_file_without_rows_is_refused(read):
    [fault] = read("id,title\n")
    assert "no rows" in fault.message


def test_demo_collection():
    catalogue = Catalogue(files("vasari.cli") / "demo_collection.csv")
    records = list(catalogue)
    assert len(records) == 12
    assert "private" not in catalogue.mapping.values()
    for record in records:
        assert len(record.fields) == 10
        assert 120 <= len(record.text.split()) <= 180
        assert record.text_credit == "model-written"


def test_semart(reference_data):
    catalogue = Catalogue(reference_data / "art" / "semart_val.csv")
    records = list(catalogue)
    assert len(records) == 1069
    assert all(record.id == record.picture and not re.search(r"&#\d", record.text) for record in records)
    assert "DÜRER, Albrecht" in {record.fields["maker"] for record in records}
    assert (catalogue.mapping["SCHOOL"], catalogue.mapping["TIMEFRAME"]) == ("culture", "period")


@pytest.mark.parametrize(
    ("name", "date"), [("cleveland/csv_export.csv", "c. 1876"), ("native/nga_objects_ruskin.csv", "c. 1845")]
)
def test_museum_exports(reference_data, name, date):
    record = next(iter(Catalogue(reference_data / "museums" / name)))
    assert (record.fields["maker"], record.fields["date"]) == ("John Ruskin", date)
    assert record.fields.keys() >= {"title", "medium", "dimensions", "credit", "accession_number"}
