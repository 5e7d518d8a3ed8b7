"""What cuts the paint of an SVG file: clip paths, masks, viewports and dashes."""

import pytest
from outlines import CURVED, arc, assert_rings, field, rectangle, shape_problem, svg

BOX = rectangle(2, 3, 9, 8)
RECT = '<rect x="2" y="3" width="7" height="5" {}/>'.format
ALL = '<rect width="12" height="12" {}/>'.format
PATH = '<path d="{}" {}/>'.format
CLIP = '<clipPath id="c" {}>{}</clipPath>'.format
MASK = '<mask id="m" {}>{}</mask>'.format
CLIPPED, MASKED, WHITE = 'clip-path="url(#c)"', 'mask="url(#m)"', 'fill="#fff"'
TOP_LEFT, BOTTOM_RIGHT = PATH("M0 0H9V8H0Z", "{}").format, PATH("M2 3H12V12H2Z", "{}").format
AROUND = PATH("M-1-1H13V13H-1ZM2 3H9V8H2Z", 'fill-rule="evenodd" {}').format
UNIT = PATH("M.2 .3H.9V.8H.2Z", "{}").format


@pytest.mark.parametrize(
    "content",
    [
        CLIP("", RECT("")) + ALL(CLIPPED),
        f"<g {CLIPPED}>{TOP_LEFT('')}</g><defs>{CLIP('', BOTTOM_RIGHT(''))}</defs>",
        CLIP("", RECT('fill="none" stroke="red" stroke-width="9" opacity="0"')) + ALL(CLIPPED),
        CLIP("", PATH("M2 3H6V8H2Z", "") + PATH("M5 3V8H9V3Z", "")) + ALL(CLIPPED),
        CLIP(
            "", RECT("") + ALL('display="none"') + ALL('visibility="hidden"') + f"<g>{ALL('')}</g>"
        )
        + ALL(CLIPPED),
        CLIP('clip-rule="evenodd"', PATH("M2 3H9V8H2ZM0 0H1V1H0ZM0 0H1V1H0Z", "")) + ALL(CLIPPED),
        CLIP("", PATH("M2 3H9V8H2ZM4 4H6V6H4Z", 'fill-rule="evenodd"')) + ALL(CLIPPED),
        CLIP('transform="translate(1 3)"', '<use href="#p" x="1"/>')
        + f'<defs><rect id="p" width="7" height="5"/></defs>{ALL(CLIPPED)}',
        CLIP("", PATH("M1 3H4.5V8H1Z", "")) + ALL(CLIPPED + ' transform="scale(2 1)"'),
        CLIP("", PATH("M0 0H7V5H0Z", "")) + f'<defs><rect id="p" width="12" height="12"/></defs>'
        f'<use href="#p" x="2" y="3" {CLIPPED}/>',
        CLIP('clipPathUnits="objectBoundingBox"', UNIT(""))
        + f'<rect width="10" height="10" stroke="red" stroke-width="6" {CLIPPED}/>',
        CLIP('clipPathUnits="objectBoundingBox"', UNIT(""))
        + f'<g {CLIPPED}><rect width="5" height="5" fill="none" transform="scale(2)"/>'
        + PATH("M1 1H9.5V9H1Z", "")
        + "</g>",
        f'<clipPath id="d">{TOP_LEFT("")}</clipPath>'
        + CLIP('clip-path="url(#d)"', BOTTOM_RIGHT(""))
        + ALL(CLIPPED),
        f'<clipPath id="d">{TOP_LEFT("")}</clipPath>'
        + CLIP("", BOTTOM_RIGHT('clip-path="url(#d)"'))
        + ALL(CLIPPED),
        f'<clipPath id="d">{TOP_LEFT("")}</clipPath>{CLIP("", BOTTOM_RIGHT(""))}'
        f'<g clip-path="url(#d)">{ALL(CLIPPED)}</g>',
        CLIP("", PATH("M2 3H5.5V8H2Z", ""))
        + 2 * ALL(CLIPPED)
        + ALL(CLIPPED + ' transform="translate(3.5)"'),
        CLIP("", "") + ALL(CLIPPED) + RECT(""),
        RECT(CLIPPED),
        MASK("", RECT(WHITE)) + ALL(MASKED),
        MASK(WHITE, RECT("")) + f'<g fill="black" {MASKED}>{ALL("")}</g>',
        f'<g {WHITE}>{MASK("", RECT(""))}</g>' + ALL(MASKED),
        MASK("", ALL(WHITE) + AROUND("")) + ALL(MASKED),
        MASK("", ALL('fill="#7f7f7f"') + RECT('fill="#808080"')) + ALL(MASKED),
        MASK("", ALL('fill="magenta"') + RECT('fill="lime"')) + ALL(MASKED),
        MASK(WHITE, ALL('opacity=".45"') + RECT('opacity=".55"')) + ALL(MASKED),
        MASK("", RECT(WHITE) + ALL('opacity=".4"')) + ALL(MASKED),
        MASK("", ALL(WHITE) + AROUND('opacity=".6"')) + ALL(MASKED),
        MASK('style="mask-type:alpha"', RECT("")) + ALL(MASKED),
        MASK("", RECT("")) + ALL('style="mask:url(#m);mask-mode:alpha"'),
        MASK("", PATH("M2 5.5H9", 'stroke="#fff" stroke-width="5"')) + ALL(MASKED),
        MASK('maskUnits="userSpaceOnUse" x="2" y="3" width="7" height="5"', ALL(WHITE))
        + ALL(MASKED),
        MASK('x="20%" y=".3" width=".7" height="50%"', ALL(WHITE)) + PATH("M0 0H10V10H0Z", MASKED),
        MASK('maskContentUnits="objectBoundingBox"', UNIT(WHITE)) + PATH("M0 0H10V10H0Z", MASKED),
        MASK("", ALL(WHITE + " " + CLIPPED)) + CLIP("", RECT("")) + ALL(MASKED),
        MASK("", TOP_LEFT(WHITE)) + CLIP("", BOTTOM_RIGHT("")) + ALL(MASKED + " " + CLIPPED),
        MASK("", ALL(WHITE)) + PATH("M0 1H12", 'stroke="red" ' + MASKED) + RECT(""),
        f'<svg x="2" y="3" width="7" height="5">{ALL("")}</svg>',
        '<svg x="2" y="3" width="7" height="5"><rect width="100%" height="900%"/></svg>',
        '<svg x="2" y="3" width="1" height="1" overflow="visible"><path d="M0 0H7V5H0Z"/></svg>',
        '<svg x="1" y="3" width="9" height="5" viewBox="1 1 14 10"><path d="M1 1H15V11H1Z"/></svg>',
        '<svg y="3" width="75%" height="5" viewBox="0 0 14 10" preserveAspectRatio="xMaxYMin">'
        '<rect width="14" height="10"/></svg>',
        '<svg x="2" y="3" width="7" height="5" viewBox="0 0 1 1" preserveAspectRatio="none">'
        '<rect width="1" height="1"/></svg>',
        '<svg x="2" y="3" width="7" height="5" viewBox="0 0 1 1"'
        ' preserveAspectRatio="xMidYMax slice"><rect width="1" height="1"/></svg>',
        f'<svg width="0">{ALL("")}</svg>{RECT("")}',
        CLIP("", PATH("M2 6H16V16H2Z", ""))
        + f'<svg x="1" viewBox="0 0 24 24" {CLIPPED}><circle r="99"/></svg>',
        '<symbol id="s" overflow="visible"><path d="M-1 0h7v5H-1z"/></symbol>'
        '<use href="#s" x="3" y="3"/>',
        f'<symbol id="s">{ALL("")}</symbol><use href="#s" x="2" y="3" width="7" height="5"/>',
        '<symbol id="s" viewBox="0 0 14 10" width="1" height="5"><circle r="99"/></symbol>'
        '<use href="#s" x="2" y="3" width="7"/>',
        '<symbol id="s" viewBox="0 0 24 24"><path d="M4 6H18V16H4Z"/></symbol><use href="#s"/>',
        PATH("M2 5.5H12", 'stroke="red" stroke-width="5" stroke-dasharray="7"'),
        PATH(
            "M0 5.5H12",
            'stroke="red" stroke-width="5" stroke-dasharray="7,9" stroke-dashoffset="-2"',
        ),
        PATH(
            "M2 5.5H12", 'stroke="red" stroke-width="5" stroke-dasharray="70 99" pathLength="100"'
        ),
        PATH("M2 5.5H9", 'stroke="red" stroke-width="5" stroke-dasharray="1 0"'),
        PATH("M2 5.5H9", 'stroke="red" stroke-width="5" stroke-dasharray="0"'),
        '<g font-size="7" stroke-dasharray="1em 50%">'
        + PATH("M2 5.5H12", 'stroke="red" stroke-width="5" font-size="1"')
        + "</g>",
    ],
)
def test_every_way_to_cut_out_a_rectangle(daemon, content):
    assert_rings(field(daemon, svg(content), background="none"), [BOX])


def test_the_frames_clip_path_cuts(daemon):
    file = svg(CLIP("", ALL("")) + f'<g {CLIPPED}>{PATH("M8 3H15V8H8Z", "")}</g>')
    assert_rings(field(daemon, file, width=20, margin=4), [rectangle(12, 7, 16, 12)])


def test_the_root_is_clipped_only_where_its_units_are_certain(cpu_daemon):
    content = CLIP("", RECT("")) + ALL("")
    assert_rings(field(cpu_daemon, svg(content, f'viewBox="0 0 12 12" {CLIPPED}')), [BOX])
    scaled = svg(content, f'viewBox="0 0 12 12" width="48" height="48" {CLIPPED}')
    shape_problem(cpu_daemon, scaled, "clip-path", "<g>")


def test_a_mask_makes_an_inside_stroke(daemon):
    badge = PATH("M1 1H11V11H1Z", "{}").format
    file = svg(
        MASK(WHITE, badge("")) + badge(f'fill="none" stroke="red" stroke-width="4" {MASKED}')
    )
    assert_rings(field(daemon, file), [rectangle(1, 1, 11, 11), rectangle(3, 3, 9, 9)])


def test_a_clipped_eraser_erases_only_inside_its_clip(daemon):
    file = svg(CLIP("", RECT("")) + PATH("M1 1H11V11H1Z", "") + ALL(f"{WHITE} {CLIPPED}"))
    assert_rings(field(daemon, file), [rectangle(1, 1, 11, 11), BOX])


def test_the_fill_parameter_leaves_a_clip_rule_alone(cpu_daemon):
    file = svg(CLIP("", PATH("M2 3H9V8H2ZM4 4H6V6H4Z", "")) + ALL(CLIPPED))
    assert_rings(field(cpu_daemon, file, fill="evenodd"), [BOX])


@pytest.mark.parametrize(
    "content, rings, within",
    [
        (
            PATH("M1 6H11", 'stroke-dasharray="4 2"'),
            [rectangle(1, 5, 5, 7), rectangle(7, 5, 11, 7)],
            1e-6,
        ),
        (
            PATH("M0 6H12", 'stroke-dasharray="1 2 3"'),
            [rectangle(0, 5, 1, 7), rectangle(3, 5, 6, 7), rectangle(7, 5, 9, 7)],
            1e-6,
        ),
        (
            PATH("M2 6H11", 'stroke-dasharray="0 4" stroke-linecap="round"'),
            [arc((x, 6), (1, 1)) for x in (2, 6, 10)],
            CURVED,
        ),
        (
            RECT('stroke-dasharray="3 99" stroke-dashoffset="-5"'),
            [[(7, 2), (10, 2), (10, 4), (7, 4)]],
            1e-6,
        ),
        (
            '<circle cx="6" cy="6" r="4" pathLength="4" stroke-dasharray="1 3"/>',
            [[*arc((6, 6), (5, 5), 0, 90), *arc((6, 6), (3, 3), 90, 0)]],
            CURVED,
        ),
    ],
    ids=["line", "odd list", "dots", "corner", "a circle starts on the right"],
)
def test_dashes(daemon, content, rings, within):
    file = svg(content, 'viewBox="0 0 12 12" fill="none" stroke="red" stroke-width="2"')
    assert_rings(field(daemon, file), rings, within)


FADE = '<linearGradient id="g"><stop stop-color="#fff"/><stop offset="1"/></linearGradient>'


@pytest.mark.parametrize(
    "content, words",
    [
        (
            FADE + MASK("", ALL('fill="url(#g)"')) + ALL(MASKED),
            ["mask", "gradient", "rsvg-convert"],
        ),
        (MASK("", '<image width="9" height="9"/>') + ALL(MASKED), ["<image>"]),
        (MASK(WHITE, 2 * RECT('opacity=".4"')) + ALL(MASKED), ["translucent", "mask"]),
        (MASK("", ALL(f"{WHITE} {MASKED}")) + ALL(MASKED), ["mask", "itself"]),
        (CLIP(CLIPPED, RECT("")) + ALL(CLIPPED), ["clip-path", "itself"]),
        (CLIP("", RECT(CLIPPED)) + ALL(CLIPPED), ["clip-path", "itself"]),
        (CLIP("", '<text fill="none">A</text>') + ALL(CLIPPED), ["<text>"]),
        (CLIP('clipPathUnits="box"', RECT("")) + ALL(CLIPPED), ["clipPathUnits", "box"]),
        (f'<svg overflow="cut">{RECT("")}</svg>', ["overflow", "cut"]),
        ('<svg viewBox="0 0 1 1" preserveAspectRatio="xMid"/>', ["preserveAspectRatio"]),
        (f'<symbol id="star">{RECT("")}</symbol>', ['<use href="#star"/>']),
    ],
)
def test_what_has_no_outline_is_refused_by_name(cpu_daemon, content, words):
    assert shape_problem(cpu_daemon, svg(f"\n{content}\n"), *words)["line"] == 2


@pytest.mark.parametrize("tag, attribute", [("mask", "mask"), ("clipPath", "clip-path")])
@pytest.mark.parametrize("copies, levels, word", [(1, 300, "nested"), (9, 12, "Simplify")])
def test_clips_that_nest_without_end_are_refused(cpu_daemon, tag, attribute, copies, levels, word):
    def member(level):
        return PATH(
            100 * "M0 0H9V9Z", f'{WHITE} {attribute}="url(#c{level})" transform="rotate(1)"'
        )

    def members(level):
        return "".join(member(level).replace("(1)", f"({n})") for n in range(copies))

    clips = "".join(f'<{tag} id="c{n + 1}">{members(n)}</{tag}>' for n in range(levels))
    file = svg(f'<{tag} id="c0">{ALL(WHITE)}</{tag}>{clips}{member(levels)}')
    shape_problem(cpu_daemon, file, word, status=413, code="too_large")


@pytest.mark.parametrize("tag, attribute", [("clipPath", "clip-path"), ("mask", "mask")])
@pytest.mark.parametrize("is_inside, side", [(False, 6), (True, 4)])
def test_percentages_in_a_cut_are_of_the_viewport_where_it_is_defined(
    cpu_daemon, tag, attribute, is_inside, side
):
    cut = f'<{tag} id="c"><rect width="50%" height="50%" fill="white"/></{tag}>'
    user = f'<rect width="8" height="8" {attribute}="url(#c)"/>'
    file = svg(f'{cut * (not is_inside)}<svg width="8" height="8">{cut * is_inside}{user}</svg>')
    assert_rings(field(cpu_daemon, file), [rectangle(0, 0, side, side)])


@pytest.mark.parametrize(
    "content",
    [
        '<g opacity=".6">' + ALL(WHITE) + RECT('fill="#bbb"') + "</g>",
        RECT(WHITE + ' stroke="#bbb" stroke-width="2" opacity=".6"'),
    ],
)
def test_grey_that_hides_white_in_a_translucent_group_of_a_mask_is_refused(cpu_daemon, content):
    """The grey's level is 0.44 there. Laid on the white one by one, it would be 0.68."""
    shape_problem(cpu_daemon, svg(MASK("", content) + ALL(MASKED)), "translucent")


def test_a_faint_group_leaves_a_mask_as_it_is(cpu_daemon):
    faint = f'<g opacity=".1">{ALL(WHITE)}{ALL("")}</g>'
    assert_rings(field(cpu_daemon, svg(MASK("", RECT(WHITE) + faint) + ALL(MASKED))), [BOX])


@pytest.mark.parametrize(
    "content",
    [
        CLIP("", RECT("")) + ALL('style="-webkit-clip-path: url(#c)"'),
        MASK("", RECT(WHITE)) + ALL('style="-webkit-mask: url(#m)"'),
        '<rect width="7" height="5" style="-webkit-transform: translate(2px, 3px)"/>',
    ],
)
def test_a_property_may_have_the_webkit_prefix(cpu_daemon, content):
    assert_rings(field(cpu_daemon, svg(content)), [BOX])
