import json

from tests.processes import json_lines, vasari


def test_a_draft_is_mended_and_approved_with_its_base_revision(tmp_path):
    catalogue, text = tmp_path / "works.csv", tmp_path / "sheet.txt"
    catalogue.write_text("id,title,artist,date\nmill,The Red Mill,Zoë Brandt,1641\n", encoding="utf-8")
    text.write_bytes("A mill by a café.\r\n\r\nIt was painted in 1750.\r\n".encode("utf-8-sig"))
    home = tmp_path / "home"
    vasari(home, "import", catalogue)
    assert json.loads(vasari(home, "draft", "--json").stdout)["done"] == 1

    assert "--base 2" in vasari(home, "sheet", "edit", "mill", "--file", text, stdin="", check=False).stderr
    saved = vasari(home, "sheet", "edit", "mill", "--file", text, "--base", "2")
    assert "CONFLICTING: It was painted in 1750." in saved.stdout
    assert "revision 3" in vasari(home, "sheet", "approve", "mill", "--base", "2", check=False).stderr
    (history,) = json_lines(vasari(home, "sheet", "approve", "mill", "--base=3", "--accept-conflicts", "--json").stdout)
    assert history["artwork"]["sheet"]["text"] == "A mill by a café.\n\nIt was painted in 1750."
