import json

import pytest

from vasari.answerer.language import is_foreign

FIELDS = {"title": "Qui est la belle?", "maker": "Élise de la Tour"}


@pytest.mark.parametrize(
    "question",
    [
        *("Qui a peint ce tableau ?", "C'est de qui ce tableau", "Où se trouve cette œuvre ?", "¿Quién lo pintó?"),
        *(
            "¿De qué está hecho?",
            "Chi l'ha dipinto?",
            "Quem pintou isso?",
            "Wer hat das gemalt?",
            "Was zeigt das Bild?",
        ),
        *("Wie heeft dit geschilderd?", "Vem målade tavlan?", "Kto to namalował?", "Bu resmi kim yaptı?"),
        *(
            "Кто это нарисовал?",
            "这是谁画的？",
            "誰が描きましたか",
            "من رسم هذه اللوحة؟",
            "Quand a été peint The Scream ?",
        ),
    ],
)
def test_other_languages_are_noticed(question):
    assert is_foreign(question, FIELDS)


@pytest.mark.parametrize(
    "question",
    [
        *(
            "who",
            "size?",
            "wer is it",
            "wen was it dun",
            "wat is dis",
            "hoo panted it",
            "is he a son of god",
            "?",
            "🎨",
        ),
        *(
            "Qui est la belle? date",
            "is la belle ferronnière a portrait",
            "who painted 神奈川沖浪裏",
            "神奈川沖浪裏 date",
        ),
        *(
            "was le déjeuner sur l'herbe a scandal",
            "de la tour born",
            "is Het Steen a castle",
            "die date",
            "is Kim a man",
        ),
        *("is there a dove", "o wow", "como lake?", "is it a tableau", "was he ten", "is she a star"),
    ],
)
def test_english_is_never_taken_for_another_language(question):
    assert not is_foreign(question, FIELDS)


def test_real_english_questions_raise_no_alarm(reference_data):
    questions = [row["question"] for row in json.loads((reference_data / "art" / "aqua_val.json").read_bytes())]
    assert len(questions) > 5000
    assert [question for question in questions if is_foreign(question, {})] == []
