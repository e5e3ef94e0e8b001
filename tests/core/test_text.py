import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.core.text import fold


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("  Le Déjeuner sur l’herbe ", "le dejeuner sur lherbe"),
        ("Still-Life (No. 2)", "still life no 2"),
        ("Krøyer, Łódź, Straße", "kroyer lodz strasse"),
        ("Ｍｏｎａ\u00a0Li\u00adsa", "mona lisa"),
        ("Чёрный квадрат", "черныи квадрат"),
        ("神奈川沖浪裏", "神奈川沖浪裏"),
        ("भारत माता", "भारत माता"),
        ("かぎ 한국", "かぎ 한국"),
        ("?!", ""),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


@given(st.text())
def test_folding_is_stable_across_unicode_forms(text):
    assert fold(fold(text)) == fold(text) == fold(unicodedata.normalize("NFD", text))
