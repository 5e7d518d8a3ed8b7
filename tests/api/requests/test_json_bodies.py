"""A JSON object of parameters means what the same form would."""

import pytest
from asking import parameter_problem, value

BASE = {"width": 6, "f": "1-u"}


@pytest.mark.parametrize(
    "members, query",
    [
        ({"width": " 6", "Height": 4.0, "f": "1 - u"}, "width=6&height=4&f=1-u"),
        ({"width": 3, "f": 0.25, "_": {"any": []}}, "width=3&f=0.25"),
        ({**BASE, "centre": [-1.5, "h/2 + 1"]}, "width=6&f=1-u&center=-1.5,4"),
        ({**BASE, "range": [1, -2.5e-7], "pitch": 2}, "width=6&f=1-u&range=1,-2.5e-7&pitch=2"),
        ({**BASE, "window": [1, 2, 3, 4]}, "width=6&f=1-u&window=1,2,3,4"),
        ({**BASE, "colors": ["#f80", "blue@0.7"]}, "width=6&f=1-u&colors=f80,blue@0.7"),
        ({**BASE, "height": None, "frames": None, "table": None}, "width=6&f=1-u"),
        (b'\xef\xbb\xbf\r\n{ "w\\u0069dth" : 6 ,\t"f":"1\\/(1+u)"\n}\n', "width=6&f=1/(1+u)"),
        ({**BASE, "_": '\\"],}\\'}, "width=6&f=1-u"),
        ({**BASE, "dither": True}, "width=6&f=1-u&dither=true"),
        ({**BASE, "dither": False, "format": "npy"}, "width=6&f=1-u&format=npy"),
    ],
)
def test_json_gives_the_file_of_the_query(cpu_daemon, members, query):
    assert cpu_daemon.render(json=members).ok() == cpu_daemon.render(query).ok()


@pytest.mark.parametrize(
    "number", [0.1, 1 / 3, 0.1 + 0.2, 5e-324, 1.7976931348623157e308, 10**30]
)
def test_a_json_number_keeps_every_bit(cpu_daemon, number):
    assert value(cpu_daemon, number) == float(number)
    assert value(cpu_daemon, "table(0)", table=[[0, number]]) == float(number)


@pytest.mark.parametrize(
    "members",
    [
        {"table": "0,1\n1,0.75\n2,0.125"},
        {"table": [[0, 1], [1, 0.75], [2, 0.125]]},
        {"table": [["0", "1"], ["1", "75%"], ["2", "0.125"]]},
        {"table": [["value", "radius"], [1, 0], [None, 0.5], [], [0.75, 1], [0.125, 2]]},
        {"table": ["0,1", "1,0.75", "2,0.125"]},
        {"table": [{"r": 0, "v": 1}, {"v": 0.75, "r": 1}, {"r": 2, "v": 0.125}]},
        {"table": [1, 0.75, 0.125]},
        {"table": [[1], [0.75], [0.125]]},
        {
            "table": [["r", 'a\t"b";\nc', "v"], [0, 5, 1], [1, None, 0.75], [2, 7, 0.125]],
            "columns": [1, "v"],
        },
    ],
)
def test_a_table_may_be_an_array_of_rows(cpu_daemon, members):
    expected = cpu_daemon.render("width=6&table=r,v%0A0,1%0A1,0.75%0A2,0.125").ok()
    assert cpu_daemon.render(json={"width": 6, **members}).ok() == expected


def test_the_line_of_a_tables_error_is_its_row(cpu_daemon):
    table = [["r", "two\nlines"], [0, 1], [1, "oops"], [2, 0]]
    assert (
        cpu_daemon.render("width=4", json={"table": table}).problem(400, "bad_table")["line"] == 3
    )


def test_an_array_inside_a_record_is_no_number(cpu_daemon):
    reply = cpu_daemon.render("width=4", json={"table": [{"r": 0, "value": [1]}]})
    assert "[1]" in reply.problem(400, "bad_table")["detail"]


def test_an_array_may_have_100000_rows(cpu_daemon):
    def rows(count):
        return {"width": 1, "table": [["r", "v"]] + [[i, 1] for i in range(count)]}

    cpu_daemon.render(json=rows(100_000)).ok()
    for count in 100_001, 200_000:
        detail = cpu_daemon.render(json=rows(count)).problem(413, "too_large")["detail"]
        assert "100000" in detail.replace(",", "")


def test_brackets_in_a_string_are_not_rows(cpu_daemon):
    cpu_daemon.render(json={**BASE, "_": '\\"' + "[" * 200_000}).ok()


@pytest.mark.parametrize(
    "name, member, cause",
    [
        ("width", [6], "one string or number"),
        ("f", {"r": 1}, "one string or number"),
        ("center", [[1, 2]], "array of numbers"),
        ("center", {"x": 1, "y": 2}, "array of numbers"),
        ("table", {"r": [0], "value": [1]}, "array of rows"),
        ("table", [[0, [1]]], "array of rows"),
        ("table", [None, 1, 0.5], "array of rows"),
        ("table", [[None], [1], [0.5]], "array of rows"),
        ("height", "", "empty"),
        ("dpi", None, "no parameter"),
        ("range", [], "empty"),
        ("height", True, "whole number"),
        ("height", 4.1, "height=4.1 "),
        ("widht", [6], "width"),
        ("WIDTH", 6, "repeated"),
    ],
)
def test_a_wrong_member_is_a_bad_parameter(cpu_daemon, name, member, cause):
    base = {"width": 6} if name == "table" else BASE
    parameter_problem(cpu_daemon.render(json={**base, name: member}), name.lower(), cause)


def test_a_key_cannot_be_repeated(cpu_daemon):
    reply = cpu_daemon.render(json=b'{"width": 4, "f": "r", "width": 5}')
    parameter_problem(reply, "width", "repeated")


@pytest.mark.parametrize(
    "body",
    [b"[]", b"7", b"{", b"width=4", b"{'width': 4}", b'{"width": 4,}', b"{} {}", b'{"f": NaN}']
    + [b'{"width": 1e999}', b'{"f": "\xff"}', b'{"f\\u0000": 1}', b'{"f":' + b"[" * 50_000]
    + [b'{"f": }', b'{"f" "r"}', b'{"f": "r" "width": 4}', b'{"f": "r}', b'{"range": [0, 1}}']
    + [b'{"width": 4 5}', b'{"table": [[0, 1]', b'{"f": "r"}\0', b'{"f": "a\nb"}', b"{,}"],
    ids=lambda body: ascii(body[:20]),
)
def test_what_is_no_json_object_is_a_bad_body(cpu_daemon, body):
    assert "object" in cpu_daemon.render(json=body).problem(400, "bad_body")["detail"]


def test_a_syntax_error_has_its_place_in_the_whole_body(cpu_daemon):
    body = '{"table": [[0, 1],\n[1, 0]],\n "columns": "é", "range": [0, x]}'.encode()
    assert "line 3, column 31" in cpu_daemon.render(json=body).problem(400, "bad_body")["detail"]


def test_a_null_leaves_the_parameter_to_the_query(cpu_daemon):
    reply = cpu_daemon.render("width=6", json={**BASE, "width": None})
    assert reply.ok() == cpu_daemon.render(json=BASE).ok()


def test_every_parameter_may_be_null(cpu_daemon):
    schemas = cpu_daemon.get("/openapi.json").json()["components"]["schemas"]
    nulls = dict.fromkeys(schemas["JsonRequest"]["properties"])
    assert {"mask", "table", "center"} <= nulls.keys()
    reply, plain = cpu_daemon.render(json=nulls | BASE), cpu_daemon.render(json=BASE)
    assert (reply.ok(), reply.headers["ETag"]) == (plain.ok(), plain.headers["ETag"])


def test_a_huge_list_is_refused_unread(cpu_daemon):
    reply = cpu_daemon.render(json={**BASE, "range": [{}] * 20_000})
    assert reply.problem(413, "too_large")["parameter"] == "range"


def test_a_string_that_the_budget_cannot_hold_is_refused(start_daemon):
    daemon = start_daemon("--memory", "16M")
    reply = daemon.render(json={"width": 4, "table": "0,1\n" * 700_000})
    assert "--memory" in reply.problem(413, "too_large")["detail"]


def test_a_json_string_is_never_decoded_again(cpu_daemon):
    for formula, column in ("2 r", 3), ("r%20", 2), ("r\0", 2):
        problem = cpu_daemon.render(json={"width": 4, "f": formula}).problem(400, "bad_formula")
        assert problem["column"] == column
