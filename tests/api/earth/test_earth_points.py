"""Distances to points on the ellipsoid, against the geodesic."""

import numpy as np
import pytest
from asking import FLOATS, array_of
from geodesy import (
    WORLD,
    assert_geodesic,
    inverse,
    on_tile,
    on_view,
    tile_places,
    to_points,
    view_places,
    vincenty,
)
from numpy.testing import assert_allclose, assert_array_equal

TOWNS = "lon,lat,weight\n10.0,60.0,2.0\n8.7,59.2,1.0\n11.6,60.8,5.0\n"
TOWN_PLACES = [(10, 60), (8.7, 59.2), (11.6, 60.8)]
NORWAY = [8, 61, 12, 59]


def scattered(random, count):
    """Evenly over the Earth."""
    return np.stack(
        [random.uniform(-180, 180, count), np.degrees(np.arcsin(random.uniform(-1, 1, count)))], 1
    )


def test_vincenty_agrees_with_pyproj():
    geod = pytest.importorskip("pyproj").Geod(ellps="WGS84")
    first, second = (scattered(np.random.default_rng(seed), 2000) for seed in (1, 2))
    second[:1000] = first[:1000] + second[:1000] * np.geomspace(1e-9, 1e-3, 1000)[:, None]
    expected = geod.inv(*first.T, *second.T)[2]
    errors = abs(vincenty(*first.T, *second.T)[1] - expected)
    assert (errors <= np.where(expected < 19.5e6, 1e-3, 2e-3 * expected)).all()


@pytest.mark.parametrize(
    "view, points",
    [
        (NORWAY, TOWN_PLACES),
        ([176, -15, 184, -19], [(-179.2, -17), (177, -15.5)]),
        ([-544, -15, -536, -19], [(180.8, -17), (-183, -15.5)]),
        ([-180, 90, 180, 86], [(20, 88.5)]),
        ([-200, -89.999, 400, -90], [(33, -90), (-100, -89.9995)]),
        ([-3, 3, 3, -3], [(180, 0)]),
        (WORLD, [(-60, 33)]),
    ],
)
def test_there_is_no_seam_and_no_pole(daemon, view, points):
    expected = to_points(view_places(view, 13, 7), points).min(-1)
    assert_geodesic(on_view(daemon, view, 13, 7, points=points), expected)


def test_nearest_second_and_index_at_every_zoom(daemon):
    random = np.random.default_rng(3)
    for zoom in range(25):
        last = 2**zoom - 1
        x, y = (random.choice([0, last, random.integers(last + 1)]) for _ in range(2))
        places = tile_places(zoom, x, y, 7)
        near = places[3, 3] + random.normal(size=(random.integers(2, 90), 2)) * 150 / 2**zoom
        points = np.concatenate([near, scattered(random, 20)]).clip([-700, -90], [700, 90])
        found = on_tile(daemon, zoom, x, y, 7, points=points.tolist(), f="rgb(r, second, index)")
        metres = to_points(places, points)
        assert_geodesic(found[..., :2], np.sort(metres)[..., :2])
        chosen = np.take_along_axis(metres, found[..., 2:].astype(int), -1)
        assert_geodesic(chosen[..., 0], metres.min(-1))


def test_many_points_are_searched_on_several_threads_as_by_brute_force(daemon):
    points = scattered(np.random.default_rng(4), 20_000).round(4)
    found = on_view(daemon, WORLD, 4, 3, points=points.tolist())
    assert_geodesic(found, to_points(view_places(WORLD, 4, 3), points).min(-1))


def test_of_points_in_one_place_the_first_wins_and_the_next_is_second(daemon):
    points = [(50, 50)] * 3 + [(10, 20), (370, 20), (-350, 20)] * 100 + [(0, 90), (77, 90)] * 30
    for view, first in ([9, 21, 12, 18], 3), ([-180, 90, 180, 85], 303):
        found = on_view(daemon, view, 5, 5, points=points, f="rgb(r, second, index)")
        assert_array_equal(found[..., 0], found[..., 1])
        assert_array_equal(found[..., 2], first)


def test_too_few_points_are_as_on_the_plane(daemon):
    formula = "rgb(r, second, index)"
    assert_array_equal(on_tile(daemon, 0, 0, 0, 1, points=[(0, 0)], f=formula), [[[0, np.inf, 0]]])
    none = on_tile(daemon, 0, 0, 0, 1, points="lon,lat\n", f=formula)
    assert_array_equal(none, [[[np.inf, np.inf, np.nan]]])
    assert on_tile(daemon, 0, 0, 0, 1, points="0,0", f="sin(r)/r") == pytest.approx(1)


@pytest.mark.parametrize("view, point", [(NORWAY, (10, 60)), ([100, 90, 300, 80], (-170, 84))])
def test_x_is_east_and_y_is_south_at_the_sample(daemon, view, point):
    x, y, r = on_view(daemon, view, 8, 4, points=[point], f="rgb(x,y,r)").transpose(2, 0, 1)
    towards, metres = inverse(view_places(view, 8, 4), point)
    assert (abs(x + metres * np.sin(np.radians(towards))) < 1e-4 * metres).all()
    assert (abs(y - metres * np.cos(np.radians(towards))) < 1e-4 * metres).all()
    assert_allclose(np.hypot(x, y), r, rtol=1e-14)


def test_lon_and_lat_are_those_of_each_sample(daemon):
    asked = {"points": "10,60", "f": "rgb(lon, lat, lon^2+lat^2)"}
    assert_allclose(on_tile(daemon, 2, 1, 1, 4, **asked)[..., :2], tile_places(2, 1, 1, 4))
    view = [170, 20, 200, -10]
    fine = view_places(view, 120, 60)
    means = np.dstack([fine, (fine**2).sum(-1)]).reshape(20, 3, 40, 3, 3).mean((1, 3))
    for more in {}, {"combine": "max"}:
        found = on_view(daemon, view, 40, 20, samples=3, window=[5, 2, 34, 17], **asked, **more)
        assert_allclose(found, means[2:19, 5:39], atol=1e-9)


def test_a_formula_may_define_lon_and_lat_for_itself(daemon):
    formula = "lon=3; lat=4; lon*lat"
    assert on_tile(daemon, 0, 0, 0, 1, points="1,2", f=formula) == 12
    assert array_of(daemon.render(json={"width": 1, "f": formula, **FLOATS})) == 12


@pytest.mark.parametrize("more", [{}, {"f": "rgb(1, r<5, 2)"}, {"combine": "sum", "reach": 1}])
def test_beyond_a_pole_every_formula_gives_nan(daemon, more):
    found = on_view(daemon, [0, 135, 10, -135], 2, 9, points="1,2", **more)
    assert np.isnan(found[[0, 8]]).all() and np.isfinite(found[1:8]).all()


def test_a_weighted_sum_within_a_reach(daemon):
    metres = to_points(view_places(NORWAY, 8, 4), TOWN_PLACES)
    expected = ([2, 1, 5] * np.exp(-((metres / 6e4) ** 2)) * (metres <= 1e5)).sum(-1)
    asked = {"combine": "sum", "reach": 1e5, "f": "point.weight*exp(-(r/60000)^2)"}
    assert_allclose(on_view(daemon, NORWAY, 8, 4, points=TOWNS, **asked), expected, atol=1e-6)


@pytest.mark.parametrize(
    "view, spread, reach",
    [([179.99, 0.01, 180.01, -0.01], 0.01, 500), ([0, 90, 360, 80], 60, 3e5), (WORLD, 90, 1.5e6)],
)
def test_each_point_within_reach_is_combined_once(daemon, view, spread, reach):
    places = view_places(view, 37, 18)
    points = places[9, 18] + np.random.default_rng(5).normal(size=(60, 2)) * spread
    points[:, 1] = points[:, 1].clip(-90, 90)
    metres = to_points(places, points)
    clear = (abs(metres / reach - 1) > 1e-6).all(-1)
    values = np.ma.array(metres + np.arange(60), mask=metres > reach)
    assert values.count() > 500 and clear.mean() > 0.99
    for combine, none in ("sum", 0), ("max", 0), ("min", np.inf):
        asked = {"points": points.tolist(), "combine": combine, "reach": reach, "f": "r+index"}
        expected = getattr(values, combine)(-1).filled(none)
        assert_allclose(on_view(daemon, view, 37, 18, **asked)[clear], expected[clear], rtol=1e-6)


@pytest.mark.parametrize("reach", ["all", 20_040_000])
def test_a_reach_of_half_the_earth_has_every_point(daemon, reach):
    points = [*scattered(np.random.default_rng(6), 99).tolist(), [-175, 0]]
    found = on_view(daemon, WORLD, 36, 17, points=points, combine="sum", reach=reach, f="1+0*r")
    assert_array_equal(found, 100)


def test_the_work_of_a_sum_counts_only_the_points_in_reach(start_daemon):
    daemon = start_daemon("--max-work", "2000000")
    points = (np.random.default_rng(7).normal(size=(3000, 2)) + [-179, 70]).tolist()
    asked = {"points": points, "combine": "sum", "f": "r", "width": 64, **FLOATS}
    for place in {"tile": "6/0/14"}, {"crs": "EPSG:4326", "view": [178, 73, 184, 67]}:
        daemon.render(json={**asked, **place, "reach": 5000}).ok()
        refused = daemon.render(json={**asked, **place, "reach": 300_000})
        assert refused.problem(413, "too_large")["parameter"] == "reach"
    daemon.render(json={**asked, "tile": "6/30/30", "reach": 300_000}).ok()


def test_the_back_ends_agree_to_the_bit(cpu_daemon, cuda_daemon):
    points = scattered(np.random.default_rng(8), 500).tolist()
    line = {"type": "Polygon", "coordinates": [points[:9]]}
    for asked in (
        {"points": points, "f": "rgba(x, y, second, index)"},
        {"points": points, "f": "rgb(x, y, lat)", "combine": "sum", "reach": 2e6, "samples": 2},
        {"shape": line, "f": "rgb(x, y, d)", "antimeridian": "crossed", "samples": 3},
    ):
        cpu, cuda = (on_view(each, WORLD, 99, 50, **asked) for each in (cpu_daemon, cuda_daemon))
        assert_array_equal(cpu, cuda)
