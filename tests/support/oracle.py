"""The supplement's equations 1 to 4, read literally. This shares no code with eigmix."""

import math
from itertools import combinations, permutations, product

MONSTERS = {
    "cues": {"color": ["blue", "green"], "shape": ["square", "circle"]},
    "items": {
        "BS": {"color": "blue", "shape": "square"},
        "BC": {"color": "blue", "shape": "circle"},
        "GS": {"color": "green", "shape": "square"},
        "GC": {"color": "green", "shape": "circle"},
    },
    "novel_items": {
        "RS": {"color": "red", "shape": "square"},
        "RC": {"color": "red", "shape": "circle"},
        "BT": {"color": "blue", "shape": "triangle"},
        "GT": {"color": "green", "shape": "triangle"},
    },
    "generalization_pairs": [["RS", "RC"], ["BT", "GT"], ["BT", "RS"]],
}


def hypotheses(task, space):
    """Each as (prior, scores)."""
    items = list(task["items"])
    if space == "PERM":
        return [(1, {item: -order.index(item) for item in items}) for order in permutations(items)]
    if space != "CA":
        return [(each.get("prior", 1), each["scores"]) for each in task["spaces"][space]]
    cues, found = task["cues"], []
    for order in permutations(cues):
        for rankings in product(*(permutations(cues[cue]) for cue in order)):
            scores = {
                item: tuple(
                    ranking.index(values[cue]) if values[cue] in ranking else (len(ranking) - 1) / 2
                    for cue, ranking in zip(order, rankings, strict=True)
                )
                for item, values in (task["items"] | task.get("novel_items", {})).items()
            }
            found.append((1, scores))
    return found


def entropy(weights):
    return -sum(w * math.log2(w) for w in weights if w > 0)


class Learner:
    """The beliefs after some races, each (winner, loser)."""

    def __init__(self, task, space, races):
        self.task, self.space, self.noise = task, space, task.get("noise", 0)
        priors, self.scores = zip(*hypotheses(task, space), strict=True)
        wrong = [sum(h[w] < h[x] for w, x in races) for h in self.scores]
        self.violations = min(wrong)
        weights = []
        for prior, h, count in zip(priors, self.scores, wrong, strict=True):
            likelihoods = [self._wins(h, *race) for race in races]
            if not self.noise:
                likelihoods = [p for p in likelihoods if p] + [count == self.violations]
            weights.append(prior * math.prod(likelihoods))
        total = sum(weights)
        self.weights = [w / total for w in weights]
        self.entropy = entropy(self.weights)
        self.pairs = list(combinations(task["items"], 2))

    def _wins(self, h, a, b):
        return 0.5 if h[a] == h[b] else 1 - self.noise if h[a] > h[b] else self.noise

    def p(self, a, b):
        if self.space == "PERM" and not {a, b} <= set(self.task["items"]):
            pairs = self._stand_ins(a, b)
            return sum(self.p(x, y) for x, y in pairs) / len(pairs) if pairs else 0.5
        return sum(w * self._wins(h, a, b) for w, h in zip(self.weights, self.scores, strict=True))

    def _stand_ins(self, a, b):
        items, cues = self.task["items"], self.task["cues"]
        every = items | self.task["novel_items"]

        def like(x, of):
            return all(items[x][c] == every[of][c] for c in cues if every[of][c] in cues[c])

        return [
            (x, y)
            for x, y in permutations(items, 2)
            if like(x, a) and like(y, b)
            if all(items[x][c] == items[y][c] for c in cues if every[a][c] == every[b][c])
        ]

    def eig(self, a, b):
        gain = 0.0
        for race in (a, b), (b, a):
            joint = [
                w * self._wins(h, *race) for w, h in zip(self.weights, self.scores, strict=True)
            ]
            if p := sum(joint):
                gain += p * (self.entropy - entropy(j / p for j in joint))
        return gain

    def podiums(self):
        items, mass = list(self.task["items"]), {}
        for w, h in zip(self.weights, self.scores, strict=True):
            orders = [tuple(sorted(items, key=h.get, reverse=True))]
            if len({h[item] for item in items}) < len(items):
                ranked = [h[item] for item in orders[0]]
                orders = [o for o in permutations(items) if [h[item] for item in o] == ranked]
            for order in orders:
                mass[order] = mass.get(order, 0) + w / len(orders)
        return mass


def races_of(entry):
    return [(race["winner"], race["loser"]) for race in entry.get("races") or []]


def menus(task, space, entry):
    """An entry's choices, each as (kind, every option's value, the value of the one taken)."""
    races = races_of(entry)
    for t, race in enumerate(entry.get("races") or []):
        learner = Learner(task, space, races[:t])
        offered = {frozenset(pair) for pair in race.get("offered") or learner.pairs}
        if race.get("selected", True) and len(offered) > 1:
            yield "search", [learner.eig(*pair) for pair in offered], learner.eig(*races[t])
        if named := race.get("predicted"):
            p = learner.p(named, *set(races[t]) - {named})
            yield "prediction", [p, 1 - p], p
    learner = Learner(task, space, races)
    for guess in filter(None, entry.get("predictions") or []):
        p = learner.p(guess["winner"], guess["loser"])
        yield "prediction", [p, 1 - p], p
    if entry.get("podium"):
        mass = learner.podiums()
        values = [mass.get(order, 0) for order in permutations(task["items"])]
        yield "podium", values, mass.get(tuple(entry["podium"]), 0)


def log_likelihood(task, strategy, entry, temperatures):
    """Of an entry's choices of the kinds that `temperatures` names."""
    total = 0.0
    for kind, values, taken in menus(task, "PERM" if strategy == "RAND" else strategy, entry):
        if kind in temperatures:
            lam, best = temperatures[kind] * (strategy != "RAND"), max(values)
            total += lam * (taken - best) - math.log(
                sum(math.exp(lam * (v - best)) for v in values)
            )
    return total
