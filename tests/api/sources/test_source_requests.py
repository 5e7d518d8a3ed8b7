"""Sources can be sent in every way, and go with all the other parameters."""

import base64
import io
import json
from urllib.parse import quote, urlencode

import numpy as np
import pytest
from asking import FLOATS, array_of, parameter_problem, png_of
from numpy.testing import assert_allclose, assert_array_equal
from readers import decode
from scipy.ndimage import distance_transform_edt

ROW, COLUMN = np.mgrid[:9, :12]
CANVAS = {"width": 12, "height": 9}


def to_points(column=COLUMN, row=ROW):
    return np.minimum(np.hypot(column - 2, row - 3), np.hypot(column - 9.5, row - 6))


def to_box(column=COLUMN, row=ROW):
    """Signed, to the pixels in columns 2 to 8 and rows 1 to 5."""
    x, y = np.abs(column - 5) - 3.5, np.abs(row - 3) - 2.5
    return np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0)


def npy_of(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


BOX = {"type": "Polygon", "coordinates": [[[2, 8], [9, 8], [9, 3], [2, 3], [2, 8]]]}
SVG = b'<svg viewBox="0 0 24 18">\n<rect x="4" y="2" width="14" height="10" fill="#000"/></svg>'
# Its last pixels are the bytes of white space, which must not be trimmed.
SPACES = npy_of(np.where(to_box() < 0, 43, 32).astype(np.uint8))

# The parameter, its file, any options, and the distance.
UPLOADS = {
    "pairs": ("points", b"2,3;9.5,6", {}, to_points),
    "csv": ("points", b"b,id,a\r\n3,1,2\r\n6,2,+9.5\r\n", {"xy": "a,b"}, to_points),
    "path": ("shape", b"M2 1H9V6H2Z", {}, to_box),
    "svg": ("shape", SVG, {}, to_box),
    "geojson": ("shape", json.dumps(BOX).encode(), {"view": "0,9,12,0"}, to_box),
    "png": ("mask", png_of(255 * (to_box() < 0)), {}, to_box),
    "npy": ("mask", SPACES, {}, to_box),
}
ONE_OF_EACH = ["pairs", "svg", "png"]


def request_of(upload, **more):
    name, file, options, _ = UPLOADS[upload]
    return {**CANVAS, **options, name: file, **more}


@pytest.mark.parametrize("upload", UPLOADS)
def test_every_way_of_sending_gives_the_same_file_and_tag(cpu_daemon, upload):
    name, file, _, distance = UPLOADS[upload]
    request = request_of(upload, **FLOATS)
    text = (base64.b64encode(file) if name == "mask" else file).decode()
    first, *others = [
        cpu_daemon.render(multipart=request),
        cpu_daemon.render(urlencode(request)),
        cpu_daemon.render(urlencode(request, quote_via=quote)),
        cpu_daemon.render(form=urlencode(request)),
        cpu_daemon.render(json=request | {name: text}),
        cpu_daemon.render(urlencode(request), form=""),
    ]
    assert_allclose(array_of(first), distance(), atol=1e-9)
    for reply in others:
        assert (reply.ok(), reply.headers["ETag"]) == (first.body, first.headers["ETag"])


@pytest.mark.parametrize("upload", ONE_OF_EACH)
def test_the_command_line_draws_and_inspects_a_file(radiald, cpu_daemon, tmp_path, upload):
    name, file, _, distance = UPLOADS[upload]
    (tmp_path / "upload").write_bytes(file)
    words = ["width=12", "height=9", "--backend=cpu"]
    drawn = radiald("render", *words, f"{name}=@upload", "-o", "d.npy", cwd=tmp_path)
    assert drawn.returncode == 0, drawn.stderr
    assert_allclose(np.load(tmp_path / "d.npy"), distance(), atol=1e-6)
    report = radiald("inspect", *words, f"{name}=@-", input=file).stdout
    assert json.loads(report) == cpu_daemon.inspect(multipart=request_of(upload)).json()


@pytest.mark.parametrize(
    "members, distance",
    [
        ({"points": [[2, 3], [9.5, 6]]}, to_points),
        ({"points": [{"y": 3, "x": 2}, {"x": 9.5, "y": 6}]}, to_points),
        ({"points": [[0, 3, 2], [1, 6, 9.5]], "xy": [3, 2]}, to_points),
        ({"points": [{"ra": 2, "de": 3}, {"ra": 9.5, "de": 6}], "xy": ["ra", "de"]}, to_points),
        ({"shape": BOX, "view": [0, "h", "w", 0], "points": None, "center": None}, to_box),
        ({"mask": base64.encodebytes(SPACES).decode(), "threshold": 40, "invert": False}, to_box),
        ({"mask": "data:image/png;base64," + base64.b64encode(UPLOADS["png"][1]).decode()}, to_box),
    ],
)
def test_json_has_arrays_objects_and_base64(cpu_daemon, members, distance):
    reply = cpu_daemon.render(json=CANVAS | FLOATS | members)
    assert_allclose(array_of(reply), distance(), atol=1e-9)


def test_an_upload_of_the_wrong_json_type_is_refused(cpu_daemon):
    for name, value, remedy in [
        ("table", {"x": [1], "y": [2]}, "array of rows"),
        ("shape", [[0, 0], [1, 1]], "GeoJSON"),
        ("mask", [[0, 1]], "base64"),
    ]:
        parameter_problem(cpu_daemon.render(json={"width": 4, name: value}), name, remedy)
    problem = cpu_daemon.render(json={"mask": "mask.png"}).problem(400, "bad_mask")
    assert "base64" in problem["detail"]


def test_a_file_that_is_sent_as_no_parameter_is_told_where_it_goes(cpu_daemon):
    bodies = [{"form": UPLOADS[upload][1]} for upload in ("svg", "png", "npy")]
    for body in [*bodies, {"multipart": {"file": SVG}}, {"json": BOX}]:
        detail = cpu_daemon.render("width=4", **body).problem(400, "bad_parameter")["detail"]
        assert "shape" in detail and "formula" not in detail


@pytest.mark.parametrize(
    "typed, distance",
    [
        ("points=2,3+9.5,6", to_points),
        ("points=2.0e+00,3;0.95E+1,6", to_points),
        ("shape=M2+1H0.9e+1V6+H+2Z", to_box),
        ("shape=M2%2C1+9%2C1+9%2C6+2%2C6Z&view=0,0,6+6,h", to_box),
    ],
)
def test_a_bare_plus_is_a_space_except_in_an_exponent(cpu_daemon, typed, distance):
    reply = cpu_daemon.render(f"{urlencode(CANVAS | FLOATS)}&{typed}")
    assert_allclose(array_of(reply), distance(), atol=1e-9)


def test_the_tag_follows_each_byte_of_an_upload_and_each_option(cpu_daemon):
    requests = [request_of(upload) for upload in UPLOADS]
    requests += [request_of("npy", mask=SPACES[:-1] + b"+"), request_of("npy", invert=1)]
    tags = [cpu_daemon.render(multipart=request).headers["ETag"] for request in requests]
    assert len(set(tags)) == len(tags)
    known = {"If-None-Match": tags[-1]}
    assert cpu_daemon.render(multipart=requests[-1], headers=known).status == 304
    assert cpu_daemon.render(multipart=requests[-2], headers=known).status == 200


@pytest.mark.parametrize("upload", ONE_OF_EACH)
def test_a_source_goes_with_tables_samples_frames_windows_and_normalize(daemon, upload):
    distance = UPLOADS[upload][3]
    d = distance()
    quarters = [distance(COLUMN + x, ROW + y) for x in (-0.25, 0.25) for y in (-0.25, 0.25)]
    for more, expected in [
        ({"table": "0,1\n2,0.5\n9,0"}, np.interp(np.abs(d), [0, 2, 9], [1, 0.5, 0])),
        ({"table": "-3,0\n-1,2", "f": "table(d-2)"}, np.interp(d - 2, [-3, -1], [0, 2])),
        ({"samples": 2}, np.mean(quarters, axis=0)),
        ({"pitch": 0.25}, d / 4),
        ({"frames": 3, "f": "d*frame+t"}, [d * k + k / 3 for k in range(3)]),
        ({"window": "3,2,8,5", "f": "d+col*row"}, (d + COLUMN * ROW)[2:7, 3:11]),
        ({"normalize": "sum"}, d / d.sum()),
        ({"f": "rgb(d,r,hypot(x,y))"}, np.dstack([d, np.abs(d), np.abs(d)])),
    ]:
        reply = daemon.render(multipart=request_of(upload, **FLOATS, **more))
        assert_allclose(array_of(reply), expected, atol=1e-9, err_msg=str(more))


@pytest.mark.parametrize("upload", ONE_OF_EACH)
def test_a_source_is_drawn_in_every_format_and_in_colour(daemon, upload):
    d = UPLOADS[upload][3]()
    levels = 255 * (d - d.min()) / np.ptp(d)
    for more, expected, tolerance in [
        ({"format": "png", "depth": 16}, 257 * levels, 0.501),
        ({"format": "png", "encoder": "small"}, levels, 0.501),
        ({"format": "png", "encoder": "stb"}, levels, 0.501),
        ({"format": "png", "colors": "000,0f0"}, levels[..., None] * [0, 1, 0], 0.501),
        ({"format": "jpeg", "quality": 100}, levels, 3),
        ({"format": "tga"}, levels, 0.501),
        ({"format": "bmp"}, levels, 0.501),
        ({"format": "tiff"}, d, 1e-6),
        ({"format": "fits"}, d, 1e-6),
    ]:
        pixels = decode(daemon.render(multipart=request_of(upload, **more)).ok(), more["format"])
        assert_allclose(pixels, expected, rtol=0, atol=tolerance, err_msg=str(more))


def test_with_a_source_a_fits_scale_is_measured_from_the_default_centre(cpu_daemon):
    header = cpu_daemon.render(multipart=request_of("pairs", format="fits", unit="mm")).ok()
    cards = {header[at : at + 6]: header[at + 10 : at + 30] for at in range(0, 2880, 80)}
    assert [float(cards[key]) - 1 for key in (b"CRPIX1", b"CRPIX2")] == [6, 4]


def test_the_manuals_counterparts_of_scipys_transform_are_true(daemon):
    inside = np.random.default_rng(5).random((9, 12)) < 0.7
    request = {"mask": npy_of(inside), "edge": "centers", "pitch": "2,0.5", **FLOATS}
    to_outside, to_inside = (distance_transform_edt(m, (0.5, 2)) for m in (inside, ~inside))
    assert_array_equal(array_of(daemon.render(multipart=request)), to_inside - to_outside)
    one_sided = daemon.render(multipart=request | {"f": "max(-d,0)"})
    assert_array_equal(array_of(one_sided), to_outside)
