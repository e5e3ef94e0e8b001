import gzip
import io
import itertools
import json
import tarfile
import zipfile
from contextlib import closing
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.core.errors import InvalidInput
from vasari.core.tables import json_rows
from vasari.describer.importing import Catalogue, MappingFile, Rejected, Unreadable, archives
from vasari.describer.importing.makers import Person, maker_fields, people_in
from vasari.describer.record import Record

HARE = {"id": 7, "title": "Hare"}
LIDO = """<l:lidoWrap xmlns:l="http://www.lido-schema.org"><l:lido><l:descriptiveMetadata xml:lang="de">
<l:objectIdentificationWrap><l:titleWrap><l:titleSet><l:appellationValue>Hase</l:appellationValue>
<l:appellationValue xml:lang="en">Hare</l:appellationValue></l:titleSet></l:titleWrap></l:objectIdentificationWrap>
<l:eventWrap><l:eventSet><l:event><l:eventType><l:term>Acquisition</l:term></l:eventType>
<l:eventActor><l:displayActorInRole>A Donor</l:displayActorInRole></l:eventActor>
<l:eventDate><l:displayDate>1930</l:displayDate></l:eventDate></l:event></l:eventSet>
<l:eventSet><l:event><l:eventType><l:term>Herstellung</l:term></l:eventType><l:eventActor><l:actorInRole><l:actor>
<l:nameActorSet><l:appellationValue>Ann Lee</l:appellationValue></l:nameActorSet></l:actor>
<l:attributionQualifierActor>zugeschrieben</l:attributionQualifierActor></l:actorInRole></l:eventActor>
<l:eventDate><l:date><l:earliestDate>1502</l:earliestDate></l:date></l:eventDate></l:event></l:eventSet></l:eventWrap>
</l:descriptiveMetadata><l:administrativeMetadata><l:recordWrap><l:recordID>7</l:recordID></l:recordWrap>
</l:administrativeMetadata></l:lido></l:lidoWrap>"""
OAI_DC = """<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>
<record><header status="deleted"><identifier>oai:example.org:6</identifier></header></record>
<record><header><identifier>oai:example.org:7</identifier></header><metadata>
<o:dc xmlns:o="http://www.openarchives.org/OAI/2.0/oai_dc/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:title xml:lang="de">Hase</dc:title><dc:title xml:lang="en">Hare</dc:title><dc:date>1502</dc:date>
<dc:creator>Attributed to Ann Lee</dc:creator><dc:publisher>A Press</dc:publisher></o:dc></metadata></record>
</ListRecords></OAI-PMH>"""
FLAT_XML = """<?xml version="1.0"?><export><title>Spring</title><objects><object id="7"><Title>Hare</Title>
<Dated>1502</Dated><Makers><Maker role="donor">A Donor</Maker><Maker qualifier="attributed to">Ann Lee</Maker></Makers>
</object></objects></export>"""
MANIFEST_3 = {
    "id": "https://example.org/iiif/7/manifest.json",
    "type": "Manifest",
    "label": {"de": ["Hase"], "en": ["Hare"]},
    "metadata": [
        {"label": {"de": ["Urheber"], "en": ["Creator"]}, "value": {"none": ["<b>Attributed to Ann Lee</b>"]}},
        {"label": {"en": ["Date"]}, "value": {"none": ["1502"]}},
    ],
}
MANIFEST_2 = {
    "@id": "https://example.org/iiif/7/manifest",
    "@type": "sc:Manifest",
    "label": [{"@language": "de", "@value": "Hase"}, {"@language": "en", "@value": "Hare"}],
    "attribution": "A Museum",
    "metadata": [{"label": "Artist", "value": "Attributed to Ann Lee"}, {"label": "Date", "value": "1502"}],
}
LINKED_ART = {
    "id": "https://example.org/object/7",
    "type": "HumanMadeObject",
    "identified_by": [
        {"type": "Name", "content": "Hase", "language": [{"id": "http://vocab.getty.edu/aat/300388344"}]},
        {"type": "Name", "content": "Hare", "language": [{"id": "http://vocab.getty.edu/aat/300388277"}]},
    ],
    "produced_by": {
        "timespan": {"begin_of_the_begin": "1502-01-01T00:00:00Z", "end_of_the_end": "1503-01-01T00:00:00Z"},
        "attributed_by": [
            {"assigned": [{"type": "Production", "carried_out_by": [{"type": "Person", "_label": "Ann Lee"}]}]}
        ],
    },
}
CREATORS = [{"name": "A Press", "role": "publisher"}, {"name": "Ann Lee", "qualifier": "attributed to"}]


def items_of(*paths, mapping=None):
    with closing(Catalogue(*paths, mapping_file=mapping)) as catalogue:
        return list(catalogue)


@pytest.fixture
def read(tmp_path):
    def read(content, mapping=None):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return items_of(tmp_path / "file", mapping=mapping)

    return read


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for cells in sheets:
        sheet = book.create_sheet()
        for place, value in cells.items():
            sheet[place] = value
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        LIDO,
        OAI_DC,
        FLAT_XML,
        MANIFEST_2,
        MANIFEST_3,
        {"id": "https://example.org/all", "type": "Collection", "label": {}, "items": [MANIFEST_3]},
        {"@id": "https://example.org/all", "@type": "sc:Collection", "label": "All", "manifests": [MANIFEST_2]},
        LINKED_ART,
        {"info": {"total": 1}, "data": [HARE | {"creation_date": 1502, "creators": CREATORS}]},
        {
            "data": HARE
            | {"id": 7.0, "objectDate": "1502", "artistDisplayName": "Ann Lee", "artistPrefix": "Attributed to"}
        },
        gzip.compress(LIDO.encode()),
        zipped({"a/b.xml": OAI_DC, "README": "Hello", "__MACOSX/._b.xml": "\0"}),
        tarred({"./a/b.xml": FLAT_XML}),
        FLAT_XML.replace('"1.0"', '"1.0" encoding="UTF-16"').encode("utf-16"),
    ],
    ids=itertools.count(),
)
def test_every_format_gives_the_same_work(read, content):
    [record] = read(content)
    facts = [record.id, *(record.fields[name] for name in ("title", "maker", "date"))]
    assert facts == ["7", "Hare", "Attributed to Ann Lee", "1502"]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("limit", [1000, json_rows.MAX_ROW_CHARACTERS])
@pytest.mark.parametrize("wrap", ["data", "paintings", None])
def test_wrapped_json_is_the_same_whole_or_streamed(read, monkeypatch, wrap, limit, indent):
    monkeypatch.setattr(json_rows, "MAX_ROW_CHARACTERS", limit)
    works = {str(n): {"title": "Hare " * 50 + "x"} for n in range(500)}
    document = {"total": 500, wrap: [work | {"id": n} for n, work in works.items()]} if wrap else works
    assert [record.id for record in read(json.dumps(document, indent=indent))] == list(works)


def test_artpedia(read):
    [record] = read({"12": {"title": "Hare", "contextual_sentences": ["C."], "visual_sentences": ["A.", "B."]}})
    assert record == Record("12", {"title": "Hare"}, "A. B. C.")


def test_a_collection_of_addresses_says_what_to_do(read):
    link = {name: MANIFEST_3[name] for name in ("id", "type", "label")}
    [row] = read({"id": "https://example.org/all", "type": "Collection", "label": {}, "items": [link]})
    assert "download it" in row.reason


def test_workbook(read):
    table = {"B2": "Spring export", "B4": "ID", "C4": "Title", "D4": "Date", "B6": 7, "C6": "Hare"}
    record, other = read(workbook(table | {"D6": date(1902, 3, 4)}, {"A1": "Name", "A2": "Ann Lee"}))
    assert (record, record.line) == (Record("7", {"title": "Hare", "date": "1902-03-04"}), 6)
    assert "other columns" in other.reason


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: zipped({"../a.csv": "title\nHare"}), "points outside"),
        (lambda: tarred({"/a.csv": "title\nHare"}), "points outside"),
        (lambda: zipped({"a.csv": "0" * 5_000_000}), "times its size"),
        (lambda: gzip.compress(b"0" * 5_000_000), "times its size"),
        (lambda: zipped({"a.zip": zipped({"a.csv": "title\nHare"})}), "Unpack it"),
        (lambda: gzip.compress(LIDO.encode())[:-40], "damaged"),
        (lambda: workbook({"A1": "Title", "XFD1000000": "x"}), "stray cell"),
        (lambda: "<a>" * 5000, "depth"),
        (lambda: '{\n"data":' * 5000, "cannot be read"),
    ],
)
def test_refusals(read, monkeypatch, content, cause):
    monkeypatch.setattr(archives, "FREE_BYTES", 1000)
    fault = read(content())[-1]
    assert cause in fault.message


def test_entities_neither_read_files_nor_multiply(read, tmp_path):
    (tmp_path / "secret").write_text("hidden")
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(12)) + '<!ENTITY e12 "ha">'
    for entities in (f'<!ENTITY e0 SYSTEM "{(tmp_path / "secret").as_uri()}">', laughs):
        items = read(f"<!DOCTYPE r [{entities}]><r><o><title>A &e0;</title></o></r>")
        assert isinstance(items[-1], Unreadable)
        assert not [item for item in items if isinstance(item, Record)]


def test_xml_records_before_a_break_are_kept(read):
    kept, fault = read("<r><o><id>7</id><title>Hare</title></o><o>\n<id>8</id><title>A & B</title></o></r>")
    assert (kept.id, "line 2" in fault.message) == ("7", True)


@pytest.mark.parametrize(
    ("text", "maker"),
    [
        ("Ann Lee (British, 1819-1900), artist; A Press (British), publisher", "Ann Lee"),
        ("Workshop of Ann Lee\nBritish, 1819-1900", "Workshop of Ann Lee"),
        ("Ann Lee (British, 1819-1900)\npublished by A Press\nafter Otto Lind (Dutch)", "Ann Lee; after Otto Lind"),
        ("Ann Lee, 1819–1900, British, active in Rome (from 1850)", "Ann Lee"),
        *((text, text) for text in ("Vecellio (Titian)", "Lee, Ann", "After Ann Lee", "Ann Lee (Workshop, 1850)")),
    ],
)
def test_makers(text, maker):
    assert maker_fields(people_in(text))["maker"] == maker


_KEYS = "id type label items metadata value title creators role images data identified_by produced_by part content"
_JSON = st.recursive(
    st.sampled_from([None, 7, "", "Hare", "Manifest", "HumanMadeObject", "https://example.org/7"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_KEYS.split()), inner),
)


@given(
    st.sampled_from([HARE, MANIFEST_2, MANIFEST_3, LINKED_ART]), st.dictionaries(st.sampled_from(_KEYS.split()), _JSON)
)
def test_odd_json_gives_text_or_a_reason(tmp_path_factory, base, changes):
    path = tmp_path_factory.mktemp("odd") / "file"
    path.write_text(json.dumps([base | changes]))
    for item in items_of(path):
        assert not isinstance(item, Record) or all(isinstance(text, str) for text in (item.id, *item.fields.values()))


def test_side_files_are_joined_unasked(tmp_path):
    (tmp_path / "objects.csv").write_text("Object ID,Dated\n7,1502\n8,1600\n")
    (tmp_path / "people.csv").write_text("Object ID,Name,Role\n7,A Donor,Donor\n7,Ann Lee,Painter\n")
    (tmp_path / "titles.csv").write_text("object_id,Title\n7,Hare\n7,Young Hare\n9,Oak\n")
    hare, _, stray = items_of(tmp_path)
    assert hare.fields.items() >= {"title": "Hare", "other_titles": "Young Hare", "maker": "Ann Lee"}.items()
    assert stray == Rejected(str(tmp_path / "titles.csv"), 4, "no row of the main file has the Object ID '9'")


def test_two_folders_may_number_their_works_alike(tmp_path):
    for folder, row in {"a": "7,1902.3,Hare", "b": "7,NM 1,Oak", "c": "7,1902.3,Young Hare"}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "works.csv").write_text(f"id,accession number,title\n{row}")
    assert [record.id for record in items_of(tmp_path)] == ["7", "NM 1", "7"]


def test_mapping_file(tmp_path):
    (tmp_path / "works.json").write_text('[{"Nr": 7, "ref": "p1", "what": {"is": "Hare"}, "Location": "Safe"}]')
    (tmp_path / "people.csv").write_text("code,Who\np1,Ann Lee\n")
    (tmp_path / "map.toml").write_text(
        'private = ["location"]\n[fields]\nid = "Nr"\ntitle = "what.is"\nmaker = "Who"\n'
        '[[join]]\nfile = "peo*.csv"\nkey = "code"\non = "ref"\n'
    )
    [record] = items_of(tmp_path, mapping=MappingFile.load(tmp_path / "map.toml"))
    assert (record.id, record.fields["title"], record.fields["maker"]) == ("7", "Hare", "Ann Lee")
    assert "location" not in record.fields
    (tmp_path / "map.toml").write_text('[fields]\npainter = "Who"')
    with pytest.raises(InvalidInput, match="no field 'painter'"):
        MappingFile.load(tmp_path / "map.toml")


@pytest.mark.parametrize(
    ("folder", "count", "first"),
    [
        ("chicago", 10, ("11", "Self-Portrait", "Walter Shirlaw", "1878")),
        ("iiif", 5, ("298147", "La Surprise", "Jean-Antoine Watteau", "1718–1719")),
        ("lido", 2, ("40100", "The Bathers", "William Strang", "undated")),
        ("native", 5, ("45734", "Quail and Millet", "Kiyohara Yukinobu", "late 17th century")),
        ("walters", 809, ("155", "Indian Girl with Papoose Crossing Stream", "Alfred Jacob Miller", "1858-1860")),
    ],
)
def test_museums(reference_data, folder, count, first):
    records = [item for item in items_of(reference_data / "museums" / folder) if isinstance(item, Record)]
    assert (records[0].id, *(records[0].fields[name] for name in ("title", "maker", "date"))) == first
    assert len(records) == count
    assert all(record.has_substance for record in records)


def test_a_follower_does_not_get_the_masters_life():
    assert maker_fields(people_in("Follower of Ann Lee (British, 1819-1900)")) == {"maker": "Follower of Ann Lee"}


def test_a_bare_repeat_does_not_undo_an_attribution():
    people = [Person("Ann Lee", "Artist", "attributed"), Person("Ann Lee")]
    assert maker_fields(people)["maker"] == "Attributed to Ann Lee"


@pytest.mark.parametrize(
    ("line", "credit"), [("Town Museum", "Gift of A Donor; Town Museum"), ("Anonymous gift", "Anonymous gift")]
)
def test_a_credit_line_that_only_names_the_museum_gets_the_acquisition(read, line, credit):
    def nested(path, text):
        for name in reversed(path.split("/")):
            text = f"<l:{name}>{text}</l:{name}>"
        return text

    content = LIDO
    for before, path, text in (
        ("<l:titleWrap>", "repositoryWrap/repositorySet/repositoryName/legalBodyName/appellationValue", "Town Museum"),
        ("<l:eventDate><l:displayDate>", "eventName/appellationValue", "Gift of A Donor"),
        ("<l:recordWrap>", "rightsWorkWrap/rightsWorkSet/creditLine", line),
    ):
        content = content.replace(before, nested(path, text) + before)
    assert read(content)[0].fields["credit"] == credit


@pytest.mark.parametrize(
    ("content", "other_ids"),
    [
        (LIDO.replace("<l:lido>", "<l:lido><l:lidoRecID>DE/lido/7</l:lidoRecID>"), "DE/lido/7"),
        (OAI_DC, "oai:example.org:7"),
        (MANIFEST_3, MANIFEST_3["id"]),
        (
            {
                "id": "https://example.org/hare",
                "type": "HumanMadeObject",
                "identified_by": [{"type": "Name", "content": "Hare"}, {"type": "Identifier", "content": 99}],
            },
            "https://example.org/hare; 99",
        ),
    ],
)
def test_a_standards_other_ids_are_kept(read, content, other_ids):
    assert read(content)[0].fields["other_ids"] == other_ids


@pytest.mark.parametrize(
    ("biography", "nationality", "life"),
    [
        ("American, born Russia (now Latvia), 1903–1970", "American", "born Russia (now Latvia), 1903–1970"),
        ("Italian (Venetian), 1500-1550", "Italian (Venetian)", "1500-1550"),
        ("American, active late nineteenth century", "American", "active late nineteenth century"),
        ("Born Riga (Latvia), 1887; died Paris, 1985", "", "Born Riga (Latvia), 1887; died Paris, 1985"),
    ],
)
@pytest.mark.parametrize("label", ["Ann Lee\n{}", "Ann Lee ({}), artist"])
def test_a_biography_with_an_aside_is_no_second_maker(label, biography, nationality, life):
    fields = maker_fields(people_in(label.format(biography)))
    assert fields == {"maker": "Ann Lee", "maker_nationality": nationality, "maker_life": life}


@pytest.mark.parametrize(
    ("text", "maker"),
    [
        ("Ann Lee (British, 1819-1900), artist, Otto Lind (Danish, 1810-1860), publisher", "Ann Lee"),
        ("Lee, Ann (British, 1819-1900)\nLind, Otto (Danish, 1810-1860)", "Lee, Ann; Lind, Otto"),
    ],
)
def test_people_with_biographies_stay_apart(text, maker):
    assert maker_fields(people_in(text))["maker"] == maker
