import pytest

from vasari.describer.visual import Kind, visual_question


@pytest.mark.parametrize(
    ("question", "kind", "presumed"),
    [
        ("What colour is the dog's collar?", Kind.COLOUR, ("dog", "collar")),
        ("what color is her dress in the painting", Kind.COLOUR, ("person", "dress")),
        ("what's the colour of the sky", Kind.COLOUR, ()),
        ("how many people are there", Kind.COUNT, ("people",)),
        ("How many boats are in the picture?", Kind.COUNT, ("boats",)),
        ("is there a dog in it", Kind.YES_OR_NO, ()),
        ("is the man standing", Kind.YES_OR_NO, ("man",)),
        ("is it night", Kind.YES_OR_NO, ()),
        ("what is she holding", Kind.OPEN, ("person",)),
        ("what is in the background", Kind.OPEN, ()),
        ("what is on the table", Kind.OPEN, ("table",)),
        ("What does it show?", Kind.WHOLE, ()),
        ("what is in this painting", Kind.WHOLE, ()),
    ],
)
def test_visual_questions(question, kind, presumed):
    found = visual_question(question)
    assert (found.kind, found.presumed) == (kind, presumed)


@pytest.mark.parametrize(
    "question",
    [
        *("who painted it", "who is she", "who is on the left", "when was it painted", "where is it", "why is it blue"),
        *("is there a cafe", "is there a toilet nearby", "how many times was it stolen", "how many versions are there"),
        *("how many children did he have", "is this Venice", "what city is in the background", "is it valuable"),
        *(
            "what is the capital of france",
            "what does the dog symbolise",
            "what colour is my car",
            "is the artist bald",
        ),
        *("what is the weather today", "is there a portrait of Napoleon in it", "what is the artist wearing"),
        *(
            "is there a god",
            "how many days are in a week",
            "how many legs does a spider have",
            "is there a bus to town",
        ),
        *("how many people live in paris", "how many years did it take", "is there a train station near here"),
    ],
)
def test_a_picture_cannot_say(question):
    assert visual_question(question) is None
