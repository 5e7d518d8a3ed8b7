"""GeoJSON: every type, as people's tools write it."""

import json

import numpy as np
import pytest
from outlines import (
    assert_distances,
    assert_rings,
    edges_of,
    field,
    filled,
    rectangle,
    shape_problem,
)

DOWNWARDS = "0,0,12,12"
SHELL, HOLE = rectangle(1, 2, 11, 9), rectangle(3, 4, 6, 7)


def geometry(kind, coordinates):
    return {"type": kind, "coordinates": coordinates}


def polygon(*rings):
    return geometry("Polygon", [[*ring, ring[0]] for ring in rings])


def feature(content, **more):
    return {"type": "Feature", "geometry": content, **more}


def collection(*contents):
    return {"type": "FeatureCollection", "features": [feature(each) for each in contents]}


PLAIN = polygon(SHELL, HOLE)
EMPTY = [None, geometry("Point", []), geometry("LineString", []), geometry("Polygon", [[]])]
PROPERTIES = {"type": "Point", "coordinates": [0, 0], "a": ['"]}\\', "é", None, float("nan"), {}]}


@pytest.mark.parametrize(
    "shape",
    [
        PLAIN,
        polygon(SHELL[::-1], HOLE),
        polygon(SHELL, HOLE[::-1]),
        polygon(SHELL, HOLE, HOLE, rectangle(4, 5, 5, 6), rectangle(0, 0, 1, 1)),
        geometry("Polygon", [SHELL, HOLE]),
        polygon([(x, y, 700.5, None) for x, y in SHELL], HOLE),
        geometry("MultiPolygon", [[], [SHELL, HOLE], [rectangle(7, 3, 11, 8)]]),
        collection(polygon(rectangle(1, 2, 7, 9), HOLE), polygon(rectangle(7, 2, 11, 9))),
        collection(*EMPTY, *EMPTY, PLAIN),
        {
            "type": "GeometryCollection",
            "geometries": [{"type": "GeometryCollection", "geometries": [PLAIN]}],
        },
        json.dumps(feature(PLAIN, properties=PROPERTIES, bbox=[0, 0, 1, 1], id=7), indent=2),
        json.dumps(collection(PLAIN), sort_keys=True).encode("utf-8-sig"),
        json.dumps(PLAIN).encode("utf-16"),
        f"{json.dumps(feature(None))}\n{json.dumps(feature(PLAIN))}\n",
        json.dumps([feature(PLAIN)]),
        f"\x1e{json.dumps(feature(None))}\n\x1e\x1e{json.dumps(PLAIN, indent=1)}\n".encode(),
    ],
    ids=range(16),
)
def test_every_way_to_write_a_polygon_with_a_hole(daemon, shape):
    assert_rings(field(daemon, shape, view=DOWNWARDS), [SHELL, HOLE])


@pytest.mark.parametrize("indent", [None, 1])
def test_a_large_file_is_read_in_pieces_as_a_small_one_is_whole(cpu_daemon, indent):
    angles = np.linspace(0, 2 * np.pi, 9000)
    ring = (6 + (4 + np.sin(7 * angles)) * np.stack([np.cos(angles), np.sin(angles)])).T.tolist()
    for i in range(0, len(ring), 97):
        ring[i] += [[5.5], [None], [1, 2]][i % 3]
    decoys = {"text": json.dumps([[0.5, 0.5]] * 30000), "coordinates": [[11.5, 0.5]] * 9000}
    shape = collection(polygon(ring), geometry("MultiPoint", [[0.5, 11.5], [11.5, 11.5]]))
    text = json.dumps({**decoys, **shape}, indent=indent)
    expected = field(cpu_daemon, json.dumps(shape).encode(), view=DOWNWARDS)
    assert (field(cpu_daemon, text.encode(), view=DOWNWARDS) == expected).all()
    place = text.index(repr(ring[5000][1]))
    problem = shape_problem(cpu_daemon, f"{text[:place]}x{text[place:]}", "a number")
    assert problem["line"] == text.count("\n", 0, place) + 1


def test_points_and_lines_have_no_width_and_are_buried_in_polygons(daemon):
    shape = collection(
        PLAIN,
        geometry("Point", [4.5, 5.5]),
        geometry("MultiPoint", [[9, 5], [0.5, 11]]),
        geometry("LineString", [[8, 5], [8, 12], [12, 11]]),
        geometry("MultiLineString", [[[2, 3], [10, 3]], [[0, 0], [5, 1]]]),
    )
    lines = [[(4.5, 5.5)] * 2, [(0.5, 11)] * 2, [(8, 9), (8, 12), (12, 11)], [(0, 0), (5, 1)]]
    rings, inside = edges_of([SHELL, HOLE], closed=True), filled([SHELL, HOLE], "evenodd")
    assert_distances(field(daemon, shape, view=DOWNWARDS), rings, inside, lines=edges_of(lines))


def test_with_no_fill_shared_borders_count(daemon):
    rings = [rectangle(1, 2, 7, 9), rectangle(7, 2, 11, 9), HOLE]
    shape = collection(polygon(rings[0], HOLE), polygon(rings[1]))
    actual = field(daemon, shape, view=DOWNWARDS, fill="none")
    assert_distances(actual, edges_of(rings, closed=True), filled([]))


@pytest.mark.parametrize("view", ["auto", "fit"])
@pytest.mark.parametrize("origin, unit", [((0, 0), 1), ((8.5, 47.25), 2**-20), ((5e5, 6e6), 30)])
def test_it_is_fitted_with_y_upwards(daemon, view, origin, unit):
    triangle = np.array([(0, 0), (2, 0), (0, 1)]) * unit + origin
    actual = field(daemon, polygon(triangle.tolist()), margin=1, view=view)
    assert_rings(actual, [[(1, 8.5), (11, 8.5), (1, 3.5)]])


def test_a_lone_point_is_in_the_middle(daemon):
    actual = field(daemon, geometry("Point", [13.4, 52.5]), 3)
    assert actual == pytest.approx(np.hypot(*np.mgrid[-1:2, -1:2]), abs=1e-9)


def test_the_world_has_its_land_where_a_map_does(daemon):
    land = polygon(rectangle(-180, -90, 180, -60)), polygon(rectangle(0, 30, 90, 60))
    actual = field(daemon, collection(*land), 12, height=6, view=[-180, 90, 180, -90])
    assert_rings(actual, [rectangle(0, 5, 12, 6), rectangle(6, 1, 9, 2)])


@pytest.mark.parametrize(
    "text, words",
    [
        ('{"type": "Topology", "arcs": []}', ["Topology", "TopoJSON"]),
        ('{"coordinates": [1, 2]}', ['no "type"']),
        ('{"type": "Point"}', ["coordinates"]),
        ('{"type": "Point", "coordinates": [1, 2], "coordinates": [3, 4]}', ["one", "2"]),
        ('{"type": "Point", "coordinates": [1]}', ["[x, y]"]),
        ('{"type": "Point", "coordinates": ["1", "2"]}', ['"1"', "a number"]),
        ('{"type": "Point", "coordinates": [NaN, 2]}', ["has NaN where", "a number"]),
        ('{"type": "Point", "coordinates": [1, null]}', ["null", "a number"]),
        ('{"type": "Point", "coordinates": [1 2]}', ["comma"]),
        ('{"type": "Polygon", "coordinates": [[0, 0], [1, 0], [1, 1]]}', ["Polygon", "3 levels"]),
        ('{"type": "Polygon", "coordinates": [[[[0, 0], [1, 0]]]]}', ["Polygon", "3 levels"]),
        ('{"type": "Polygon", "coordinates": [[[0, 0], [1, 0]', ["ends", "all of it"]),
        ("{'type': 'Point'}", ["double quotes"]),
        ("[[0, 0], [1, 0], [1, 1]]", ["an object"]),
        ('{"type": "Point", "coordinates": [1, 2]};', [";"]),
    ],
)
def test_damaged_geojson_is_refused_with_its_line(cpu_daemon, text, words):
    assert shape_problem(cpu_daemon, "\n" + text, *words)["line"] == 2


@pytest.mark.parametrize("shape", [collection(), collection(*EMPTY), polygon(SHELL, SHELL)])
def test_geojson_with_nothing_in_it_is_refused(cpu_daemon, shape):
    shape_problem(cpu_daemon, json.dumps(shape), "paints nothing")
