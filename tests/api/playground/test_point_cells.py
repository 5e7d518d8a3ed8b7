"""Inspect tells where each point stands in its file, which is how the playground edits one."""

import pytest


@pytest.mark.parametrize(
    "text, form, mark, rows",
    [
        ("1,2.5; 30,4", "pairs", ".", ["1,2.5", "30,4"]),
        ('y;é;x\r\n"2.5";a b;1\r\n# c\r\n\r\n4;;30', "lines", ".", ['"2.5";a b;1', "4;;30"]),
        ("x\ty\n1\t2,5\n30\t4\n", "lines", ",", ["1\t2,5", "30\t4"]),
        ('# [\n[["y", "x"], [2.5, "1"], (4, 30) ]', "json", ".", ['[2.5, "1"]', "(4, 30)"]),
        (
            '[{"y":2.5,"x":1},{"x":30,"n":"]","y":4}]',
            "json",
            ".",
            ['{"y":2.5,"x":1}', '{"x":30,"n":"]","y":4}'],
        ),
    ],
)
def test_the_offsets_are_those_of_each_row_and_coordinate(cpu_daemon, text, form, mark, rows):
    data = text.encode()
    cells = cpu_daemon.inspect("width=1&cells=true", multipart={"points": data}).json()["cells"]
    assert (cells["form"], cells["decimal_mark"]) == (form, mark)
    assert [row[:2] for row in cells["rows"]] == [[1, 2.5], [30, 4]]
    cut = [[data[row[i] : row[i + 1]].decode().strip() for i in (2, 4, 6)] for row in cells["rows"]]
    assert cut == [[rows[0], "1", f"2{mark}5"], [rows[1], "30", "4"]]


def test_cells_are_listed_only_on_request_and_for_up_to_10000_points(cpu_daemon):
    def inspect(points, query="width=1&cells=true"):
        return cpu_daemon.inspect(query, multipart={"points": points})

    assert inspect("y,x\n1,2\n", "width=1").json()["source"]["xy"] == [2, 1]
    assert inspect("1,2", "width=1").json()["cells"] is None
    assert inspect('["1,2", "3,4"]').json()["cells"] is None
    assert inspect("[]").json()["cells"]["rows"] == inspect("x,y\n").json()["cells"]["rows"] == []
    assert len(inspect("1,2\n" * 10000).json()["cells"]["rows"]) == 10000
    inspect("1,2\n" * 10001).problem(413, "too_large")
    cpu_daemon.render("width=1&points=1,2&cells=true").problem(400, "bad_parameter")
    cpu_daemon.inspect("width=1&f=r&cells=true").problem(400, "bad_parameter")
