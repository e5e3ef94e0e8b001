import random

import numpy as np
import torch
from transformers import RobertaConfig, RobertaForQuestionAnswering

from vasari.answerer.art.decoding import NO, SPAN, YES, Choice
from vasari.answerer.art.training.calibration import fit_calibration
from vasari.answerer.art.training.fit import Row, fit, forward
from vasari.answerer.art.training.labels import Label, aqua_labels, written_labels
from vasari.answerer.art.training.verdicts import verdicts_from
from vasari.answerer.art.training.windows import rows_for
from vasari.answerer.evaluation.art import read_art_questions
from vasari.inference.adapter import AdaptedReader

TEXT = "A heron stands among the reeds. It was painted by Ilse Marrow. Marrow lived in Delft."
MAKER = Label("1", "Heron", TEXT, "Who painted it?", SPAN, 50, 61)


def tiny_reader():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
    return RobertaForQuestionAnswering(RobertaConfig(vocab_size=30, **sizes))


def test_an_adapter_learns_and_gives_the_same_logits_once_saved_and_merged(tmp_path):
    rows = [Row(np.array([0, *[5] * at, 9, *[5] * (6 - at), 2]), at + 1, at + 1, YES) for at in range(6)]
    model = AdaptedReader(tiny_reader(), rank=4)
    fit(model, rows * 300, 1e-2)
    model.save(tmp_path / "adapter")
    merged = AdaptedReader.merged(tiny_reader(), tmp_path / "adapter").eval()
    trained, loaded = forward(model.cpu(), rows), forward(merged, rows)
    assert loaded["start_logits"].argmax(1).tolist() == [row.start for row in rows]
    assert all(torch.allclose(trained[name], loaded[name], atol=0.05) for name in trained)


def test_rows_point_at_the_answer_and_silence_is_not_taught_where_the_name_recurs(extractor):
    windower = extractor.reader.windower
    *answered, silent = rows_for(MAKER, [(0, len(TEXT))], 4, windower, random.Random(0))
    words = windower._tokenizer.decode
    assert {words(row.ids[row.start : row.end + 1]).strip() for row in answered} == {"Ilse Marrow"}
    assert (silent.start, "heron" in words(silent.ids), "Marrow" in words(silent.ids)) == (0, True, False)


def test_yes_and_no_come_in_pairs():
    rival = Label("2", "Mill", "By Otto Lind.", "Who is the artist?", SPAN, 3, 12)
    made = [label for label in verdicts_from([MAKER, rival] * 9, random.Random(0)) if label.work == "1"]
    assert {(label.verdict, "Otto Lind" in label.question) for label in made} == {(YES, False), (NO, True)}


def test_calibration_finds_the_true_chance():
    chance = np.random.default_rng(0)
    signs = chance.normal(0, 4, 3000)
    places = [(50, 61) if chance.random() < 1 / (1 + np.exp(-sign / 2)) else (2, 7) for sign in signs]
    choices = [Choice(*place, sign, 9, 9, SPAN) for place, sign in zip(places, signs, strict=True)]
    fitted = fit_calibration([MAKER] * len(choices), choices).probability(np.array([[0, 9, 9], [2, 9, 9]]))
    assert np.allclose(fitted, [0.5, 0.73], atol=0.05)


def test_training_sees_no_evaluated_painting(reference_data):
    art = reference_data / "art"
    evaluated = {example.work for example in read_art_questions(art / "artpedia_qa.jsonl")[0]}
    labels = written_labels(art / "artpedia.json") + aqua_labels(art / "aqua_val.json", art / "semart_val.csv")
    assert evaluated and not evaluated & {label.work for label in labels}
    assert all(label.answer for label in labels if label.verdict is not None)
