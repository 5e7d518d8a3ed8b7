"""Tables as people save them give the clean table's profile, or name the line and the cause."""

import json
from decimal import Decimal

import numpy as np
import pytest

from oracle import Oracle, check, draw
from table_forms import CHOSEN, CLEAN, DAMAGED, LARGE_NUMBERS, POINTS, ROWS, SAME_POINTS
from table_forms import SAME_VALUES, SPACED, SWAPPED, TABBED, VALUES, WIDE

PROFILE = dict(width=41, height=1, center="4,0", pitch=0.125, f="table(x)", format="npy", depth=64)


def as_upload(table):
    return table if isinstance(table, bytes) else table.encode()


def assert_read_as(daemon, table, points, **extra):
    pixels = draw(daemon, table=as_upload(table), **PROFILE, **extra)
    assert np.array_equal(pixels, Oracle(table=points, **PROFILE).values[0])


def refusal(daemon, table, status=400, code="bad_table", **extra):
    request = dict(PROFILE, table=as_upload(table), **extra)
    return daemon.render(multipart=request).problem(status, code)


@pytest.mark.parametrize("form", SAME_POINTS)
def test_each_form_gives_the_clean_tables_profile(daemon, form):
    assert_read_as(daemon, SAME_POINTS[form], POINTS)


@pytest.mark.parametrize("form", SAME_VALUES)
def test_one_column_is_values_at_radius_0_1_2(daemon, form):
    assert_read_as(daemon, SAME_VALUES[form], VALUES)


@pytest.mark.parametrize("form", CHOSEN)
def test_columns_are_chosen_by_number_or_name(daemon, form):
    columns, table = CHOSEN[form]
    assert_read_as(daemon, table, POINTS, columns=columns)


def test_one_chosen_column_leaves_out_details_totals_and_a_short_end(daemon):
    assert_read_as(daemon, f"Exposure,10\n{CLEAN}5,\nAll,2.35\n", VALUES, columns="value")


@pytest.mark.parametrize("form", LARGE_NUMBERS)
def test_thousands_marks_are_read_where_they_leave_no_doubt(daemon, form):
    assert_read_as(daemon, LARGE_NUMBERS[form], list(enumerate([1234567, 1234.5, 1200, 950])))


@pytest.mark.parametrize(
    "table", ["0,100\n1,80\n3,5\n", "Counts\n0,100\n1,80\n3,5", "3,5\n0,100\n1,80"]
)
def test_whole_numbers_around_a_comma_are_two_columns(daemon, table):
    assert_read_as(daemon, table, [(0, 100), (1, 80), (3, 5)])


@pytest.mark.parametrize("form", DAMAGED)
def test_damage_is_refused_with_its_line_and_cause(daemon, form):
    table, line, cause = DAMAGED[form]
    problem = refusal(daemon, table)
    assert (problem["parameter"], problem["line"]) == ("table", line)
    assert f"line {line}" in problem["detail"] and cause in problem["detail"]


@pytest.mark.parametrize(
    "columns, table, line, cause",
    [
        ("1,2", "0 1 9\n1 8\n2 0.5 7\n", 2, "which is missing"),
        ("2", "r,v\n0,\n1,0.5\n", 2, "gap"),
        ("2", "r,v\n0,1\n1,#N/A\n", 3, "#N/A"),
        ("1,2", "0,,5\n,1,6\n", 1, "no row"),
    ],
)
def test_damage_in_chosen_columns_is_refused(daemon, columns, table, line, cause):
    problem = refusal(daemon, table, columns=columns)
    assert problem["line"] == line and cause in problem["detail"]


@pytest.mark.parametrize("table", ["r,v\n", "falloff.csv", "@falloff.csv", "# 0,1\n", ",\n"])
def test_a_table_with_no_numbers_is_refused(daemon, table):
    assert "no rows of numbers" in refusal(daemon, table)["detail"]


@pytest.mark.parametrize("columns", [None, "0,1", "1,4", "r,gian", "r,gain", "note"])
def test_a_choice_that_is_missing_or_wrong_lists_the_columns(daemon, columns):
    table = "r,gain (x),gain (y),note\nmm,V,V,\n" + WIDE.replace("\n", ",ok\n")
    problem = refusal(daemon, table, **({"columns": columns} if columns else {}))
    assert (
        '1 "r", 2 "gain (x)", 3 "gain (y)"' in problem["detail"] and "columns" in problem["detail"]
    )


@pytest.mark.parametrize("rows", ["0\t1\t0.1\n1\t0.5\t0.1\n", "5\t0\t1\n7\t4\t0.1\n"])
def test_a_header_one_short_names_nothing_unless_the_rows_are_numbered(daemon, rows):
    assert "by number" in refusal(daemon, "r\tv\n" + rows, columns="r,v")["detail"]


@pytest.mark.parametrize(
    "table",
    [
        "Pixel,R\n" + ROWS,
        "Pixel,R\n0,1\n1,1.2\n2,1.5\n",
        "Lag,r\n" + ROWS,
        "R,Radius\n" + ROWS,
        "# Channel R\n" + SPACED,
        "Sorted by,radius\nA,B\n" + ROWS,
        "Gain,Image height\n" + SWAPPED,
        SWAPPED,
    ],
)
def test_a_doubtful_order_asks_for_columns(daemon, table):
    detail = refusal(daemon, table)["detail"]
    assert "columns=1,2" in detail and "columns=2,1" in detail


@pytest.mark.parametrize(
    "table", ["0 1 2 4\n1 0.8 0.5 0.1\n", "1,0.8,0.5", "r,0,4\nv,1,0.1\n", "Radius;0;2;4\nI;1;1;0"]
)
def test_a_profile_that_runs_across_is_refused_as_such(daemon, table):
    assert "transpose" in refusal(daemon, table)["detail"]


def test_radii_that_r_never_reaches_are_refused(daemon):
    request = dict(width=5, height=1, center="0,0", format="npy", depth=64)
    table = b"0,1\n-2,0.6\n-4,0.2\n"
    problem = daemon.render(multipart=dict(request, table=table)).problem(400, "bad_table")
    assert "above 0" in problem["detail"] and "table(-r)" in problem["detail"]
    falling = [[1, 0.8, 0.6, 0.4, 0.2]]
    assert np.allclose(draw(daemon, table=table, f="table(-r)", **request), falling)
    assert np.allclose(draw(daemon, table=table + b"4,0.2", **request), falling)


@pytest.mark.parametrize("separator", " \t;")
def test_advice_on_decimal_commas_needs_a_comma(daemon, separator):
    table = "0,100\n1,81\n1,79\n2,50\n"
    assert "comma" in refusal(daemon, table)["detail"]
    assert "comma" not in refusal(daemon, table.replace(",", separator))["detail"]


@pytest.mark.parametrize(
    "rows",
    [
        [{"r": r, "v": v} for r, v in POINTS],
        [{"gain": v, "tags": ["a", {"b": "]"}], "radius": r} for r, v in POINTS],
        [{"r": 0, "v": 1}, {"r": 1, "v": None}, {"r": 1}, {"v": "0,8", "r": "1,5"}]
        + [{"r": 2, "v": 0.45, "note": 'µ"'}, {"r": 4, "v": 0.1}],
        [["Lens 3"], [], ["r", "v"], *POINTS, ["Total", 2.35]],
        ["Lens 3", "r\tv", *TABBED.splitlines(), "# end", ""],
    ],
    ids=["records", "nested", "uneven", "title and total", "lines"],
)
def test_json_rows_and_records_give_the_clean_tables_profile(daemon, rows):
    assert_read_as(daemon, json.dumps(rows), POINTS)


@pytest.mark.parametrize(
    "rows, line, cause",
    [
        ('[[0, 1], [10, 0.5], ["x20", 0.1]]', 3, "x20"),
        ('[[0, 1], [10, 0.5], ["a", "b"]]', 3, '"a"'),
        ("[[0, 1], [10, 0.5], [true, 0.1]]", 3, "true"),
        ("[[0, 1], [10, NaN]]", 2, "NaN"),
        ('[1, 0.5, "end"]', 3, "end"),
        ('[{"r": "x", "v": 1}, {"r": 1, "v": 0}]', 1, '"x"'),
        ("[[0, 1], [10, 0.5],]", 3, "not JSON"),
        ("[[0, 1], [10, 0.5]", 2, "not JSON"),
    ],
)
def test_a_json_row_that_cannot_be_read_is_never_a_footer(daemon, rows, line, cause):
    problem = refusal(daemon, rows)
    assert problem["line"] == line and cause in problem["detail"]


def test_every_number_is_the_nearest_double(daemon):
    rng = np.random.default_rng(7)
    doubles = rng.random(3000) * 10.0 ** rng.integers(-25, 25, 3000)
    halfway = [(Decimal(v) + Decimal(np.nextafter(v, np.inf))) / 2 for v in doubles]
    numbers = [f"{v:.{digits}e}" for v in halfway for digits in (15, 17, 18, 25)]
    numbers += [
        str(2**53 + 1),
        str(2**63 + 1024),
        "9" * 19,
        "9" * 20,
        "5e-324",
        "0." + "3" * 300,
    ]
    numbers += [f"{v:.{decimals}f}" for v in rng.normal(0, 1e6, 300) for decimals in (0, 2, 8, 10)]
    request = dict(PROFILE, width=len(numbers), center="0,0", pitch=1)
    pixels = draw(daemon, table="\n".join(numbers).encode(), **request)
    assert pixels[0].tolist() == [float(number) for number in numbers]


@pytest.mark.parametrize(
    "table, status",
    [(b"," * 4_000_000, 413), (b"1," * 2_000_000, 413), (b",\n" * 2_000_000, 400)],
    ids=["commas", "numbers", "empty rows"],
)
def test_millions_of_cells_are_judged_inside_a_small_budget(start_daemon, table, status):
    daemon = start_daemon("--memory", "16M")
    problem = refusal(daemon, table, status, "too_large" if status == 413 else "bad_table")
    assert "--memory" not in problem["detail"]


@pytest.mark.parametrize("columns", ["1,2,3,1,2,3", "1,", ",2", ",", "1\n2"])
def test_columns_takes_one_to_five(daemon, columns):
    assert refusal(daemon, WIDE, code="bad_parameter", columns=columns)["parameter"] == "columns"


@pytest.mark.parametrize("interp", ["linear", "pchip"])
@pytest.mark.parametrize("count", [2, 3, 4, 50, 5000])
def test_interpolation_is_numpys_or_scipys_with_the_ends_held(daemon, interp, count):
    rng = np.random.default_rng(count)
    for radii in (
        np.arange(count) / count * 4,
        rng.random(count) ** 6 * 4,
        rng.normal(2, 1, count),
    ):
        table = list(zip(radii, np.round(rng.normal(size=count), 1)))
        request = dict(PROFILE, width=3001, center="500,0", pitch=0.002, table=table, interp=interp)
        pixels = check(daemon, 1e-13, **request)
        assert interp == "pchip" or np.array_equal(pixels, Oracle(**request).values[0])


@pytest.mark.parametrize("interp", ["linear", "pchip"])
def test_one_row_is_a_constant_and_nan_stays_nan(daemon, interp):
    request = dict(PROFILE, width=4, center="-1,0", pitch=1, interp=interp)
    request["f"] = "table(x==1 ? 0/0 : x==2 ? 1/0 : x==3 ? -1/0 : 2)"
    np.testing.assert_equal(draw(daemon, table=b"2,0.5", **request)[0], [np.nan, 0.5, 0.5, 0.5])
    np.testing.assert_equal(draw(daemon, table=POINTS, **request)[0], [np.nan, 0.1, 1, 0.45])


def test_values_that_would_be_clipped_are_refused_unless_something_scales_them(daemon):
    counts = [(0, 120), (3, -7.5)]
    reply = daemon.render("width=7", multipart={"table": b"0,120\n3,-7.5"})
    detail = reply.problem(400, "bad_table")["detail"]
    assert all(part in detail for part in ("-7.5", "120", "range=auto", "normalize=peak"))
    for way in ("range=auto", "range=0,1", "normalize=peak", "wrap=7", "f=table(r)", "format=npy"):
        check(daemon, width=7, table=counts, **dict([way.split("=")]))


def test_a_table_may_have_100000_rows_and_no_more(daemon):
    rows = "r,v\n" + "".join(f"{i},{i % 7}\n" for i in range(100_000))
    request = dict(PROFILE, pitch=2777.7)
    points = [(i, i % 7) for i in range(100_000)]
    Oracle(table=points, **request).judge(draw(daemon, table=rows.encode(), **request))
    for table in (rows + "100000,1\n", "1\n" * 2_000_000):
        assert "100000" in refusal(daemon, table, 413, "too_large")["detail"]


def test_thousands_of_columns_are_read_and_listed_in_short(daemon):
    names = ",".join(f"c{i}" for i in range(5000))
    table = names + "".join(f"\n{r}{',7' * 4998},{v}" for r, v in POINTS)
    assert_read_as(daemon, table, POINTS, columns="1,c4999")
    assert "more" in refusal(daemon, table)["detail"]


def test_a_record_may_bring_several_new_keys_in_any_row(cpu_daemon):
    rows = [{"r": r, "v": v} for r, v in POINTS]
    rows[2] = {"a": "x", "b": None, "c": "y", **rows[2]}
    assert_read_as(cpu_daemon, json.dumps(rows), POINTS)
