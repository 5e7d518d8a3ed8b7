"""Points as people save or type them are the clean list, or the error names the line and cause."""

import json

import numpy as np
import pytest
from asking import FLOATS, array_of
from table_forms import saved_by_numpy

POINTS = [(1.5, 2), (6, 0.25), (-1, 5), (6, 0.25), (3, 4)]
FLUXES = [10, 2.5, -3, 7, 0.125]
ROWS = "".join(f"{x},{y}\n" for x, y in POINTS)
CLEAN = "x,y\n" + ROWS
SPACED = ROWS.replace(",", " ")
XS, YS = zip(*POINTS)
SEXTRACTOR = (
    "#   1 NUMBER     Running object number\n"
    "#   2 X_IMAGE    Object position along x    [pixel]\n"
    "#   3 Y_IMAGE    Object position along y    [pixel]\n"
    "#   4 FLUX_APER  Flux vector within fixed circular aperture(s)  [count]\n"
)
CANVAS = dict(width=8, height=7, **FLOATS)


def lines(form):
    return "".join(
        form.format(i=i, x=x, y=y, flux=flux) + "\n"
        for i, ((x, y), flux) in enumerate(zip(POINTS, FLUXES))
    )


SAME_POINTS = {
    "no header": ROWS,
    "no last line ending": CLEAN.strip(),
    "CR LF and a byte-order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "UTF-16": ("X [µm]\tY [µm]\n" + ROWS.replace(",", "\t")).encode("utf-16"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quotes": '"x","y"\n' + lines('"{x}","{y}"'),
    "titles, comments and blank rows": "Stars, night 2\nExposure,10\n\n# made by us\n"
    + CLEAN.replace("\n-1", " # bright\n\n,\n// faint\n-1")
    + "\n,\n# end\n",
    "units under the names": "x,y\nmm,(px)\n" + ROWS,
    "a code fence": f"```csv\n{CLEAN}```\n",
    "labels that sound like totals": lines("mean,{x},{y}"),
    "other names": "east,north\n" + ROWS,
    "labels": lines("star,{x},{y}"),
    "y first": "Y,X\n" + lines("{y},{x}"),
    "among other columns": "id,x_err,y (px),flux,x_px\n" + lines("{i},0.1,{y},{flux},{x}"),
    "text and gaps in other columns": "x,y,note,flux\n" + lines("{x},{y},Total,"),
    "numpy": saved_by_numpy(np.c_[FLUXES, POINTS], header="flux x y"),
    "pandas": ",x,y\n" + lines("{i},{x},{y}"),
    "pandas as printed": "     x    y\n" + lines("{i}  {x}  {y}"),
    "R": '"x" "y"\n' + lines('"{i}" {x} {y}'),
    "Markdown": "| x | y |\n|---|---|\n" + lines("| {x} | {y} |"),
    "IPAC": "\\fixlen = T\n|  x   |  y   |\n|double|double|\n| pix  | pix  |\n" + SPACED,
    "pairs and semicolons": ";".join(ROWS.split()),
    "pairs and spaces": " ".join(ROWS.split()),
    "pairs spread out": " " + " ; ".join(ROWS.split()).replace(",", ", ") + ";",
    "JSON rows": json.dumps(POINTS),
    "JSON in a code fence": f"```json\n{json.dumps(POINTS, indent=1)}\n```\n",
    "JSON rows under a header": json.dumps([("y", "x"), *[(y, str(x)) for x, y in POINTS]]),
    "JSON columns": json.dumps({"name": "A", "y": YS, "id": list("abcde"), "x": XS}, indent=1),
    "JSON columns by index": json.dumps({"x": dict(enumerate(XS)), "y": dict(enumerate(YS))}),
    "JSON columns beside a short one": json.dumps({"x": XS, "y": YS, "size": [8, 7], "tags": []}),
    "JSON records of a type": json.dumps([{"type": "Point", "x": x, "y": y} for x, y in POINTS]),
    "ids of which some are numbers": "id,x,y\n"
    + "".join(f"{name},{row}\n" for name, row in zip(["a:1", "B", "7", "r", "9"], ROWS.split())),
    "GTFS": "stop_id,stop_name,stop_lat,stop_lon,location_type\r\n"
    + lines('{i},"Quay {i}, north",{y},{x},0'),
    "GBIF": "gbifID\tlocality\tdecimalLatitude\tdecimalLongitude\tyear\tverbatimLatitude\n"
    + lines("40{i}\t2 km N, by the mill; wet\t{y}\t{x}\t2019\t48 N"),
    "photutils": "# %ECSV 1.0\n# ---\n# datatype:\n# - {name: id, datatype: int64}\n"
    "id xcentroid ycentroid sharpness flux\n" + lines("{i} {x} {y} 0.5 {flux}"),
    "ImageJ": " ,Area,XM,YM,BX,BY\n" + lines("{i},12,{x},{y},0,0"),
    "a position and its errors": "x_fit,y_fit,x_err,y_err\n" + lines("{x},{y},0.1,0.2"),
    "SExtractor": SEXTRACTOR
    + "".join(f"  {i:3} {x + 1:9.4f} {y + 1:9.4f}  9.1 9.5\n" for i, (x, y) in enumerate(POINTS)),
    "SExtractor's names in a CSV file": "YWIN_IMAGE,XWIN_IMAGE\n"
    + "".join(f"{y + 1},{x + 1}\n" for x, y in POINTS),
    "SExtractor's world columns": "#   1 Y_WORLD  y [deg]\n#   2 X_WORLD  x [deg]\n"
    + lines("{y} {x}"),
    **{
        header: f"{header}\n" + lines("{y},{x}")
        for header in ["stop_lat,stop_lon", "Latitude (deg),Longitude (deg)", "LAT,LNG", "lat,long"]
        + ["ycentroid,xcentroid", "Center_Y,Center_X", "posY,posX", "row,col", "Northing,Easting"]
    },
    **{header: f"{header}\n{ROWS}" for header in ["u,v", "ra,dec", "PC_1,PC_2", "width,yield"]},
    "JSON records": json.dumps([{"y": y, "id": 7, "x": x} for x, y in POINTS], indent=1),
}

# The points, the line to be named, and words of the cause.
DAMAGED = {
    "an empty cell": ("x,y\n1,2\n3,\n4,1\n", 3, "empty"),
    "a short row": ("x,y\n1,2\n3\n4,1\n", 3, "empty"),
    "an empty first point": ("name,x,y\nA,,\nB,1,2\n", 2, "empty"),
    "the same under other names": ("name,a,b\nA,,\nB,1,2\nC,3,4\n", 2, "empty"),
    "a first point with no x": (",2\n1,2\n3,4\n", 1, "empty"),
    "a missing first point": ("x,y\nNA,NA\n1,2\n", 2, "NA"),
    "the same with no header": ("nan,nan\n1,2\n", 1, "nan"),
    "a missing last point": (CLEAN + "NA,NA\n", 7, "NA"),
    "nothing but missing points": ("x,y\nNA,NA\n", 2, "NA"),
    "words under the header": ("x,y\nleft,top\n1,2\n", 2, "left"),
    "a footer": (CLEAN + "\n5 rows exported\n", 8, "rows exported"),
    "a total": (CLEAN + "Total,11.5\n", 7, "Total"),
    "a total of labelled points": ("n,x,y\nA,1,2\nB,3,4\nTotal,4,6\n", 4, "summary"),
    "infinity": ("1,2\ninf,3\n", 2, "inf"),
    "overflow": ("1,2\n1e999,3\n", 2, "too large"),
    "a bare decimal comma": ("x,y\n1,2\n3,5,4\n", 3, "decimal comma"),
    "the same among more columns": ("id,x,y\n1,2,3\n2,2,5,4\n", 3, "decimal comma"),
    "a doubtful mark": ("x\ty\n1,200\t5\n950\t6\n", 2, "thousands"),
    "a name with a space among spaces": (
        "id x y\n" + "a 1 2\n" * 2000 + "HD 12 3 4\n",
        2002,
        "cells",
    ),
    "a third column that starts late": ("1.5,2.5\n" * 2000 + "1.5,2.5,3\n", 2001, "xy="),
    "a null in JSON": ("[[1, 2], [null, 3]]", 2, "empty"),
    "a null for a row": ("[null, [1, 2]]", 1, "null"),
    "a first JSON row of nulls": ("[[null, null], [1, 2]]", 1, "empty"),
    "an empty JSON row": ("[[], [1, 2]]", 1, "empty"),
    "text in the first JSON row": ('[["a", 2], [1, 2]]', 1, '"a"'),
    "a record with no y": ('[{"x": 1, "y": 2}, {"x": 3}]', 2, "empty"),
    "a first record with no numbers": ('[{"x": "a", "y": "b"}, {"x": 3, "y": 4}]', 1, '"a"'),
    "a short JSON column": ('{"x": [1, 2], "y": [3]}', 2, "empty"),
    "JSON columns in two orders": ('{"x": {"a": 1, "b": 2}, "y": {"b": 3, "a": 4}}', 1, "index"),
    "a typed line break of PowerShell": ("x,y`n1,2`n3,4", 1, "`n"),
    "a typed line break": ("x,y\\n1,2\n", 1, "\\n"),
}


def send(daemon, points, **parameters):
    upload = points if isinstance(points, bytes) else points.encode()
    return daemon.render(multipart={**CANVAS, "points": upload, **parameters})


def distances(points):
    rows, columns = np.mgrid[: CANVAS["height"], : CANVAS["width"]]
    return np.array([np.hypot(columns - x, rows - y) for x, y in points])


def assert_read_as(daemon, text, points, **parameters):
    """Each point's distances with a weight of its own show the places, the order and repeats."""
    pixels = array_of(send(daemon, text, f="r*(index+1)", combine="sum", **parameters))
    expected = np.tensordot(np.arange(len(points)) + 1, distances(points), 1)
    np.testing.assert_allclose(pixels, expected, rtol=1e-12)


@pytest.mark.parametrize("form", SAME_POINTS)
def test_each_form_gives_the_clean_list(daemon, form):
    assert_read_as(daemon, SAME_POINTS[form], POINTS)


@pytest.mark.parametrize(
    "points", [POINTS, [{"x": x, "y": y} for x, y in POINTS], {"x": XS, "y": YS}]
)
def test_a_json_body_takes_rows_records_or_columns(daemon, points):
    pixels = array_of(daemon.render(json={**CANVAS, "points": points}))
    np.testing.assert_allclose(pixels, distances(POINTS).min(0), rtol=1e-12)


@pytest.mark.parametrize("text", ["0,05\n1,5\n0,25\n1,0\n0,5\n", "v\n1,50\n0,25\n0,5\n"])
def test_a_comma_between_digits_is_always_two_numbers(cpu_daemon, text):
    points = [tuple(map(int, row.split(","))) for row in text.split() if "," in row]
    assert_read_as(cpu_daemon, text, points)


@pytest.mark.parametrize(
    "xy, text",
    [
        ("2,3", lines("{i},{x},{y}")),
        (" RA , dec ", "id,ra (deg),Dec_deg\n" + lines("{i},{x},{y}")),
        ("2,3", ",0,1\n" + lines("{i},{x},{y}")),
        ("lon,lat", "lat,lon\n" + lines("{y},{x}")),
        ("y,x", "x,y\n" + lines("{y},{x}")),
        ('"2","1"', "id,1,2\n" + lines("{i},{y},{x}")),
        ("2,1", lines("{y},{x}").replace("\n", ";")),
    ],
)
def test_xy_chooses_by_number_or_name(cpu_daemon, xy, text):
    assert_read_as(cpu_daemon, text, POINTS, xy=xy)


@pytest.mark.parametrize(
    "header, row",
    [
        ("id,ra,dec", "1,2,3"),
        ("x_err,y_err,flux", "1,2,3"),
        ("x (px),x (mm),y", "1,2,3"),
        ("x_init,y_init,x_fit,y_fit", "1,2,3,4"),
        ("pickup_lon,pickup_lat,dropoff_lon,dropoff_lat", "1,2,3,4"),
        ("easting,northing,lon,lat", "1,2,3,4"),
        ("xcentroid,ycenter,flux", "1,2,3"),
        ("centroid-0,centroid-1", "1,2"),
        ("centroid-1,centroid-2", "1,2"),
        ("dim_0,dim_1", "1,2"),
        ("label,centroid-0,centroid-1", "1,2,3"),
        ("index,axis-0,axis-1", "1,2,3"),
        ("id,visits", "1,2"),
        ("depth,stationID", "1,2"),
        ("Unnamed: 0,v", "1,2"),
        ("Latitude (deg),depth", "1,2"),
        ("time,Center_X", "1,2"),
        ("dec,ra", "1,2"),
        ("north,east", "1,2"),
        ("y_err,x_err", "1,2"),
        ("Y,Z", "1,2"),
        ("x", "1"),
    ],
)
def test_doubtful_columns_are_listed_for_xy(cpu_daemon, header, row):
    detail = send(cpu_daemon, f"{header}\n{row}\n{row}\n").problem(400, "bad_points")["detail"]
    assert "xy=" in detail and all(f'"{name}"' in detail for name in header.split(","))


@pytest.mark.parametrize(
    "xy, code", [("1", "bad_parameter"), ("1,2,1", "bad_parameter"), ("x,z", "bad_points")]
)
def test_a_wrong_xy_is_refused(cpu_daemon, xy, code):
    assert send(cpu_daemon, CLEAN, xy=xy).problem(400, code)["parameter"] == "xy"


@pytest.mark.parametrize(
    "name, header",
    [
        ("flux", "Flux (Jy)"),
        ("FLUX", "flux [e-/s]"),
        ("peak_value", "Peak value"),
        ("b_v", "B-V"),
        ("fwhm", "fwhm_px"),
        ("3", "flux"),
    ],
)
def test_a_formula_reads_a_column_by_name_or_number(daemon, name, header):
    text = f"x,y,{header},flux_err\n" + lines("{x},{y},{flux},0.5")
    pixels = array_of(send(daemon, text, f=f"point.{name}"))
    assert pixels.tolist() == np.take(FLUXES, distances(POINTS).argmin(0)).tolist()


def test_a_formula_reads_sixteen_columns_in_any_order(daemon):
    values = np.random.default_rng(3).integers(1, 99, (len(POINTS), 16))
    header = "x y " + " ".join(f"c{k}" for k in range(16))
    text = saved_by_numpy(np.c_[POINTS, values], header=header)
    formula = "+".join(f"{k + 1}*point.c{k}" for k in reversed(range(16)))
    expected = (values @ np.arange(1, 17))[distances(POINTS).argmin(0)]
    assert array_of(send(daemon, text, f=formula)).tolist() == expected.tolist()


@pytest.mark.parametrize("name", ["flux", "4", "0"])
def test_an_unknown_column_is_a_bad_formula_that_lists_the_known(cpu_daemon, name):
    reply = send(cpu_daemon, "x,y,flux_err\n1,2,3\n", f=f"2*point.{name}")
    problem = reply.problem(400, "bad_formula")
    assert (problem["parameter"], problem["column"]) == ("f", 3)
    assert f"point.{name}" in problem["detail"] and '3 "flux_err"' in problem["detail"]


def test_a_column_must_be_whole_only_if_it_is_read(cpu_daemon):
    text = "x,y,flux\n1,2,3\n4,5,\n"
    assert_read_as(cpu_daemon, text, [(1, 2), (4, 5)])
    assert send(cpu_daemon, text, f="point.flux").problem(400, "bad_points")["line"] == 3


@pytest.mark.parametrize("form", DAMAGED)
def test_no_row_is_skipped(cpu_daemon, form):
    text, line, cause = DAMAGED[form]
    problem = send(cpu_daemon, text).problem(400, "bad_points")
    assert (problem["parameter"], problem["line"]) == ("points", line)
    assert cause in problem["detail"]


@pytest.mark.parametrize(
    "text",
    ["1,2,3", "1,2;3", "1 2", "1;2", "1,2;;3,4", "a,b", "1,2;x,4", "stars.csv", "1,2\0", "1,2,3,4"]
    + ["Not Found\n", "# nothing\n", "[1, 2]", "[[]]", "[{}]", "{}", '{"x": 1, "y": 2}']
    + ['{"x": [1 2], "y": [3, 4]}', '{"x": [1], "y": [3]', '{"x": [1], "y": [3]} 4'],
)
def test_what_is_no_list_of_points_is_refused(cpu_daemon, text):
    assert send(cpu_daemon, text).problem(400, "bad_points")["parameter"] == "points"


@pytest.mark.parametrize(
    "text",
    ["x,y,flux\n", "Stars, night 2\nX;Y;Flux (Jy)\r\n\r\n", "# x y flux\n", "[]", "[ ]\n"]
    + [
        '{"x": [], "y": [], "flux": []}',
        "id,xcentroid,ycentroid,flux\n",
        SEXTRACTOR.replace("FLUX_APER", "FLUX"),
    ],
)
def test_a_header_with_no_rows_is_no_points(daemon, text):
    assert np.isposinf(array_of(send(daemon, text, f="r"))).all()
    assert np.isnan(array_of(send(daemon, text, f="point.flux"))).all()


@pytest.mark.parametrize(
    "parameters, text, points",
    [
        (dict(view="0,0,8,7"), "0.5,0.5;3,4", [(0, 0), (2.5, 3.5)]),
        (dict(view="-180,90,180,-90"), "0,0;90,90", [(3.5, 3), (5.5, -0.5)]),
        (dict(view="0,0,12,10", margin=1), "0,0;12,10", [(0.5, 0.5), (6.5, 5.5)]),
        (dict(view="fit"), "10,20;14,21", [(-0.5, 2), (7.5, 4)]),
        (dict(view="fit", margin=2), "100,100", [(3.5, 3)]),
    ],
)
def test_a_view_places_the_points(daemon, parameters, text, points):
    assert_read_as(daemon, text, points, **parameters)


def test_a_margin_needs_a_view(cpu_daemon):
    assert "view" in send(cpu_daemon, CLEAN, margin=1).problem(400, "bad_parameter")["detail"]


def test_a_point_may_lie_2_to_the_30_pixels_away_and_no_more(cpu_daemon):
    assert_read_as(cpu_daemon, f"{-2**30},0", [(-(2**30), 0)])
    assert "2^30" in send(cpu_daemon, f"0,{-2**30 - 2}").problem(413, "too_large")["detail"]


def test_there_may_be_a_million_points_and_no_more(cpu_daemon):
    rows = "x,y\n" + "9,9\n" * 999_999 + "0,0\n"
    assert array_of(send(cpu_daemon, rows, f="index", width=1, height=1)).item() == 999_999
    assert "1000000" in send(cpu_daemon, rows + "1,1").problem(413, "too_large")["detail"]


def test_an_index_with_no_name_is_no_position(cpu_daemon):
    assert "xy=" in send(cpu_daemon, ",v\n0,5\n1,7\n").problem(400, "bad_points")["detail"]


def test_sextractors_columns_are_named_and_a_view_takes_its_numbers_as_they_are(cpu_daemon):
    text = SEXTRACTOR + "#   7 MAG_AUTO   Magnitude\n   1  3.0  2.0  9.1 9.5 9.9  -7.25\n"
    assert array_of(send(cpu_daemon, text, f="point.mag_auto*point.flux_aper"))[0, 0] == -7.25 * 9.1
    assert_read_as(cpu_daemon, text, [(2, 1)], xy="2,3")
    assert_read_as(cpu_daemon, text, [(3, 2)], view="-0.5,-0.5,w-0.5,h-0.5")


def test_an_object_of_columns_has_no_cells_to_edit(cpu_daemon):
    fields = dict(width=4, points=b'{"x": [1], "y": [2]}', cells="true")
    assert cpu_daemon.inspect(multipart=fields).json()["cells"] is None


@pytest.mark.parametrize(
    "text, name",
    [
        ('{"type": "MultiPoint", "coordinates": [[2, 8], [10, 3]]}', "shape"),
        ('{\n"features": [],\n"type": "FeatureCollection"\n}', "GeoJSON"),
        ('[{"type": "Feature", "id": 1, "geometry": {"coordinates": [2, 8]}}]', "GeoJSON"),
        ("SIMPLE  =                    T".ljust(2880) + "\0\n", "FITS"),
        ('<?xml version="1.0"?>\n<VOTABLE>\n<TR><TD>1</TD><TD>2</TD></TR>\n</VOTABLE>', "VOTable"),
    ],
    ids=["geometry", "collection", "features", "FITS", "VOTable"],
)
def test_other_formats_are_refused_by_name(cpu_daemon, text, name):
    assert name in send(cpu_daemon, text).problem(400, "bad_points")["detail"]
