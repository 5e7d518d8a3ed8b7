"""The reference pages list all that the code has, and their worked examples are true."""

import json
import re
from pathlib import Path

from asking import array_of, values
from numpy.testing import assert_array_equal

ROOT = Path(__file__).resolve().parents[3]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def section(page, heading):
    return read(f"docs/{page}").split(f"\n## {heading}\n")[1].split("\n## ")[0]


def table_rows(text, header):
    """The rows of the tables that start with this header; each cell is a list of its code spans."""
    tables = re.findall(rf"^\| {header} \|.*\n\|[-|]+\n((?:\|.*\n)+)", text, re.MULTILINE)
    assert tables
    lines = "".join(tables).splitlines()
    return [[re.findall("`(.+?)`", cell) for cell in line[1:].split(" |")] for line in lines]


def column(text, header, index=0):
    return sorted(code for row in table_rows(text, header) for code in row[index])


def test_every_parameter_is_listed_with_its_alias_and_default(cpu_daemon):
    listed = {row[0][0]: row for row in table_rows(section("api.md", "Parameters"), "name")}
    rows = cpu_daemon.get("/playground/reference.json").json()["parameters"]
    parameters = [(row["name"], row["alias"], row["default"]) for row in rows]
    assert sorted(listed) == sorted(name for name, _, _ in parameters)
    for name, alias, default in parameters:
        assert listed[name][0][1:] == ([alias] if alias else [])
        assert not default or listed[name][1] == [default]


def test_every_format_is_listed_with_its_media_type(cpu_daemon):
    rows = table_rows(section("api.md", "Parameters"), "`format`")
    offered = re.search(
        r"format=([a-z|]+)\.", cpu_daemon.render("width=1&format=?").json()["detail"]
    )
    assert [row[0][0] for row in rows] == offered[1].split("|")
    for names, [media_type], *_ in rows:
        for name in names:
            reply = cpu_daemon.render(f"width=1&f=r&format={name}")
            assert reply.headers["Content-Type"] == media_type


def test_every_error_code_is_listed(cpu_daemon):
    problems = cpu_daemon.get("/playground/reference.json").json()["problems"]
    expected = sorted(code for _, code, _ in problems)
    assert column(section("api.md", "Errors"), "status", 1) == expected


def test_the_example_of_an_error_is_the_real_reply(cpu_daemon):
    shown = re.search("```json\n(.*?)```", section("api.md", "Errors"), re.DOTALL)[1]
    assert json.loads(shown) == cpu_daemon.render("width=1&f=2r").json()


def test_every_member_of_an_inspection_is_listed(cpu_daemon):
    members = sorted(cpu_daemon.inspect("width=1&f=r").json())
    assert column(section("api.md", "Inspect"), "member") == members


def usages(daemon, kind):
    return sorted(term["usage"] for term in daemon.get("/playground/reference.json").json()[kind])


def test_every_function_is_listed_with_its_arguments(cpu_daemon):
    listed = column(section("formulas.md", "Functions"), "function")
    assert listed == usages(cpu_daemon, "functions")


def test_every_built_in_name_is_listed(cpu_daemon):
    assert column(section("formulas.md", "Names"), "name") == usages(cpu_daemon, "names")


def test_the_opening_formulas_draw_something(cpu_daemon):
    for formula in column(read("docs/formulas.md"), "formula"):
        picture = values(cpu_daemon, formula, 256)
        assert picture.min() < 0.1 and picture.max() > 0.9, formula


def test_urls_are_read_as_shown(cpu_daemon):
    for [sent], [meant], *_ in table_rows(section("formulas.md", "Formulas in a URL"), "sent"):
        reply = cpu_daemon.render(f"width=40&format=npy&depth=64&f={sent}")
        assert_array_equal(array_of(reply), values(cpu_daemon, meant, 40), sent)
