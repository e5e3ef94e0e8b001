import json
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge

from vasari.core.errors import InvalidInput
from vasari.corpus.captions import METRICS, score_captions, tokenise


def texts(least):
    return st.lists(st.sampled_from(["a", "red", "boat", "Zoë", "sea"]), min_size=least, max_size=12).map(" ".join)


ITEMS = st.lists(st.tuples(texts(0), st.lists(texts(1), min_size=1, max_size=4)), min_size=1, max_size=6)


def assert_equal_to_pycocoevalcap(candidates, references):
    theirs = dict(enumerate(references)), {item: [text] for item, text in enumerate(candidates)}
    bleu, each_bleu = Bleu(4).compute_score(*theirs, verbose=0)
    (rouge, each_rouge), (cider, each_cider) = Rouge().compute_score(*theirs), Cider().compute_score(*theirs)
    ours = score_captions(candidates, references, str.split)
    np.testing.assert_allclose([*ours.overall().values()][:6], [*bleu, rouge, cider], rtol=1e-9)
    each = [[item[name] for item in ours.each()] for name in METRICS[:6]]
    np.testing.assert_allclose(each, [*each_bleu, each_rouge, each_cider], rtol=1e-9)


@given(ITEMS)
def test_scores_equal_pycocoevalcap(items):
    assert_equal_to_pycocoevalcap(*zip(*items, strict=True))


def test_scores_equal_pycocoevalcap_on_real_captions(reference_data):
    images = json.loads((reference_data / "corpora" / "pascal_sentences.json").read_bytes()).values()
    captions = [[" ".join(tokenise(caption)) for caption in image["captions"]] for image in images]
    assert_equal_to_pycocoevalcap([group[0] for group in captions], [group[1:] for group in captions])


@given(ITEMS)
def test_cosine_follows_its_definition(items):
    documents = [" ".join(references).split() for _, references in items]

    def vector(words):
        spread = {word: sum(word in document for document in documents) for word in words}
        return {word: n * (1 + math.log((1 + len(items)) / (1 + spread[word]))) for word, n in Counter(words).items()}

    scores = score_captions(*zip(*items, strict=True), str.split).each()
    for (candidate, _), document, item in zip(items, documents, scores, strict=True):
        one, other = vector(candidate.split()), vector(document)
        norms = math.hypot(*one.values()) * math.hypot(*other.values())
        assert item["tfidf_cosine"] == pytest.approx(sum(one[word] * other.get(word, 0) / norms for word in one))


def test_case_accents_and_punctuation_do_not_count():
    assert tokenise("Zoë’s red-brown BOAT.") == ["zoes", "red", "brown", "boat"]
    rouge = score_captions(["A red boat!"], [["a small red boat", "..."]]).overall()["rouge_l"]
    assert rouge == pytest.approx(2.44 * 0.75 / (0.75 + 1.44))


@pytest.mark.parametrize(("candidates", "references"), [([], []), (["a"], []), (["a"], [["?"]]), (["a"], ["a boat"])])
def test_a_candidate_needs_references(candidates, references):
    with pytest.raises(InvalidInput, match="reference"):
        score_captions(candidates, references)
