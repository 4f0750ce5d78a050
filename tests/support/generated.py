"""Hypothesis strategies for tasks, histories and studies, as JSON."""

from itertools import combinations

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


NOISES = st.sampled_from([0, 0, 0.01, 0.2, 0.49])


@st.composite
def tasks(draw, most=5):
    """With cues of 2 or 3 values, alike items, novel items, and a space of one's own with ties."""
    sizes = draw(st.lists(st.integers(2, 3), min_size=1, max_size=2))
    cues = {f"c{c}": [f"v{v}" for v in range(size)] for c, size in enumerate(sizes)}

    def items(prefix, count, extra):
        values = st.fixed_dictionaries(
            {c: st.sampled_from(known + extra) for c, known in cues.items()}
        )
        return {f"{prefix}{n}": draw(values) for n in range(count)}

    known, novel = items("i", draw(st.integers(2, most)), []), items("n", 2, ["x", "y"])
    scores = st.fixed_dictionaries({item: st.integers(0, 3) for item in known | novel})
    own = st.fixed_dictionaries({"scores": scores, "prior": st.sampled_from([1, 0.25, 3])})
    return {
        "cues": cues,
        "items": known,
        "novel_items": novel,
        "generalization_pairs": draw(st.lists(pairs([*known, *novel]), max_size=4)),
        "noise": draw(NOISES),
        "spaces": {"OWN": draw(st.lists(own, min_size=1, max_size=4))},
    }


def pairs(items):
    return st.permutations(items).map(lambda order: order[:2])


def as_race(pair):
    return {"winner": pair[0], "loser": pair[1]}


def histories(items, most=10):
    return st.lists(pairs(list(items)).map(as_race), max_size=most)


@st.composite
def studies(draw):
    """With rounds, two groups, yoked races, offers, predictions and missing responses."""
    task = draw(tasks(most=4))
    items, entries = list(task["items"]), []
    for who in range(draw(st.integers(1, 4))):
        for label in range(draw(st.integers(1, 2))):
            order, races = draw(st.permutations(items)), []
            for pair in draw(st.lists(pairs(items), max_size=5)):
                race = as_race(pair if task["noise"] else sorted(pair, key=order.index))
                others = st.lists(
                    st.sampled_from([list(p) for p in combinations(items, 2)]), max_size=3
                )
                race["selected"] = draw(st.sampled_from([True, True, False]))
                race["offered"] = draw(
                    st.none() | others.map(lambda more, pair=pair: [pair, *more])
                )
                race["predicted"] = draw(st.sampled_from([None, *pair]))
                races.append(race)
            guesses = st.none() | pairs([*items, *task["novel_items"]]).map(as_race)
            entries.append(
                {
                    "id": str(who),
                    "round": str(label),
                    "group": {"g": draw(st.sampled_from("ab"))},
                    "races": races,
                    "predictions": draw(st.lists(guesses, max_size=3)),
                    "podium": draw(st.none() | st.permutations(items)),
                }
            )
    return {"task": task, "participants": entries}
