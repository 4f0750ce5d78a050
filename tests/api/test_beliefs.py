import csv
import io
import json
import math
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import generated, oracle
from tests.support.studies import REFERENCE, codes, ok, race, races, refused

CASES = json.loads((REFERENCE / "beliefs.json").read_text())["cases"]


def close(value):
    return pytest.approx(value, abs=1e-9)


def believe(api, **request):
    return ok(api.post("/v1/beliefs", json=request))


def keyed(rows, key, column):
    return {tuple(row[key]): row[column] for row in rows}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_reference_cases(api, case):
    task = oracle.MONSTERS | {"noise": case["noise"]} if case["noise"] else "monsters"
    spaces = believe(api, task=task, races=case["races"])["spaces"]
    assert spaces.keys() == case["spaces"].keys()
    for name, right in case["spaces"].items():
        ours = spaces[name]
        assert ours["entropy"] == close(right["entropy"])
        assert ours["violations"] == right["violations"]
        for rows, key, column in [
            ("pairs", "items", "p_first"),
            ("pairs", "items", "eig"),
            ("generalization", "items", "p_first"),
            ("podiums", "order", "p"),
        ]:
            assert keyed(ours[rows], key, column) == close(keyed(right[rows], key, column))


def assert_equals_brute_force(space, learner, podiums):
    assert space["entropy"] == close(learner.entropy)
    assert space["violations"] == learner.violations
    assert [tuple(row["items"]) for row in space["pairs"]] == learner.pairs
    for row in space["pairs"] + space["generalization"]:
        assert row["p_first"] == close(learner.p(*row["items"]))
    eig = {pair: learner.eig(*pair) for pair in learner.pairs}
    assert keyed(space["pairs"], "items", "eig") == close(eig)
    best = [list(pair) for pair in eig if eig[pair] >= max(eig.values()) - 1e-9]
    assert space["best_pairs"] == best
    assert keyed(space["podiums"], "order", "p") == close(podiums)


@generated.seeded(150)
@given(st.data())
def test_any_small_task_equals_brute_force(api, data):
    task = data.draw(st.just(oracle.MONSTERS) | generated.tasks())
    history = data.draw(generated.histories(task["items"]))
    for name, space in believe(api, task=task, races=history)["spaces"].items():
        learner = oracle.Learner(task, name, oracle.races_of({"races": history}))
        assert_equals_brute_force(space, learner, {o: p for o, p in learner.podiums().items() if p})
        listed = [row["p"] for row in space["podiums"]]
        assert all(a >= b - 1e-12 for a, b in pairwise(listed))


@generated.seeded(25)
@given(generated.histories("ABCDEFG", 16), generated.NOISES, st.permutations("ABCDEFG"))
def test_perm_without_a_list_equals_brute_force(api, history, noise, order):
    task = {"items": list("ABCDEFG"), "noise": noise}
    learner = oracle.Learner(task, "PERM", oracle.races_of({"races": history}))
    mass = learner.podiums()
    asked = [tuple(order), max(mass, key=mass.get)]
    space = believe(api, task=task, races=history, podiums=asked)["spaces"]["PERM"]
    assert_equals_brute_force(space, learner, {each: mass[each] for each in asked})


TWENTY = [f"i{n}" for n in range(20)]


def test_a_chain_of_twenty(api):
    chain = [race(f"{a}>{b}") for a, b in pairwise(TWENTY[:19])]
    space = believe(api, task={"items": TWENTY}, races=chain, podiums=[TWENTY])["spaces"]["PERM"]
    # The last item may take any of twenty places, and nothing else is open.
    assert space["entropy"] == close(math.log2(20))
    assert space["podiums"][0]["p"] == close(1 / 20)
    for (a, b), p in keyed(space["pairs"], "items", "p_first").items():
        assert p == (close((19 - TWENTY.index(a)) / 20) if b == "i19" else 1)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_disjoint_pairs_of_twenty(api, noise):
    seen = [race(f"{a}>{b}") for a, b in zip(TWENTY[::2], TWENTY[1::2], strict=True)]
    space = believe(api, task={"items": TWENTY, "noise": noise}, races=seen)["spaces"]["PERM"]
    lost = 10 * (1 - oracle.entropy([noise, 1 - noise]))
    assert space["entropy"] == close(math.log2(math.factorial(20)) - lost)
    p = keyed(space["pairs"], "items", "p_first")
    assert p["i0", "i1"] == close((1 - noise) ** 2 + noise**2)
    assert p["i0", "i2"] == close(0.5)
    # The higher of two beats the lower of two others in 5 of the 6 ways to interleave them.
    assert p["i0", "i3"] == close(0.5 + (1 - 2 * noise) ** 2 / 3)
    assert space["podiums"] == []
    assert "none is listed" in space["podiums_omitted"]


@pytest.mark.parametrize("size", [4, 9])
def test_a_long_noisy_history_does_not_underflow(api, size):
    items = TWENTY[:size]
    history = races("i0>i1") * 3001 + races("i1>i0") * 3000
    space = believe(api, task={"items": items, "noise": 0.1}, races=history)["spaces"]["PERM"]
    assert space["violations"] == 3000
    assert space["pairs"][0]["p_first"] == close(0.9 * 0.9 + 0.1 * 0.1)
    assert space["entropy"] == close(
        math.log2(math.factorial(size) / 2) + oracle.entropy([0.1, 0.9])
    )


def test_a_settled_race_is_worth_exactly_nothing(api):
    for space in believe(api, races=races("BS>BC BC>GC"))["spaces"].values():
        assert {"items": ["BS", "GC"], "p_first": 1.0, "eig": 0.0} in space["pairs"]


def test_contradictions_are_answered_with_a_warning(api):
    assert codes(believe(api, races=races("BS>BC BC>GS"))) == []
    assert codes(believe(api, races=races("BS>BC BC>GC GC>GS"))) == ["violations"]
    assert codes(believe(api, races=races("BS>BC BC>BS"))) == ["cycle", "violations"]
    assert (
        codes(believe(api, task=oracle.MONSTERS | {"noise": 0.1}, races=races("BS>BC BC>BS"))) == []
    )


def binary_cues(count, items):
    codes = ["".join(bits) for bits in product("01", repeat=count)][:items]
    return {
        "cues": {f"c{c}": ["0", "1"] for c in range(count)},
        "items": {code: {f"c{c}": bit for c, bit in enumerate(code)} for code in codes},
    }


def test_six_binary_cues(api):
    answer = believe(api, task=binary_cues(6, 64), spaces=["CA"], races=races("000000>000001"))
    assert answer["spaces"]["CA"]["entropy"] == close(math.log2(46_080 / 2))


def test_a_space_too_large_is_refused_by_name_with_the_way_out(api):
    text = refused(api.post("/v1/beliefs", json={"task": binary_cues(6, 21)}))
    assert "space PERM: 21 items is past the limit of 20" in text
    assert "Leave PERM out" in text
    text = refused(api.post("/v1/beliefs", json={"task": binary_cues(9, 10)}))
    assert "space CA: 185,794,560 rules" in text
    assert "leave CA out" in text


def test_a_list_as_csv(api):
    response = api.post(
        "/v1/beliefs", json={"races": races("BS>BC")}, headers={"Accept": "text/csv"}
    )
    rows = list(csv.DictReader(io.StringIO(response.text)))
    assert len(rows) == 12
    assert rows[0] == {
        "space": "PERM",
        "item_a": "BS",
        "item_b": "BC",
        "p_first": "1.0",
        "eig": "0.0",
    }
