"""CPU seconds of the caption metrics beside pycocoevalcap's, and how far the scores differ.

python benchmarks/caption_metrics.py MSVD.csv
"""

import csv
import sys
import time
from collections import defaultdict
from pathlib import Path

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge

from vasari.corpus.captions import score_captions, tokenise


def main(path: Path) -> None:
    clips = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if words := tokenise(row["Description"]):
                clips[row["VideoID"], row["Start"], row["End"]].append(" ".join(words))
    candidates, references = [texts[0] for texts in clips.values()], [texts[1:] for texts in clips.values()]
    given = dict(enumerate(references)), {item: [text] for item, text in enumerate(candidates)}

    start = time.process_time()
    ours = score_captions(candidates, references, str.split).overall()
    middle = time.process_time()
    bleu = Bleu(4).compute_score(*given, verbose=0)[0]
    theirs = [*bleu, Rouge().compute_score(*given)[0], Cider().compute_score(*given)[0]]
    end = time.process_time()

    difference = max(abs(one - other) for one, other in zip(ours.values(), theirs, strict=False))
    print(f"{len(candidates)} items, {sum(map(len, references))} references, largest difference {difference:.1e}")
    print(f"Vasari {middle - start:.2f} s, pycocoevalcap {end - middle:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
