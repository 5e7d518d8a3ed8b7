"""Small shapes that would take much time or memory, and each limit on both sides."""

import json

import numpy as np
import pytest
from harness import Daemon
from outlines import assert_rings, field, rectangle, shape_problem, svg

BOX, RECT = rectangle(2, 3, 9, 8), '<path id="p0" d="M2 3H9V8H2Z"/>'
TOO_LARGE = {"status": 413, "code": "too_large"}


@pytest.fixture(scope="module")
def small_daemon(program):
    """Its refusals show that a limit acts before much memory is used."""
    with Daemon(program, "--backend", "cpu", "--memory", "64M") as daemon:
        yield daemon


def uses(levels, copies, first=RECT, attributes=""):
    """The last level draws copies ** levels of the first."""
    use = '<use href="#p{}"/>'.format
    groups = "".join(f'<g id="p{n + 1}">{copies * use(n)}</g>' for n in range(levels))
    return svg(f"<defs>{first}{groups}</defs><g {attributes}>{use(levels)}</g>")


def collections(levels):
    shape = {"type": "Polygon", "coordinates": [BOX]}
    for _ in range(levels - 1):
        shape = {"type": "GeometryCollection", "geometries": [shape]}
    return json.dumps(shape)


def declarations(count):
    declared = " ".join(f'a{n} CDATA "1"' for n in range(count))
    return f"<!DOCTYPE svg [<!ATTLIST path {declared}>]>" + svg(RECT)


@pytest.mark.parametrize(
    "make, most, word",
    [
        (lambda n: svg((n - 2) * "<g>" + RECT + (n - 2) * "</g>"), 64, "nested"),
        (lambda n: uses(n - 1, 1), 64, "nested"),
        (collections, 64, "nested"),
        (declarations, 64, "DOCTYPE"),
        (lambda n: svg(f'<g xmlns:a="{n * "a"}">{RECT}</g>'), 256, "namespace"),
    ],
    ids=["elements", "use", "json", "declarations", "namespace"],
)
def test_a_file_at_a_limit_is_read_and_one_past_it_is_refused(small_daemon, make, most, word):
    assert_rings(field(small_daemon, make(most), view="0,0,12,12"), [BOX])
    shape_problem(small_daemon, make(most + 1), word, str(most), **TOO_LARGE)


TENFOLD = "".join(f'<!ENTITY e{n + 1} "{10 * f"&e{n};"}">' for n in range(12))
LONG = 10000 * "M0 0h1v1z"


@pytest.mark.parametrize(
    "doctype, content",
    [
        (f'<!ENTITY e0 "<g/>">{TENFOLD}', "&e12;"),
        (f'<!ENTITY e0 "M0 0">{TENFOLD}', '<path d="&e12;"/>'),
        (f'<!ENTITY e "{LONG}">', 1000 * '<path d="&e;"/>'),
        (f'<!ATTLIST path d CDATA "{LONG}">', 1000 * "<path/>"),
    ],
    ids=["elements", "attribute", "repeated", "default"],
)
def test_a_doctype_cannot_swell_a_file(small_daemon, doctype, content):
    shape_problem(small_daemon, f"<!DOCTYPE svg [{doctype}]>{svg(content)}", "swell")


SCRIBBLE = "M" + " ".join(map(str, np.random.default_rng(1).integers(0, 1200, 20000) / 100))


@pytest.mark.parametrize(
    "shape, word",
    [
        (
            svg('<path d="M0 0h1" stroke="red" stroke-linecap="round" stroke-width="1e15"/>'),
            "segments",
        ),
        (uses(12, 10, '<path id="p0"/>', f'color="#{9999 * "0"}"'), "multiply"),
        (svg(f'<style>{9999 * "*{fill:red}"}</style>{9999 * "<g/>"}'), "multiply"),
    ],
    ids=["round cap", "inherited value", "rules"],
)
def test_what_multiplies_is_refused(small_daemon, shape, word):
    shape_problem(small_daemon, shape, word, **TOO_LARGE)


def test_segments_that_use_multiplies_are_refused_within_a_cap_on_memory(start_daemon):
    """The circles have 13 million."""
    daemon = start_daemon("--backend", "cpu", "--memory", "320M")
    shape = uses(4, 10, '<circle id="p0" r="900"/>')
    shape_problem(daemon, shape, "8000000 segments", fill="none", **TOO_LARGE)


def test_reading_counts_against_the_memory_budget(small_daemon):
    shape_problem(small_daemon, "M0 0" + 200 * "c1e6 0 0 1e6 1 1", "--memory", **TOO_LARGE)
    assert_rings(field(small_daemon, svg(RECT)), [BOX])


@pytest.mark.parametrize(
    "shape",
    [uses(12, 10, '<path id="p0"/>'), SCRIBBLE],
    ids=["use", "crossings"],
)
def test_reading_stops_at_the_deadline(start_seam, faults, shape):
    """No clock runs: the reader's hundredth look at the deadline finds it past, and no later one
    does. So a reader that looks too seldom, or that goes on, reaches a limit and answers 413."""
    daemon = start_seam("--backend", "cpu")
    faults.arm("deadline", spare=99)
    daemon.render(json={"width": 12, "shape": shape}).problem(504, "timeout")
    assert faults.has_struck("deadline")
