"""Drawings whose parts bury each other, and ones that are large enough to be swept in bands."""

import json
import os

import numpy as np
import pytest
import scipy.spatial
from asking import FLOATS, array_of
from outlines import (
    CURVED,
    assert_distances,
    assert_rings,
    distances,
    edges_of,
    field,
    filled,
    outline_of,
    path_data,
    pixel_centres,
    rectangle,
    shapely,
    split,
    svg,
)

SIZE = 24
FRAME = f'viewBox="0 0 {SIZE} {SIZE}"'
VIEW = [0, 0, SIZE, SIZE]
CENTRES = pixel_centres(SIZE, SIZE)


def assert_grown(actual, outside):
    """Where parts overlap, the way out is longer than from any one of them."""
    assert np.maximum(actual.ravel(), 0) == pytest.approx(np.maximum(outside, 0), abs=CURVED)
    assert (actual.ravel() < outside + CURVED).all()


def ragged_ring(random, centre, radius, count, roughness):
    angles = np.arange(count) * 2 * np.pi / count
    radii = radius * (1 + roughness * random.uniform(-1, 1, (count, 1)))
    return centre + radii * np.c_[np.cos(angles), np.sin(angles)]


@pytest.mark.parametrize("closed", [False, True], ids=["track", "polygon"])
def test_a_long_stroke_that_buries_itself_is_all_within_half_its_width(daemon, closed):
    line = ragged_ring(np.random.default_rng(1), 12, 2, 1000, 0.1)[: None if closed else 700]
    content = (
        f'<path d="{path_data([line], "Z" * closed)}" fill="none" stroke="red" stroke-width="14" '
        'stroke-linejoin="round" stroke-linecap="round"/>'
    )
    actual = field(daemon, svg(content, FRAME), SIZE)
    assert_grown(actual, distances(CENTRES, edges_of([line], closed)) - 7)
    assert actual[12, 12] < -7


@pytest.mark.parametrize("count", [17, 18, 19, 34, 35])
def test_a_stroke_keeps_every_join_where_it_is_taken_in_parts(daemon, count):
    """The stroke of a regular polygon with miters lies between two others."""
    unit = ragged_ring(np.random.default_rng(1), 0, 1, count, 0)
    content = f'<path d="{path_data([12 + 8 * unit])}" fill="none" stroke="red" stroke-width="4"/>'
    rings = [12 + (8 + way * 2 / np.cos(np.pi / count)) * unit for way in (-1, 1)]
    assert_rings(field(daemon, svg(content, FRAME), SIZE), rings)


@pytest.mark.parametrize("form", ["elements", "one path"])
def test_discs_that_bury_each_other_are_united(daemon, form):
    centres = np.random.default_rng(2).normal(12, 2, (400, 2))
    rings = [f"M{x - 3} {y}a3 3 0 0 0 6 0a3 3 0 0 0-6 0" for x, y in centres]
    content = '<path d="' + ("" if form == "one path" else '"/><path d="').join(rings) + '"/>'
    actual = field(daemon, svg(content, FRAME), SIZE)
    assert_grown(actual, scipy.spatial.cKDTree(centres).query(CENTRES)[0] - 3)
    assert actual[12, 12] < -6


def test_a_ring_that_winds_against_a_crowd_of_others_still_cuts_a_hole(daemon):
    random = np.random.default_rng(3)
    crowd = [ragged_ring(random, random.normal(6, 0.5, 2), 3, 7, 0.1) for _ in range(200)]
    outer, hole = np.array(rectangle(1, 1, 23, 23)), np.array(rectangle(15, 15, 20, 20))
    assert_rings(field(daemon, path_data([outer, *crowd, hole[::-1]]), SIZE), [outer, hole])


def test_blocks_with_gaps_too_narrow_to_see_are_one(daemon):
    shape = "".join(f"M{3 * x} {3 * y}h2v2h-2z" for x in range(150) for y in range(150))
    actual = field(daemon, shape, 5, view=[-300, -300, 700, 700])
    assert_rings(actual, [rectangle(1.5, 1.5, 1.5 + 449 / 200, 1.5 + 449 / 200)])


def test_a_large_map_is_right_and_the_same_on_any_number_of_threads(start_daemon, cpu_daemon):
    """Its 48,000 edges are swept in bands. At this size, no notch is narrow enough to close."""
    random = np.random.default_rng(4)
    centres = random.uniform(0, 6000, (120, 2))
    islands = shapely().MultiPolygon(
        [shapely().Polygon(ragged_ring(random, at, 300, 400, 0.01)) for at in centres]
    )
    request = {"shape": islands.__geo_interface__, "width": 6000, "view": [0, 0, 6000, 6000]}
    request |= {"window": [3000, 0, 1, 6000], **FLOATS}
    cores = os.sched_getaffinity(0)
    if len(cores) < 2:
        pytest.skip("needs two cores")
    os.sched_setaffinity(0, [min(cores)])
    try:
        alone = start_daemon("--backend", "cpu").render(json=request)
    finally:
        os.sched_setaffinity(0, cores)
    assert cpu_daemon.render(json=request).body == alone.body
    edges, inside = outline_of(shapely("ops").unary_union(islands))
    points = np.c_[np.full(60, 3000.5), np.arange(0.5, 6000, 100)]
    expected = distances(points, edges) * np.where(inside(points), -1, 1)
    assert array_of(alone).ravel()[::100] == pytest.approx(expected, abs=1e-6)


def test_corners_that_lie_within_rounding_of_where_bands_meet_are_kept(daemon):
    """The blocks' tops and bottoms differ by steps of the grid that points are rounded to."""
    steps = np.random.default_rng(7).integers(0, 4, (150, 150, 4, 2)) * 2.0**-26
    origins = 2 * np.stack(np.meshgrid(np.arange(150), np.arange(150)), 2)[:, :, None]
    blocks = (origins + rectangle(0, 0, 1, 1) + steps).reshape(-1, 4, 2)
    assert field(daemon, path_data(blocks), 300)[::2, ::2] == pytest.approx(-0.5, abs=1e-6)


def test_copies_of_a_route_count_once_in_either_direction(daemon):
    route = np.random.default_rng(5).uniform(0, SIZE, (30, 2))
    copies = {"type": "MultiLineString", "coordinates": 50 * [route.tolist(), route[::-1].tolist()]}
    request = {"width": SIZE, "shape": copies, "view": VIEW, "f": "d"}
    assert json.loads(daemon.call("/v1/inspect", json=request).ok())["source"]["count"] == 29
    assert_distances(field(daemon, copies, SIZE, view=VIEW), edges_of([route]), filled([]))


def test_tracks_that_cross_each_other_often_are_still_cut_at_a_coast(daemon):
    tracks = np.random.default_rng(6).uniform(0, SIZE, (300, 2, 2))
    land = rectangle(-1, -1, 12, SIZE + 1)
    geometries = [
        {"type": "MultiLineString", "coordinates": tracks.tolist()},
        {"type": "Polygon", "coordinates": [land]},
    ]
    actual = field(
        daemon, {"type": "GeometryCollection", "geometries": geometries}, SIZE, view=VIEW
    )
    at_sea = split(tracks, edges_of([land], True))
    at_sea = at_sea[at_sea.mean(1)[:, 0] > 12]
    assert_distances(actual, edges_of([land], True), filled([land]), lines=at_sea)
