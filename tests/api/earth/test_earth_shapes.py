"""Signed distances to GeoJSON on the ellipsoid, against the geodesic."""

import numpy as np
import pytest
from geodesy import (
    WORLD,
    assert_geodesic,
    box,
    closed,
    is_inside,
    on_tile,
    on_view,
    polygons,
    signed,
    tile_places,
    to_lines,
    view_places,
)
from numpy.testing import assert_allclose, assert_array_equal

PACIFIC = [176, -15, 184, -19]
ISLAND = box(178, -18, 183, -16)


def star(random, centre, radius, count):
    angles = np.sort(random.uniform(0, 2 * np.pi, count))
    offsets = np.stack([np.cos(angles), np.sin(angles)], 1) * random.uniform(0.3, 1, (count, 1))
    return closed(*(centre + radius * offsets).clip([-700, -89], [700, 89]).tolist())


def wrapped(ring):
    return [[(x + 180) % 360 - 180, y] for x, y in ring]


@pytest.mark.parametrize(
    "view, ring",
    [
        ([8, 61, 12, 59], closed((8.6, 59.3), (11.7, 59.6), (9.9, 60.9))),
        ([-125, 52, -93, 44], box(-123, 40, -95, 49)),
        ([-110, 49.00002, -109, 48.99998], box(-123, 40, -95, 49)),
        ([-180, 90, 180, 89.997], closed((0, 89.9995), (80, 89.999), (160, 89.9997))),
        ([-400, 90, 700, -90], closed((-150, -70), (160, -20), (20, 85))),
    ],
)
def test_edges_are_straight_in_longitude_and_latitude(daemon, view, ring):
    found = on_view(daemon, view, 8, 4, shape=polygons([ring]))
    assert_geodesic(found, signed(view_places(view, 8, 4), ring))


def test_random_polygons_at_every_zoom_and_over_the_seam(daemon):
    random = np.random.default_rng(1)
    signs = set()
    for zoom in range(25):
        last = 2**zoom - 1
        x, y = (random.choice([0, last, random.integers(last + 1)]) for _ in range(2))
        places = tile_places(zoom, x, y, 5)
        ring = star(random, places[2, 2], np.minimum(places[0, 4] - places[4, 0], 85), 6)
        expected = signed(places, ring)
        signs |= set(np.sign(expected).flat)
        for written, rule in (ring, "none"), (wrapped(ring), "crossed"):
            found = on_tile(daemon, zoom, x, y, 5, shape=polygons([written]), antimeridian=rule)
            assert_geodesic(found, expected)
    assert signs == {-1, 1}


def test_the_direction_from_a_long_parallel_is_due_south(daemon):
    line = {"type": "LineString", "coordinates": [[-123, 49], [-95, 49]]}
    theta = on_view(daemon, [-110, 48, -109, 40], 50, 4, shape=line, f="theta")
    assert_allclose(theta, np.pi / 2, atol=1e-3)


@pytest.mark.parametrize(
    "parts, rule",
    [
        ([[box(178, -18, 180, -16)], [box(-180, -18, -177, -16)]], "auto"),
        ([[box(178, -18, 180.00000000000014, -16)], [box(-179.9999996, -18, -177, -16)]], "auto"),
        ([[box(178, -18, 181, -16)], [box(-179.5, -18, -177, -16)]], "auto"),
        ([[ISLAND]], "auto"),
        ([[box(-182, -18, -177, -16)]], "auto"),
        ([[wrapped(ISLAND)]], "crossed"),
        ([[wrapped(box(178, -18, 180, -16))], [box(-180, -18, -177, -16)]], "crossed"),
    ],
)
def test_a_cut_at_180_is_no_coast(daemon, parts, rule):
    found = on_view(daemon, PACIFIC, 9, 5, shape=polygons(*parts), antimeridian=rule)
    assert_geodesic(found, signed(view_places(PACIFIC, 9, 5), ISLAND))


@pytest.mark.parametrize("fill", ["auto", "none"])
def test_an_edge_along_180_is_coast_where_the_other_side_is_outside(daemon, fill):
    shape = polygons([box(178, -18, 180, -16)], [box(-180, -17.2, -177, -15.4)])
    corners = [(178, -18), (180, -18), (180, -17.2), (183, -17.2), (183, -15.4), (180, -15.4)]
    expected = signed(view_places(PACIFIC, 8, 5), closed(*corners, (180, -16), (178, -16)))
    found = on_view(daemon, PACIFIC, 8, 5, shape=shape, fill=fill)
    assert_geodesic(found, expected if fill == "auto" else abs(expected))


@pytest.mark.parametrize("fill", ["auto", "none"])
def test_lines_along_180_and_points_on_a_pole_count(daemon, fill):
    lines = [[[180, -20], [180, 30]], [[-180, -20], [-180, 30]], [[5, 90], [5, 90]]]
    shape = {"type": "MultiLineString", "coordinates": lines}
    found = on_view(daemon, WORLD, 6, 4, shape=shape, fill=fill)
    assert_geodesic(found, to_lines(view_places(WORLD, 6, 4), *lines))


COAST = [[-180, -70], [-90, -75], [0, -66], [100, -72], [180, -70]]
RIM = [[x, -89.999] for x in range(180, -181, -45)]


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    "rings, rule",
    [
        ([closed(*COAST, (180, -90), (-180, -90))], "auto"),
        ([closed(*COAST, (180, -90), (-180, -90))], "crossed"),
        ([closed(*COAST, *RIM)], "auto"),
        ([closed(*COAST[2:4], *COAST[:2])], "crossed"),
        ([closed(*COAST[:4]), RIM[1:]], "crossed"),
        ([RIM[1:], closed(*COAST[:4])], "crossed"),
    ],
)
def test_land_over_a_pole_has_no_coast_there(daemon, rings, rule, side):
    view = [-210, -45, 210, -95]
    inside = is_inside(view_places(view, 7, 5), closed(*COAST, (180, -91), (-180, -91)))
    expected = np.where(inside, -1, 1) * to_lines(view_places(view, 7, 5), COAST)
    shape = polygons([[[x, side * y] for x, y in ring] for ring in rings])
    view = view if side == 1 else [-210, 95, 210, 45]
    found = on_view(daemon, view, 7, 5, shape=shape, antimeridian=rule)[::side]
    assert_geodesic(found, expected)


@pytest.mark.parametrize("west, east", [(-180.0001, 180.0001), (-10, 380), (-700, 600)])
def test_a_polygon_that_laps_the_earth_covers_what_it_overlaps(daemon, west, east):
    shape = polygons([box(west, 10, east, 50)])
    found = on_view(daemon, [-202.5, 60, 202.5, 0], 9, 3, shape=shape, antimeridian="none")
    parallels = [[[-180, y], [0, y]] for y in (10, 50)]
    metres = to_lines(view_places([-91, 60, -89, 0], 1, 3), *parallels)
    assert_geodesic(found, np.tile(-metres, 9))


def test_the_whole_earth_has_no_outline(daemon):
    found = on_view(daemon, WORLD, 3, 2, shape=polygons([box(-180, -90, 180, 90)]))
    assert_array_equal(found, -np.inf)


def test_neighbours_merge_holes_stay_and_buried_lines_are_no_outline(daemon):
    hole, line = box(1, 51, 2, 52), [[3, 52], [3, 56]]
    shape = {
        "type": "GeometryCollection",
        "geometries": [
            polygons([box(0, 50, 2.5, 54), hole], [box(2.5, 50, 5, 54)]),
            {"type": "LineString", "coordinates": line},
            {"type": "MultiPoint", "coordinates": [[4, 51], [-1, 55]]},
        ],
    }
    view, rings = [-2, 56.1, 6, 49], [box(0, 50, 5, 54), hole]
    places = view_places(view, 8, 7)
    metres = to_lines(places, *rings, [[3, 54], [3, 56]], [[-1, 55]] * 2)
    expected = np.where(is_inside(places, *rings), -metres, metres)
    assert_geodesic(on_view(daemon, view, 8, 7, shape=shape), expected)


def test_a_gap_of_two_centimetres_stays_open(daemon):
    shape = polygons([box(169, 0, 170, 1)], [box(170 + 1.8e-7, 0, 171, 1)])
    found = on_view(daemon, [170, 0.6, 170 + 1.8e-7, 0.4], 1, 1, shape=shape)
    assert found == pytest.approx(0.01, abs=1e-3)


def test_the_sign_among_thousands_of_edges_both_long_and_short(daemon):
    random = np.random.default_rng(2)
    rings = [star(random, (175, 10), 40, 900), star(random, (-40, -50), 2, 300)]
    found = on_view(daemon, [-50, 52, 220, -55], 150, 60, shape=polygons(*([r] for r in rings)))
    assert_array_equal(found < 0, is_inside(view_places([-50, 52, 220, -55], 150, 60), *rings))


def test_tiles_agree_with_their_neighbours_their_children_and_their_windows(daemon):
    shape = polygons([star(np.random.default_rng(3), (170, 60), 25, 200)])
    asked = {"shape": shape, "f": "rgb(d, x, y)"}
    parent = on_tile(daemon, 2, 3, 1, 74, **asked)
    rows = [np.hstack([on_tile(daemon, 3, x, y, 37, **asked) for x in (6, 7)]) for y in (2, 3)]
    assert_allclose(np.vstack(rows), parent, rtol=0, atol=1e-3)
    window = on_tile(daemon, 2, 3, 1, 74, window=[33, 3, 41, 22], **asked)
    assert_array_equal(window, parent[3:25, 33:74])
    means = on_tile(daemon, 2, 3, 1, 37, samples=2, **asked)
    assert_allclose(means, parent.reshape(37, 2, 37, 2, 3).mean((1, 3)), rtol=0, atol=1e-3)


def test_frames_share_their_distances(daemon):
    asked = {"shape": polygons([ISLAND]), "samples": 2}
    still = on_view(daemon, [170, 100, 190, -30], 35, 20, f="d+lat", **asked)
    moving = on_view(daemon, [170, 100, 190, -30], 35, 20, f="d+lat+frame", frames=3, **asked)
    assert_allclose(moving, [still, still + 1, still + 2], rtol=0, atol=1e-6)
    assert np.isnan(still[0]).all() and np.isfinite(still[2:]).all()
