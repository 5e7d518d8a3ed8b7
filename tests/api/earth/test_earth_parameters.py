"""crs and tile: how they are written, what they refuse, and where a GeoTIFF lies."""

import io
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from asking import FLOATS, array_of, parameter_problem, png_of
from geodesy import assert_geodesic, box, polygons, to_points, view_places
from harness import HANG_TIMEOUT_S
from numpy.testing import assert_allclose, assert_array_equal

EARTH = {"crs": "EPSG:4326", "width": 4, "points": "10,60;12,61", **FLOATS}
TILE = {"tile": "5/16/9", "width": 4, "points": "10,60", **FLOATS}
UTM = {"crs": "EPSG:32633", "width": 12, "points": "500600,6000200;501800,6000800", **FLOATS}
UTM_VIEW = "500000,6001200,502400,6000000"
HALF_WORLD = np.pi * 6378137


def ask(daemon, base, **more):
    fields = {**base, **more}
    return daemon.render(multipart={k: v for k, v in fields.items() if v is not None})


def test_every_spelling_of_wgs_84_is_the_same(cpu_daemon):
    expected = ask(cpu_daemon, EARTH).ok()
    urns = ["urn:ogc:def:crs:EPSG::4326", "urn:ogc:def:crs:OGC:1.3:CRS84"]
    for crs in ["epsg:4326", "EPSG: 4326", "4326", "WGS84", "wgs 84", "OGC:CRS84", *urns]:
        assert ask(cpu_daemon, EARTH, crs=crs).ok() == expected, crs
    for more in (
        {"crs": "EPSG:4326"},
        {"crs": "none", "height": 4, "margin": 0, "view": "auto"},
        {"pitch": 1},
    ):
        assert ask(cpu_daemon, TILE, **more).ok() == ask(cpu_daemon, TILE).ok()


def test_a_tile_is_256_pixels_unless_told(cpu_daemon):
    assert array_of(ask(cpu_daemon, TILE, width=None)).shape == (256, 256)


def test_longitude_and_latitude_are_found_by_name_before_x_and_y(cpu_daemon):
    expected = ask(cpu_daemon, TILE).ok()
    for table in "Latitude,Longitude\n60,10", "x,y,stop_lat,stop_lon\n500600,6000200,60,10":
        assert ask(cpu_daemon, TILE, points=table).ok() == expected
    assert ask(cpu_daemon, TILE, points="a,b\n60,10", xy="b,a").ok() == expected


@pytest.mark.parametrize(
    "source",
    [
        {"points": [[170, 10], [190, 20]]},
        {"shape": {"type": "MultiPoint", "coordinates": [[170, 10], [190, 20]]}},
    ],
)
def test_with_no_view_the_source_is_fitted_with_north_up(daemon, source):
    request = {"crs": "EPSG:4326", "width": 6, "margin": 1, **source}
    expected = to_points(view_places([165, 30, 195, 0], 6, 6), [(170, 10), (190, 20)]).min(-1)
    assert_geodesic(array_of(daemon.render(json={**request, **FLOATS})), expected)
    assert daemon.inspect(json=request).json()["source"]["view"] == [170, 25, 190, 5]


@pytest.mark.parametrize(
    "view, edges",
    [
        (UTM_VIEW, [500000, 6001200, 502400, 6000000]),
        ("auto", [500600, 6001100, 501800, 5999900]),
    ],
)
def test_projected_data_is_measured_on_the_plane_in_its_own_units(daemon, view, edges):
    points = [[500600, 6000200], [501800, 6000800]]
    places = view_places(edges, 12, 12 if view == "auto" else 6)
    expected = np.linalg.norm(places[..., None, :] - points, axis=-1).min(-1)
    shape = json.dumps({"type": "MultiPoint", "coordinates": points})
    for more in {}, {"pitch": "view"}, {"points": None, "shape": shape}:
        assert_allclose(array_of(ask(daemon, UTM, view=view, **more)), expected, atol=1e-4)


def test_small_projected_coordinates_are_not_taken_for_longitudes(cpu_daemon):
    shape = json.dumps(polygons([box(-175, 0, 175, 50)]))
    ask(cpu_daemon, UTM, points=None, shape=shape).ok()


SVG = '<svg xmlns="http://www.w3.org/2000/svg"><circle r="5"/></svg>'
REFUSED = [
    (EARTH, {"crs": "EPSG:3857"}, "crs", "4326", "tile"),
    (EARTH, {"crs": "EPSG:3395"}, "crs", "4326"),
    (EARTH, {"crs": "EPSG:900913"}, "crs", "tile"),
    (EARTH, {"crs": "EPSG:4269"}, "crs", "4326", "ogr2ogr"),
    (EARTH, {"crs": "EPSG:7844"}, "crs", "4326"),
    (EARTH, {"crs": "EPSG:0"}, "crs", "1024"),
    (EARTH, {"crs": "EPSG:99999"}, "crs", "32766"),
    (EARTH, {"crs": "EPSG:"}, "crs", "EPSG:N"),
    (EARTH, {"crs": "EPSG:4326.5"}, "crs", "EPSG:N"),
    (EARTH, {"crs": "+proj=utm +zone=33"}, "crs", "EPSG:N"),
    (EARTH, {"view": "8,59,12,61"}, "view", "bounding box", "view=8,61,12,59"),
    (EARTH, {"view": "170,10,-170,0"}, "view", "360"),
    (EARTH, {"view": UTM_VIEW}, "view", "degrees", "projected"),
    (EARTH, {"pitch": 2}, "pitch", "metres"),
    (EARTH, {"pitch": "view"}, "pitch", "metres"),
    (EARTH, {"unit": "m", "format": "tiff"}, "unit", "metres"),
    (EARTH, {"periodic": "x"}, "periodic"),
    (EARTH, {"points": None, "f": "r"}, "crs", "points", "GeoJSON"),
    (EARTH, {"points": None, "mask": png_of([[0, 255]])}, "crs", "mask", "GeoJSON"),
    (UTM, {"pitch": 2}, "pitch", "units"),
    (UTM, {"view": "500000,6000000,502400,6001200"}, "view", "bounding box"),
    (TILE, {"crs": "EPSG:32633"}, "crs", "tile"),
    (TILE, {"tile": "25/0/0"}, "tile", "0 to 24"),
    (TILE, {"tile": "3/8/0"}, "tile", "0 to 7"),
    (TILE, {"tile": "0/0/1"}, "tile", "0 to 0"),
    (TILE, {"tile": "1/-1/0"}, "tile", "whole numbers"),
    (TILE, {"tile": "1/0"}, "tile", "three"),
    (TILE, {"tile": "1/0/0.png"}, "tile", "three"),
    (TILE, {"tile": "{z}/{x}/{y}"}, "tile", "a map"),
    (TILE, {"view": "fit"}, "view", "tile"),
    (TILE, {"margin": 1}, "margin", "tile"),
    (TILE, {"height": 5}, "height", "square"),
    (TILE, {"normalize": "peak"}, "normalize", "tile"),
    (TILE, {"format": "png", "depth": 8, "range": "auto"}, "range", "tile"),
    (TILE, {"format": "png", "depth": 8}, "range", "LO,HI"),
]


@pytest.mark.parametrize("base, more, parameter, words", [(*r[:3], r[3:]) for r in REFUSED])
def test_a_refusal_names_the_cause_and_the_remedy(cpu_daemon, base, more, parameter, words):
    parameter_problem(ask(cpu_daemon, base, **more), parameter, *words)


@pytest.mark.parametrize(
    "base, formula, word",
    [
        (TILE, "u", "metres"),
        (EARTH, "disc(5)", "metres"),
        (UTM, "lat", "4326"),
        (UTM, "lon", "tile"),
    ],
)
def test_names_that_have_no_meaning_there_are_refused(cpu_daemon, base, formula, word):
    assert word in ask(cpu_daemon, base, f=formula).problem(400, "bad_formula")["detail"]


@pytest.mark.parametrize("base, shape", [(EARTH, SVG), (TILE, SVG), (UTM, "M0 0H5V5Z")])
def test_only_geojson_has_a_place_on_a_map(cpu_daemon, base, shape):
    detail = ask(cpu_daemon, base, points=None, shape=shape).problem(400, "bad_shape")["detail"]
    assert all(word in detail for word in ("SVG", "GeoJSON", "crs", "tile"))


@pytest.mark.parametrize("x, y", [(35.7, 139.7), (500600, 6000200), (10, -90.001), (5000, 45)])
def test_swapped_or_projected_coordinates_are_refused(cpu_daemon, x, y):
    shape = json.dumps({"type": "Point", "coordinates": [x, y]})
    for more, code in ({"points": f"{x},{y}"}, "points"), (
        {"points": None, "shape": shape},
        "shape",
    ):
        problem = ask(cpu_daemon, EARTH, **more).problem(400, f"bad_{code}")
        assert all(word in problem["detail"] for word in ("latitude", "order", "projected"))


def test_the_ranges_of_codes_hold_geographic_systems_and_no_projected_one():
    pyproj = pytest.importorskip("pyproj")
    text = (Path(__file__).parents[3] / "server/request/options/crs_geographic.inc").read_text()
    pairs = re.findall(r"{(\d+), (\d+)}", text)
    refused = {code for low, high in pairs for code in range(int(low), int(high) + 1)}

    def codes(kind):
        return {int(code) for code in pyproj.get_codes("EPSG", kind, allow_deprecated=True)}

    # A later registry has more, mostly above these.
    assert {code for code in codes("GEOGRAPHIC_CRS") if code < 9000} <= refused
    assert not {code for code in codes("PROJECTED_CRS") if code < 9000 or code > 20000} & refused


# Each has the system, the top left corner and the size of a pixel.
GEOTIFFS = [
    (EARTH, {"view": "8,61,12,59"}, 4326, (8, 61), (1, 1)),
    (EARTH, {"view": "8,61,12,59", "width": 12, "height": 6, "margin": 2}, 4326, (7, 63), (0.5, 1)),
    (
        EARTH,
        {"window": "1,2,3,1", "f": "rgba(x,y,r,1)", "depth": 32},
        4326,
        (10.5, 60.5),
        (0.5, 0.5),
    ),
    (
        TILE,
        {"tile": "1/0/1", "window": "1,0,2,2"},
        3857,
        (-0.75 * HALF_WORLD, 0),
        [HALF_WORLD / 4] * 2,
    ),
    (UTM, {"view": UTM_VIEW, "unit": "m"}, 32633, (500000, 6001200), (200, 200)),
    (UTM, {"margin": 3}, 32633, (500000, 6001700), (200, 200)),
]


@pytest.mark.parametrize("base, more, epsg, corner, pixel", GEOTIFFS)
def test_a_tiff_has_its_place_on_the_map(daemon, base, more, epsg, corner, pixel):
    tifffile = pytest.importorskip("tifffile")
    with tifffile.TiffFile(io.BytesIO(ask(daemon, base, **more, format="tiff").ok())) as tiff:
        keys, values = tiff.geotiff_metadata, tiff.asarray()
        assert tiff.pages[0].tags["GDAL_NODATA"].value == "nan"
    assert keys["GTModelTypeGeoKey"] == (2 if epsg == 4326 else 1)
    assert keys["GeographicTypeGeoKey" if epsg == 4326 else "ProjectedCSTypeGeoKey"] == epsg
    assert keys["GTRasterTypeGeoKey"] == 1
    assert keys["ModelTiepoint"] == pytest.approx([0, 0, 0, *corner, 0], rel=1e-12)
    assert keys["ModelPixelScale"] == pytest.approx([*pixel, 0], rel=1e-12)
    assert_array_equal(values, array_of(ask(daemon, base, **{**more, "unit": None})))


@pytest.mark.skipif(not shutil.which("gdalinfo"), reason="needs gdal-bin")
@pytest.mark.parametrize("base, more, epsg, corner, pixel", GEOTIFFS)
def test_gdal_reads_the_same_place(cpu_daemon, tmp_path, base, more, epsg, corner, pixel):
    (tmp_path / "map.tiff").write_bytes(ask(cpu_daemon, base, **more, format="tiff").ok())
    command = ["gdalinfo", "-json", tmp_path / "map.tiff"]
    result = subprocess.run(command, capture_output=True, check=True, timeout=HANG_TIMEOUT_S)
    info = json.loads(result.stdout)
    assert result.stderr == b""
    assert info["coordinateSystem"]["wkt"].endswith(f'ID["EPSG",{epsg}]]')
    assert info["geoTransform"] == pytest.approx([corner[0], pixel[0], 0, corner[1], 0, -pixel[1]])
    assert info["bands"][0]["noDataValue"] == "NaN"


@pytest.mark.parametrize("upload", ["points", "shape"])
def test_one_reading_serves_every_tile_view_and_size_but_not_the_plane(
    start_daemon, backend, upload
):
    kept, unkept = (start_daemon("--cache", size, backend=backend) for size in ("9M", "0"))
    text = {"points": "x,y,lon,lat\n1,2,10,60\n5,7,-170,3", "shape": polygons([box(5, 9, 190, 60)])}
    earth = {"crs": "EPSG:4326", "width": 9}
    for place, read in (
        ({"width": 9, "view": "fit"}, "miss"),
        ({"crs": "EPSG:32633", "width": 9}, "miss"),
        ({"tile": "0/0/0", "width": 7}, "miss"),
        ({"tile": "5/16/9", "width": 5, "samples": 3, "frames": 2, "f": "d+t"}, "hit"),
        ({**earth, "view": "-30,70,30,40"}, "hit"),
        ({**earth, "margin": 2}, "hit"),
    ):
        request = {upload: text[upload], **place, **FLOATS}
        reply = kept.render(json=request)
        assert reply.ok() == unkept.render(json=request).ok()
        assert f"desc={read}" in reply.headers["Server-Timing"], place
