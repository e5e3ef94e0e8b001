import numpy as np


async def test_vectors_have_unit_length_and_follow_meaning(extractor):
    vectors = await extractor.encoder.embed(["who painted it", "who is the artist", "how heavy is it", "", "x " * 900])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]


async def test_a_recent_question_is_not_embedded_again(extractor):
    [first] = await extractor.encoder.embed(["where was it hung"])
    extractor.encoder.recent["where was it hung"] = -first
    np.testing.assert_array_equal((await extractor.encoder.embed(["where was it hung"]))[0], -first)
    extractor.encoder.recent.clear()
