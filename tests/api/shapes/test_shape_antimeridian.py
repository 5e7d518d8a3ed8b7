"""Edges over 180 degrees, on the plane."""

import json

import numpy as np
import pytest
from asking import parameter_problem
from geodesy import WORLD, box, closed, polygons
from outlines import field, shape_problem

FIJI = box(172, -10, -174, 10)
CAP = [(-180, -60), (-60, -70), (60, -50), (180, -60)]


def line(*positions):
    return {"type": "LineString", "coordinates": positions}


def lines(*each):
    return {"type": "MultiLineString", "coordinates": each}


def world(daemon, shape, **parameters):
    return field(daemon, shape, 120, height=60, view=WORLD, **parameters)


def test_the_short_way_is_measured_to_its_parts_at_both_sides_of_the_map(daemon):
    found = field(daemon, polygons([FIJI]), 360, height=180, view=WORLD, antimeridian="crossed")
    expected = [-2.5, -1.5, np.hypot(171.5, 0.5)]
    assert found[[90, 90, 79], [354, 4, 180]] == pytest.approx(expected, abs=1e-6)


SPLIT_FIJI = polygons([box(172, -10, 180, 10)], [box(-180, -10, -174, 10)])
CUT = {
    "a box": (polygons([FIJI]), SPLIT_FIJI),
    "backwards and not closed": (polygons([FIJI[::-1][1:]]), SPLIT_FIJI),
    "past 180": (polygons([box(172, -10, 186, 10)]), SPLIT_FIJI),
    "a slope": (
        polygons([closed((150, 0), (-150, 60), (-150, -30))]),
        polygons(
            [closed((150, 0), (180, 30), (180, -15))],
            [closed((-180, 30), (-150, 60), (-150, -30), (-180, -15))],
        ),
    ),
    "holes on each side and across": (
        polygons(
            [
                box(120, -60, -120, 60),
                box(150, 9, -150, 30),
                box(-170, -40, -140, -20),
                box(130, -40, 160, -20),
            ]
        ),
        polygons(
            [box(120, -60, 180, 60), box(150, 9, 180, 30), box(130, -40, 160, -20)],
            [box(-180, -60, -120, 60), box(-180, 9, -150, 30), box(-170, -40, -140, -20)],
        ),
    ),
    "180 written as -180": (polygons([box(-180, 0, 150, 30)]), polygons([box(150, 0, 180, 30)])),
    "round the south pole": (
        polygons([closed(*CAP[1:])]),
        polygons([closed(*CAP, (180, -90), (-180, -90))]),
    ),
    "round the north pole westwards, dipping south": (
        polygons([closed((100, 70), (0, -10), (-100, 70))]),
        polygons(
            [closed((180, 70), (100, 70), (0, -10), (-100, 70), (-180, 70), (-180, 90), (180, 90))]
        ),
    ),
    "two rings round a pole, the smaller first": (
        polygons(
            [closed((-100, -81), (20, -81), (140, -81)), closed(*CAP[1:]), box(0, -75, 30, -69)]
        ),
        polygons([closed(*CAP, (180, -81), (-180, -81)), box(0, -75, 30, -69)]),
    ),
    "a line": (
        line((120, 0), (-120, 60), (150, 60), (0, 0)),
        lines(
            [(120, 0), (180, 30)],
            [(-180, 30), (-120, 60), (-180, 60)],
            [(180, 60), (150, 60), (0, 0)],
        ),
    ),
    "just 180 long": (line((-90, 0), (90, 30)), line((-90, 0), (90, 30))),
}


@pytest.mark.parametrize("crossing, cut", CUT.values(), ids=CUT)
def test_crossed_gives_what_cutting_by_hand_does(cpu_daemon, crossing, cut):
    expected = world(cpu_daemon, cut, antimeridian="none")
    assert world(cpu_daemon, crossing, antimeridian="Crossed") == pytest.approx(expected, abs=1e-6)


def test_with_no_fill_the_cut_is_no_line(cpu_daemon):
    east = [(180, 10), (172, 10), (172, -10), (180, -10)]
    west = [(-180, 10), (-174, 10), (-174, -10), (-180, -10)]
    found = world(cpu_daemon, polygons([FIJI]), antimeridian="crossed", fill="none")
    assert found == pytest.approx(world(cpu_daemon, lines(east, west)), abs=1e-6)


def test_what_is_fitted_is_the_result(cpu_daemon):
    request = {"width": 36, "height": 18, "shape": polygons([FIJI]), "antimeridian": "crossed"}
    assert cpu_daemon.inspect(json=request).json()["source"]["view"] == WORLD


@pytest.mark.parametrize(
    "shape",
    [
        polygons([FIJI]),
        polygons([[(170, 0), (0, 50), (-170, 0)]]),
        line((-180, 0), (180, 0)),
        polygons([closed(*CAP)]),
        polygons([closed((-180, 71.5), (180, 70.8), (178, 71))]),
        polygons([closed((-180, 0), (180, 0), (180, 20), (0, 30))]),
    ],
)
def test_an_edge_that_could_mean_either_is_refused(cpu_daemon, shape):
    problem = shape_problem(cpu_daemon, json.dumps(shape), "antimeridian=crossed", "=none")
    assert [choice["value"] for choice in problem["choices"]] == ["crossed", "none"]
    world(cpu_daemon, shape, antimeridian="none")


@pytest.mark.parametrize(
    "shape",
    [
        line((-169.9, 0), (170, 0)),
        line((-175, 0), (175, 91)),
        line((0, 0), (350, 50)),
        polygons([box(-180, -20, 180, 20)]),
        polygons([box(-179.9999999, -20, 180.00000000000014, 20)[:-1]]),
        polygons([closed((-180, 0), (-180, 0), (180, 0), (180, 0), (180, 9), (-180, 9))]),
        polygons([closed((-180, -90), (180, -90), (0, 0))]),
        {"type": "MultiPoint", "coordinates": [[-179, 0], [179, 0]]},
    ],
)
def test_an_edge_that_is_plainly_meant_passes(cpu_daemon, shape):
    assert (world(cpu_daemon, shape) == world(cpu_daemon, shape, antimeridian="none")).all()


def test_crossed_needs_degrees(cpu_daemon):
    shape = json.dumps(line((500000, 6e6), (501000, 6e6)))
    shape_problem(cpu_daemon, shape, "latitude", "projected", antimeridian="crossed")


@pytest.mark.parametrize("source", [{"points": "1,2"}, {"shape": "M0 0H5V5Z"}, {"f": "r"}])
def test_it_is_only_for_geojson(cpu_daemon, source):
    reply = cpu_daemon.render(json={"width": 4, "antimeridian": "crossed", **source})
    parameter_problem(reply, "antimeridian", "no effect", "GeoJSON")
