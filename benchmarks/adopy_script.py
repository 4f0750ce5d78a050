"""The peer for beliefs: ADOpy's engine on a list of hypotheses, updated race by race."""

import json
import sys
import time
from itertools import combinations, permutations

import numpy as np
from adopy import Engine, Model, Task


def engine_for(scores):
    first, second = np.array(list(combinations(range(scores.shape[1]), 2))).T
    ahead = (scores[:, first] > scores[:, second]).T

    def log_likelihood(pair, hypothesis, first_won):
        right = ahead[pair.astype(int), hypothesis.astype(int)] == first_won
        return np.where(right, 0.0, -np.inf)

    task = Task(designs=["pair"], responses=["first_won"])
    model = Model(task=task, params=["hypothesis"], func=log_likelihood)
    grids = (
        {"pair": np.arange(len(first))},
        {"hypothesis": np.arange(len(scores))},
        {"first_won": [0, 1]},
    )
    return Engine(task, model, *grids)


def main(items, spaces, histories):
    pairs = list(combinations(range(items), 2))
    seconds, eig = 0.0, []
    for scores in spaces:
        engine = engine_for(np.array(scores or list(permutations(range(items)))))
        for history in histories:
            del engine.log_post
            for winner, loser in history:
                pair = pairs.index((min(winner, loser), max(winner, loser)))
                start = time.perf_counter()
                engine.update({"pair": pair}, {"first_won": int(winner < loser)})
                gains = engine.mutual_info
                seconds += time.perf_counter() - start
        eig.append((gains / np.log(2)).tolist())
    print(json.dumps({"seconds": seconds / sum(map(len, histories)), "eig": eig}))


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
