import re
from pathlib import Path

import pytest

from docs.reference import PAGES

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES)
def test_the_reference_is_current(page):
    assert (ROOT / "docs" / page).read_text(encoding="utf-8") == PAGES[page](), "run `make reference`"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_and_settings_exist(page):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    settings = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    assert [name for name in re.findall(r"VASARI_[A-Z_]+\b", text) if f"`{name}`" not in settings] == []
