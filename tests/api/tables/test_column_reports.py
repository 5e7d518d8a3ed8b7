"""Inspect and refusals tell which columns a file has, so that a client needs no reader."""

import pytest

STARS = "Stars\n\nname;ra (deg);dec;flux\nA;10,5;-3;7\nB;12;-8,25;\nC;40;2;1e3\n".encode()
COLUMNS = [
    dict(number=2, name="ra (deg)", min=10.5, max=40, count=3, rises=True),
    dict(number=3, name="dec", min=-8.25, max=2, count=3, rises=False),
    dict(number=4, name="flux", min=7, max=1000, count=2, rises=True),
]


def inspect(daemon, **fields):
    return daemon.inspect(multipart=dict(width=4, **fields))


@pytest.mark.parametrize(
    "fields", [dict(table=STARS, columns="2,3"), dict(points=STARS, xy="ra,dec")]
)
def test_inspect_lists_the_columns_of_numbers(cpu_daemon, fields):
    assert inspect(cpu_daemon, **fields).json()["columns"] == COLUMNS


@pytest.mark.parametrize(
    "fields, code",
    [
        (dict(table=STARS), "bad_table"),
        (dict(table=STARS, columns="ra,mass"), "bad_table"),
        (dict(points=STARS), "bad_points"),
        (dict(points=STARS, xy="2,4"), "bad_points"),
        (dict(points=STARS, xy="2,3", f="point.mass"), "bad_formula"),
        (dict(points=b"1,2", table=STARS), "bad_table"),
    ],
)
def test_a_refusal_lists_those_of_the_file_at_fault(cpu_daemon, fields, code):
    assert inspect(cpu_daemon, **fields).problem(400, code)["columns"] == COLUMNS
    reply = cpu_daemon.render(multipart=dict(width=4, **fields))
    assert reply.problem(400, code)["columns"] == COLUMNS


def test_there_are_none_without_rows_of_numbers(cpu_daemon):
    assert inspect(cpu_daemon, f="r").json()["columns"] is None
    assert "columns" not in inspect(cpu_daemon, table=b"r,v\n").problem(400, "bad_table")


@pytest.mark.parametrize(
    "table, name, low, high",
    [
        (b"0,1\n1,5\n", None, 1, 5),
        (b"n,r,v\nA,0,1\nB,1,5\nTotal,1,6\n", "v", 1, 5),
        (b"r,v\nmm,V\n" + b"".join(b"%d,%d\n" % (i, -i) for i in range(5000)), "v", -4999, 0),
        (b"r\tv\n0\t1,200\n1\t1,234.5\n", "v", 1200, 1234.5),
        (b"r\tv\n0\t1,200\n1\t950\n", "v", None, None),
        ("r;Höhe\n0;1\n1;5\n".encode("cp1252"), "H?he", 1, 5),
        ("r;Höhe\n0;1\n1;5\n".encode("utf-16"), "Höhe", 1, 5),
        (b'[{"r": 0, "H\\u00f6he": 1}, {"r": 1, "H\\u00f6he": 5}]', "Höhe", 1, 5),
    ],
    ids=["bare", "total", "long", "thousands", "ambiguous", "code page", "UTF-16", "records"],
)
def test_the_name_and_range_are_those_that_the_reader_sees(cpu_daemon, table, name, low, high):
    last = inspect(cpu_daemon, table=table).json()["columns"][-1]
    assert (last["name"], last["min"], last["max"]) == (name, low, high)


def test_a_long_row_above_very_many_short_ones_is_refused(cpu_daemon):
    table = b"1;" * 5000 + b"\n" + b"1;2\n" * 20_000
    assert "shorter" in inspect(cpu_daemon, table=table).problem(413, "too_large")["detail"]
