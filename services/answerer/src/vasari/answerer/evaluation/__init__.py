"""Scores answers against gold answers."""

from vasari.answerer.evaluation.scoring import Answer, Example, evaluate, matches, normalise, score
from vasari.answerer.evaluation.squad import read_squad
from vasari.core.evaluation import sample

__all__ = ["Answer", "Example", "evaluate", "matches", "normalise", "read_squad", "sample", "score"]
