"""Small requests whose answers were computed with numpy and scipy, and the kind of each."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

import readers
from oracle import Oracle, check, draw

LINES = (Path(__file__).parent / "known_answers.jsonl").read_text().splitlines()
CASES = [json.loads(line) for line in LINES]


def name_of(case):
    return case["name"]


def parameters_of(case):
    """Only a query that no encoder touched has plus signs that mean plus."""
    query = case["query"] if "%" in case["query"] else case["query"].replace("+", "%2B")
    return {name: int(value) if value.isdigit() else value for name, value in parse_qsl(query)}


@pytest.mark.parametrize("case", CASES, ids=name_of)
def test_the_known_answer_is_given(daemon, case):
    upload = {"table": case["table"].encode()} if "table" in case else None
    reply = daemon.render(case["query"], multipart=upload)
    if "status" in case:
        assert case.get("detail_has", "") in reply.problem(case["status"], case["code"])["detail"]
        return
    pixels = readers.decode(reply.ok(), parameters_of(case).get("format", "png"))
    if "levels" in case:
        assert pixels.tolist() == case["levels"]
    else:
        np.testing.assert_allclose(pixels, case["values"], rtol=1e-7, equal_nan=False)


FORMULA_CASES = [case for case in CASES if "status" not in case and "table" not in case]


@pytest.mark.parametrize("case", [c for c in FORMULA_CASES if "levels" in c], ids=name_of)
def test_the_oracle_gives_the_known_answer(case):
    parameters = parameters_of(case)
    Oracle(**parameters).judge(np.array(case["levels"], f"u{parameters.get('depth', 8) // 8}"))


@pytest.mark.parametrize("case", FORMULA_CASES, ids=name_of)
def test_its_kind_holds_at_other_sizes_centres_and_depths(daemon, case):
    parameters = parameters_of(case)
    floats = "format" in parameters
    for i, (width, height) in enumerate([(6, 6), (33, 33), (40, 17), (18, 35)]):
        for j, centre in enumerate([None, "middle", "fft", "2.25,-1.5"]):
            depth = [[8, 16], [32, 64]][floats][(i + j) % 2]
            other = {**parameters, "width": width, "height": height, "depth": depth}
            if centre:
                other["center"] = centre
            check(daemon, tolerance=1e-10 if "j1" in parameters["f"] else 0, **other)


def test_a_lens_design_listing_with_no_radius_column_is_read_by_position(daemon):
    field = np.arange(21)[:, None] / 20
    falloff = np.cos(field * np.linspace(0.31, 0.35, 5)) ** 4
    lines = [
        " ".join(f"{v:.6E}".replace("E-", "E-0").replace("E+", "E+0") for v in r) for r in falloff
    ]
    assert lines[0].startswith("1.000000E+000 1.0")
    request = dict(width=9, height=7, pitch="20/corner", depth=16)
    pixels = draw(daemon, table="\n".join(lines).encode(), columns=3, **request)
    points = [(i, float(line.split()[2])) for i, line in enumerate(lines)]
    Oracle(table=points, **request).judge(pixels)
