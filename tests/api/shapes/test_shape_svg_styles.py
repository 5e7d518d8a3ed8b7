"""The CSS of SVG files: selectors, their order, media and variables."""

import pytest
from outlines import assert_rings, field, rectangle, shape_problem, svg

BOX = rectangle(2, 3, 9, 8)
# Each sheet must hide the page and show the box.
TREE = (
    '<g id="top" class="a"><rect id="page" class="b wide" width="12" height="12"/>'
    '<a class="c"><g><path id="box" class="b" d="M2 3H9V8H2Z"/></g></a></g>'
)


@pytest.mark.parametrize(
    "sheet",
    [
        "#page{fill:none}",
        "rect#page.b{fill:none}",
        ".b.wide{fill:none} .b.narrow{fill:none}",
        ".a>.b{fill:none}",
        "svg > g > * {fill:none} a.c{fill:red}",
        ".b{fill:none} .a .c .b{fill:red}",
        ".b{fill:none} #top>a *>path{fill:red} #top>g path{fill:none}",
        "*{fill:none} svg>g path{fill:red}",
        "#box{fill:red} .a .c g path.b, .b{fill:none}",
        ".a path{fill:red} .b{fill:none}",
        "#box{fill:none} #page{fill:red} path{fill:red!important} rect{fill:none!important}",
        ":root{fill:none} path{fill:red} g:root rect{fill:red}",
        "rect{fill:none} path:hover, circle, other path, #missing{fill:none}",
        "rect,/* a > b */\n\tcircle{fill:none}",
        "@media screen{rect{fill:none}} @media print{path{fill:none}}",
        "@media not print{rect{fill:none}} @media print and (min-width:9px){path{fill:none}}",
        "@media print, (prefers-color-scheme: light){rect{fill:none}}",
        "rect{fill:none} @media screen and (prefers-color-scheme:dark){path{fill:none}}",
        ":root{--paper:none;--ink:red} rect{fill:var(--paper)} path{fill:var( --ink , none )}",
        "rect{fill:var(--paper,none)} path{fill:var(--ink,rgb(0,0,0))}",
        "rect{fill:VAR(--a, var(--b, none))}",
        "svg{--ink:none} a{--ink:red} .b{fill:var(--ink)}",
        "svg{--a:none;--b:var(--a)} g{--a:red} rect{fill:var(--b)}",
        "svg{--Ink:red;--ink:none} rect{fill:var(--ink)} path{fill:var(--Ink)}",
        "svg{--alpha:0} rect{fill:rgba(0,0,0,var(--alpha))}",
        "rect{display:var(--shown,none);stroke-linecap:var(--never-read)}",
    ],
)
def test_a_style_sheet_picks_its_elements(cpu_daemon, sheet):
    file = svg(f"<style>{sheet}</style>{TREE}")
    assert_rings(field(cpu_daemon, file, background="none"), [BOX])


@pytest.mark.parametrize(
    "attribute", ['media="print"', 'media="(prefers-color-scheme:dark)"', 'type="text/other"']
)
def test_a_sheet_for_another_medium_is_passed_over(cpu_daemon, attribute):
    sheets = (
        f'<style media="all">rect{{fill:none}}</style><style {attribute}>*{{opacity:0}}</style>'
    )
    assert_rings(field(cpu_daemon, svg(sheets + TREE)), [BOX])


def test_a_selector_sees_no_ancestor_of_a_clone(cpu_daemon):
    content = (
        "<style>.out path{fill:none} #p rect{fill:none}</style>"
        '<defs class="out"><g id="p"><rect width="12" height="12"/>'
        '<path d="M2 3H9V8H2Z"/></g></defs>'
        '<g class="out"><use href="#p"/></g>'
    )
    assert_rings(field(cpu_daemon, svg(content)), [BOX])


def test_a_variable_reaches_clones_and_gradients(cpu_daemon):
    content = (
        '<defs><path id="p" d="M2 3H9V8H2Z" fill="var(--ink, none)"/><linearGradient id="g">'
        '<stop stop-color="var(--paper, red)"/></linearGradient></defs>'
        '<use href="#p" style="--ink:red"/><use href="#p" x="3"/><circle r="5" fill="url(#g)"/>'
    )
    file = svg(content, 'viewBox="0 0 12 12" style="--paper:transparent"')
    assert_rings(field(cpu_daemon, file), [BOX])


DOUBLINGS = "".join(f"--v{n + 1}:var(--v{n})var(--v{n});" for n in range(40))


@pytest.mark.parametrize(
    "sheet",
    [
        "rect{fill:var(--ink)}",
        "rect{stroke:var(--ink)}",
        "rect{display:var(--shown)}",
        "rect{--a:var(--b);--b:var(--a);fill:var(--a)}",
        f"rect{{--v0:a;{DOUBLINGS}fill:var(--v14)}}",
    ],
    ids=range(5),
)
def test_a_variable_with_no_value_is_refused(cpu_daemon, sheet):
    shape_problem(cpu_daemon, svg(f"<style>{sheet}</style>{TREE}"), "var(--", "fallback")


def test_a_selector_that_backtracks_without_end_is_refused(cpu_daemon):
    file = svg(f'<style>a {30 * "g "}{{fill:none}}</style>{60 * "<g>"}{60 * "</g>"}')
    shape_problem(cpu_daemon, file, "multiply", status=413, code="too_large")
