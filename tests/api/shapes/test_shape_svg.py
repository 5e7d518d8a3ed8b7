"""SVG files: what is painted, where, and what is refused because it would not be drawn."""

import numpy as np
import pytest
from outlines import (
    CURVED,
    arc,
    assert_distances,
    assert_rings,
    bezier,
    distances,
    edges_of,
    field,
    outline_of,
    pixel_centres,
    rectangle,
    shape_problem,
    shapely,
    svg,
)

BOX = rectangle(2, 3, 9, 8)
RECT = '<rect x="2" y="3" width="7" height="5" {}/>'.format
ALL = '<rect width="12" height="12" {}/>'.format
LEVEL = '<path d="M2 5.5H9" stroke="red" {}/>'.format
TWO_TARGETS = "<defs>" + RECT('id="p"') + ALL('id="q"') + "</defs>"
XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'


def gradient(*opacities, more='id="g"'):
    stops = "".join(f'<stop stop-color="red" stop-opacity="{value}"/>' for value in opacities)
    return f"<linearGradient {more}>{stops}</linearGradient>"


@pytest.mark.parametrize(
    "content",
    [
        RECT(""),
        '<polygon points="2,3 9,3 9,8 2,8"/>',
        '<polyline points=" 2 3,9 3\n9 8 2 8 "/>',
        '<line x1="2" y1="5.5" x2="9" y2="5.5" stroke="red" stroke-width="5"/>',
        '<path d="M4.5 5.5h2" stroke="red" stroke-width="5" stroke-linecap="square"/>',
        '<rect x="3" y="4" width="5" height="3" stroke="#fff" stroke-width="2"/>',
        '<rect x="3" y="4" width="5" height="3" stroke="red" stroke-width="2"'
        ' stroke-linejoin="square" stroke-opacity="null"/>',
        '<rect x="2px" y="25%" width="5.25pt" height=".3125em" rx="0" ry="3"/>',
        '<g transform="translate(2 3) scale(.5)"><rect width="14" height="10"/></g>',
        '<rect width="5" height="7" transform="translate(9,3),rotate(90)"/>',
        '<rect x="3" y="4" width="7" height="5" transform="rotate(180 6 6)"/>',
        '<rect width="1" height="1" transform="matrix(-7 0 0 5 9 3)"/>',
        '<path d="M-1 3h7l-5 5h-7z" transform="skewX(45)"/>',
        '<path d="M2 1v5l7-7v-5z" transform="skewY(45)"/>',
        '<path d="M3 4h7v5H3z" style="transform:rotate(.5turn);transform-origin:center"/>',
        '<path d="M1 5.5h3.5" transform="scale(2 1)" stroke="red" stroke-width="5"/>',
        '<path d="M-5.5 1v3.5" transform="matrix(0 -1 2 0 0 0)" stroke="red" stroke-width="5"/>',
        f'<a href="x">{RECT("")}</a>',
        f'<switch><g systemLanguage="de">{ALL("")}</g>{RECT("")}{ALL("")}</switch>',
        '<defs><path id="p" d="M0 0h7v5H0z"/></defs><use href="#p" x="2" y="3"/>',
        f'<use {XLINK} xlink:href="#p" x="1" transform="scale(2 1)" fill="red"/>'
        '<g fill="none"><path id="p" d="M0 3h3.5v5H0z"/></g>',
        RECT('fill="url(#g)"') + gradient(0, 1),
        RECT("fill=\"url('#h')\"") + gradient(1) + gradient(more='id="h" href="#g"'),
        RECT('fill="url(#missing) red"'),
        RECT('fill="#ffffff80" opacity=".1"'),
        '<pattern id="p"><circle r="1"/></pattern>' + RECT('fill="url(#p)"'),
        '<filter id="f"><feDropShadow/><feGaussianBlur/></filter>' + RECT('filter="url(#f)"'),
        RECT('style="filter:drop-shadow(1px 1px red) blur(1px) url(#missing)"'),
        f'<use {XLINK} href="#p" xlink:href="#q"/>{TWO_TARGETS}',
        f'<use {XLINK} xlink:href="#q" href="#p"/>{TWO_TARGETS}',
        f'<g font-size="5" stroke-width="1em">{LEVEL("font-size=%r" % "2")}</g>',
        f'<g font-size="20"><g font-size="50%" stroke-width=".5em">{LEVEL("")}</g></g>',
        LEVEL('font-size="1" stroke-width=".3125rem"'),
        gradient(1, 1, more='id="g" gradientUnits="userSpaceOnUse"')
        + '<linearGradient id="h" href="#g"/>'
        + '<path d="M2 5.5H9" stroke-width="5" stroke="url(#h)"/>',
        gradient(1, 1) + '<path d="M2 5.5H9" stroke-width="5" stroke="url(#g) red"/>',
        RECT('fill="none" style="fill: /* why; */ red"'),
        '<g visibility="hidden">' + ALL("") + RECT('visibility="visible"') + "</g>",
        "<style>rect{fill:none}.a,.b{fill:red}</style>" + ALL("") + RECT('class="x b"'),
        "<style>.a{fill:red}*{fill:none}</style>" + ALL('fill="red"') + RECT('class="a"'),
        "<style>.b{fill:none}.a{fill:red}</style>" + ALL('class="b"') + RECT('class="a b"'),
        "<style>rect.a{fill:red}.a{fill:none}</style>" + RECT('class="a"'),
        RECT('class="a" style="fill:none"') + "<style>.a{fill:red!important}</style>",
        "<style>#a>b:hover{cursor:pointer}@media print{*{fill:none}}</style>" + RECT(""),
        RECT('stroke-dasharray="1 2" marker-end="url(#m)" filter="none" vector-effect="none"'),
        f'<clipPath id="c">{RECT("")}</clipPath>' + RECT('clip-path="url(#c)"'),
    ],
)
def test_every_way_to_paint_a_rectangle(daemon, content):
    assert_rings(field(daemon, svg(content)), [BOX])


@pytest.mark.parametrize(
    "content",
    [
        *map(ALL, ['fill="none"', 'fill="transparent"', 'fill="#1230"', 'fill="#11223300"']),
        *map(ALL, ['fill="rgba(1, 2, 3, 0)"', 'fill="hsl(0 0% 0% / 0%)"', 'fill-opacity="0"']),
        *map(ALL, ['opacity="0.0"', 'display="none"', 'style="visibility:collapse"']),
        ALL('fill="currentColor" color="transparent"'),
        ALL('fill="none" stroke="red" stroke-width="0"'),
        ALL('fill="none" stroke="red" stroke-opacity="0"'),
        ALL('fill="url(#g)"') + gradient(0, 0),
        *map(ALL, ['fill-opacity=".01"', 'opacity="4%"', 'fill="#0000000c"', 'opacity="-1"']),
        '<g opacity=".4">' + ALL('fill="rgb(0 0 0/.5)" opacity=".5" fill-opacity=".4"') + "</g>",
        ALL('fill="url(#g)" opacity=".4"') + gradient(0.1, 0),
        ALL('fill="url(#missing)"'),
        gradient(1, 1)
        + '<path d="M0 1H12M1 1H5" stroke="url(#g)"/><path d="M1 0V9" stroke="url(#g)"/>',
        ALL('transform="scale(0)"'),
        '<g display="none">' + ALL('display="inline"') + "<text>A</text></g>",
        '<g opacity="0"><image width="5" height="5"/></g><text> </text><g mask="url(#m)"/>',
        *(f"<{tag}>{ALL('')}</{tag}>" for tag in "defs symbol mask marker pattern".split()),
        f'<metadata>{ALL("")}</metadata><x:rect xmlns:x="urn:x" width="12" height="12"/>',
        '<circle cx="1" cy="1" r="0" stroke="red"/><rect width="12" stroke="red"/><path/>',
        '<line x2="12" y2="1"/><path d="M1 1h0" stroke="red"/>',
    ],
)
def test_what_is_hidden_unpainted_or_transparent_does_not_count(cpu_daemon, content):
    assert_rings(field(cpu_daemon, svg(content + RECT(""))), [BOX])
    shape_problem(cpu_daemon, svg(content), "symbol" if "symbol" in content else "paints nothing")


INKSCAPE = """<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<!-- Saved by an editor -->
<svg width="12mm" height="12mm" viewBox="0 0 12 12" version="1.1" inkscape:version="1.2"
   xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" xmlns:rdf="urn:rdf"
   xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"
   xmlns="http://www.w3.org/2000/svg" xmlns:svg="http://www.w3.org/2000/svg">
  <sodipodi:namedview pagecolor="#ffffff"><inkscape:grid type="xygrid"/></sodipodi:namedview>
  <defs><inkscape:path-effect effect="spiro"/></defs>
  <metadata><rdf:RDF><rdf:li>Größe</rdf:li></rdf:RDF></metadata>
  <g inkscape:label="Ebene 1" inkscape:groupmode="layer" transform="translate(0,-285)">
    <svg:path sodipodi:type="star" inkscape:original-d="M0 0" d="m 2,288 h 7 v 5 H 2 Z"
       style="color:#000;font-size:medium;font-family:'A;B';fill:#ff0000;fill-opacity:1;
       stroke:none;stroke-width:0.26458332px;stroke-dasharray:none;marker:none;
       -inkscape-stroke:none;paint-order:markers fill stroke;enable-background:accumulate"/>
  </g>
</svg>
"""
ILLUSTRATOR = """<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
  <!ENTITY ns_ai "urn:illustrator">
  <!ENTITY ns_svg "http://www.w3.org/2000/svg">
  <!ENTITY st1 "fill:none;">
]>
<svg id="Größe" xmlns="&ns_svg;" xmlns:i="&ns_ai;" xmlns:xlink="http://www.w3.org/1999/xlink"
  x="0px" y="0px" viewBox="0 0 12 12" style="enable-background:new 0 0 12 12;" xml:space="preserve">
<style type="text/css"><![CDATA[
  .st0{clip-path:url(#SVGID_2_);fill-rule:evenodd;clip-rule:evenodd;fill:#231F20;}
]]></style>
<switch>
  <foreignObject requiredExtensions="&ns_ai;" width="1" height="1"><i:pgfRef/></foreignObject>
  <g i:extraneous="self">
    <defs><rect id="SVGID_1_" width="12" height="12"/></defs>
    <clipPath id="SVGID_2_"><use xlink:href="#SVGID_1_" style="overflow:visible;"/></clipPath>
    <rect style="&st1;" width="12" height="12"/>
    <path class="st0" d="M2,3h7v5
      H2V3z"/>
  </g>
</switch>
<i:pgf id="pgf"><![CDATA[ eJzs ]]></i:pgf>
</svg>
"""
FIGMA = """<svg width="12" height="12" viewBox="0 0 12 12" fill="none"
xmlns="http://www.w3.org/2000/svg"><g clip-path="url(#clip0_1_2)">
<path fill-rule="evenodd" clip-rule="evenodd" d="M2 3H9V8H2V3Z" fill="url(#paint0)"/></g>
<defs><radialGradient id="paint0"><stop/><stop offset="1" stop-opacity="0"/></radialGradient>
<clipPath id="clip0_1_2"><rect width="11.6" height="12" fill="white" transform="translate(0.2)"/>
</clipPath></defs></svg>
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("file", [INKSCAPE, ILLUSTRATOR, FIGMA], ids=lambda file: len(file))
def test_files_as_editors_save_them(cpu_daemon, file, encoding):
    assert_rings(field(cpu_daemon, file.replace("\n", "\r\n").encode(encoding)), [BOX])


def named(name, declaration):
    """The name must be decoded rightly for the character references to find it."""
    reference = name.encode("ascii", "xmlcharrefreplace").decode()
    return f"{declaration}\n" + svg(
        f'<defs>{RECT(f"id={name!r}")}</defs><use href="#{reference}"/>'
    )


@pytest.mark.parametrize(
    "encoding, name",
    [("ISO-8859-1", "Größe"), ("windows-1252", "€"), ("Shift_JIS", "表"), ("koi8-r", "Слой")],
)
def test_a_file_is_read_in_the_encoding_that_it_declares(cpu_daemon, encoding, name):
    for attribute in f'encoding="{encoding}"', f"\nencoding = '{encoding}' ":
        file = named(name, f'<?xml version="1.0" {attribute}?>')
        assert_rings(field(cpu_daemon, file.encode(encoding)), [BOX])


@pytest.mark.parametrize(
    "declared, actual, words",
    [
        ("UTF-8", "latin-1", ["line 2", "is in UTF-8, but is not"]),
        ("us-ascii", "utf-8", ["is in us-ascii, but is not"]),
        ("utf-16", "utf-8", ["is in utf-16, but is not"]),
        ("utf-16", "latin-1", ["is in utf-16, but is not"]),
        ("klingon", "utf-8", ["klingon", "not known"]),
        (None, "latin-1", ["line 2", "not UTF-8", "declares"]),
    ],
)
def test_a_file_in_another_encoding_than_it_declares_is_refused(
    cpu_daemon, declared, actual, words
):
    declaration = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    shape_problem(cpu_daemon, named("Grüne", declaration).encode(actual), *words)


@pytest.mark.parametrize(
    "attributes, parameters, ring",
    [
        ('viewBox="2,3,12,6" width="1em" height="100%"', {}, (0, 3, 7, 8)),
        (
            'viewBox="0 0 24 24" width="9" height="5" preserveAspectRatio="none"',
            {},
            (1, 1.5, 4.5, 4),
        ),
        ('viewBox="0 0 12 12"', {"width": 20, "height": 16, "margin": 2}, (6, 5, 13, 10)),
        ('viewBox="3 4 3 3"', {}, (-4, -4, 24, 16)),
        ('width="24" height=".125in"', {}, (1, 4.5, 4.5, 7)),
        ('width="100%" height="100%"', {"width": 14}, (0, 2, 14, 12)),
        ("", {"width": 9, "margin": 1}, (1, 2, 8, 7)),
        ('viewBox="0 0 99 99"', {"width": 7, "view": "fit"}, (0, 1, 7, 6)),
        ('viewBox="0 0 99 99"', {"view": "0,12,6,0", "height": 12}, (4, 4, 18, 9)),
    ],
)
def test_the_frame_places_the_file_and_cuts_nothing_off(daemon, attributes, parameters, ring):
    assert_rings(field(daemon, svg(RECT(""), attributes), **parameters), [rectangle(*ring)])


@pytest.mark.parametrize(
    "attributes, ring",
    [
        ('width="12" height="12" transform="translate(1 2)"', (3, 5, 10, 10)),
        ('width="48" height="48" transform="translate(4 8)"', (3, 5, 10, 10)),
        ('width="48" height="24" style="transform:translate(12.5%)"', (5, 3, 12, 8)),
        ('style="transform:translate(25%)"', (5, 3, 12, 8)),
        ('transform="scale(-1 1)"', (3, 3, 10, 8)),
    ],
)
def test_the_root_is_moved_in_pixels_of_its_size(cpu_daemon, attributes, ring):
    file = svg(RECT(""), f'viewBox="0 0 12 12" {attributes}')
    assert_rings(field(cpu_daemon, file), [rectangle(*ring)])


def test_a_rem_is_the_roots_font_size(cpu_daemon):
    file = svg(LEVEL('font-size="1" stroke-width="2rem"'), 'viewBox="0 0 12 12" font-size="2.5"')
    assert_rings(field(cpu_daemon, file), [BOX])


def test_fill_replaces_the_files_rules_or_leaves_only_its_lines(daemon):
    file = svg(ALL('fill="none"') + '<path d="M2 3H9V8H2ZM4 4H7V7H4Z" fill-rule="evenodd"/>')
    rings = [BOX, rectangle(4, 4, 7, 7)]
    assert_rings(field(daemon, file), rings)
    assert_rings(field(daemon, file, fill="nonzero"), [BOX])
    assert_rings(field(daemon, file.replace("evenodd", "nonzero"), fill="evenodd"), rings)
    lines = field(daemon, file.replace("fill-rule", 'stroke="red" fill-rule'), fill="none")
    assert lines.ravel() == pytest.approx(distances(pixel_centres(12, 12), edges_of(rings, True)))


@pytest.mark.parametrize(
    "content, ring",
    [
        ('<circle cx="6" cy="5" r="4"/>', arc((6, 5), (4, 4))),
        ('<ellipse cx="6" cy="5" rx="5" ry="2"/>', arc((6, 5), (5, 2))),
        ('<circle r=".01" transform="translate(6 5)scale(500 200)"/>', arc((6, 5), (5, 2))),
        ('<rect x="1" y="3" width="10" height="4" rx="99"/>', arc((6, 5), (5, 2))),
        (
            RECT('ry="2"'),
            np.concatenate(
                [
                    arc(at, (2, 2), 90 * k, 90 * k + 90)[::8]
                    for k, at in enumerate([(7, 6), (4, 6), (4, 5), (7, 5)])
                ]
            ),
        ),
        (
            '<circle cx="6" cy="5" r="1" fill="none" stroke="red" stroke-width="6"/>',
            arc((6, 5), (4, 4)),
        ),
    ],
    ids=range(6),
)
def test_round_figures(daemon, content, ring):
    assert_rings(field(daemon, svg(content)), [ring], CURVED)


ROUND = 'fill="none" stroke="currentColor" stroke-linecap="round" stroke-linejoin="round"'


def test_a_stroked_icon_with_dots(daemon):
    content = '<circle cx="6" cy="6" r="4.5"/><path d="M6 6h.01"/><path d="M0 0z"/>'
    actual = field(daemon, svg(content, f'viewBox="0 0 12 12" stroke-width="1.5" {ROUND}'))
    lines = edges_of([arc((6, 6), (4.5, 4.5)), [(6, 6), (6.01, 6)], [(0, 0), (0, 0)]])
    expected = distances(pixel_centres(12, 12), lines) - 0.75
    assert actual.ravel() == pytest.approx(expected, abs=CURVED)


@pytest.mark.parametrize("width", [0.2, 3, 7])
@pytest.mark.parametrize(
    "data", ["2 9 12 1 0 1 10 9", "2 9 10 1 2 1 10 9", "2 2 2 2 9 9 9 2", "1 6 20 6 -8 6 11 6"]
)
def test_the_stroke_of_a_loop_a_cusp_and_a_curve_that_turns_back(daemon, data, width):
    controls = np.array(data.split(), float).reshape(4, 2)
    path = "M{} {}C{}".format(*data.split(None, 2))
    actual = field(daemon, svg(f'<path d="{path}" stroke-width="{width}" {ROUND}/>'))
    region = shapely().LineString(bezier(*controls)).simplify(1e-4).buffer(width / 2, 128)
    assert_distances(actual, *outline_of(region), CURVED)


def test_a_curves_butt_cap_is_square_to_its_true_direction(daemon):
    file = svg('<path d="M10 2A8 8 0 0 1 2 10" fill="none" stroke="red" stroke-width="3"/>')
    ring = [*arc((2, 2), (9.5, 9.5), 0, 90), *arc((2, 2), (6.5, 6.5), 90, 0)]
    assert_rings(field(daemon, file), [ring], CURVED)


@pytest.mark.parametrize(
    "content, words",
    [
        ('<text y="9">A</text>', ["<text>", "paths", "rsvg-convert"]),
        ('<text fill="none"><tspan fill="red">A</tspan></text>', ["<text>"]),
        ("<flowRoot><flowPara>A</flowPara></flowRoot>", ["<flowRoot>"]),
        ('<image href="a.png" width="5" height="5"/>', ["<image>", "mask", "rsvg-convert"]),
        ('<foreignObject width="5" height="5"/>', ["<foreignObject>"]),
        ('<rect width="1" height="1"><set attributeName="x" to="5"/></rect>', ["<set>"]),
        (RECT('style="clip-path:circle(40%)"'), ["clip-path"]),
        (f'<g mask="url(#m)">{RECT("")}</g>', ["mask", "Remove"]),
        (RECT('style="mask-image:url(#m)"'), ["mask-image"]),
        *(
            (
                f'<filter id="f"><{name}/></filter>' + RECT('filter="blur(1px) url(#f)"'),
                [name, "mask"],
            )
            for name in ["feMorphology", "feDisplacementMap"]
        ),
        (RECT('style="rotate:45deg"'), ["rotate", "transform"]),
        ('<path d="M1 1H9" stroke="red" marker-end="url(#m)"/>', ["marker-end", "paths"]),
        ('<path d="M1 1H9" fill="none" marker-end="url(#m)"/>', ["marker-end", "rsvg-convert"]),
        *(
            (RECT(f'stroke="red" {name}="{value}"'), [name, value])
            for name, values in {
                "fill": ["non", "ff0000", "#12345", "rgb(1,2)", "context-fill", "lab(50 0 0)"],
                "stroke-dasharray": ["2 -1", "2 x"],
                "stroke-width": ["-1", "calc(1px)", "1ex"],
                "visibility": ["invisible"],
                "display": ["hidden"],
                "opacity": ["half"],
                "paint-order": ["outline"],
                "clip-path": ["url(other.svg#c)"],
            }.items()
            for value in values
        ),
        (RECT('fill="url(other.svg#g)"'), ["other.svg", "fetched"]),
        (RECT('fill="currentColor" color="inky"'), ['color="inky"']),
        (LEVEL('style="font:bold 2px serif" stroke-width="1em"'), ["1em", "font-size"]),
        (RECT('stroke="red" vector-effect="non-scaling-stroke"'), ["vector-effect"]),
        *(
            (f"<style>{selector}{{fill:none}}</style>", ["selector", selector, "class"])
            for selector in ["g+g", "g ~ g", "g>", "rect:first-child", "[x]", "a::after", "."]
        ),
        ('<style>@import "a.css";</style>', ["@import"]),
        ("<style>@media (min-width:9px), print{*{fill:none}}</style>", ["@media", "min-width"]),
        ('<style media="(min-width:9px)">*{fill:none}</style>', ["media", "min-width"]),
        ("<style>g{rect{fill:none}}</style>", ["nested rule"]),
        ('<use id="u" href="#u"/>', ["itself"]),
        ('<g id="a"><use href="#b"/></g><g id="b"><use href="#a"/></g>', ["itself"]),
        ('<use href="other.svg#a"/>', ["other.svg", "fetched"]),
        ('<use href="#missing"/>', ["#missing"]),
        ('<path d="M0 0L1 x"/>', ["path data", "a number"]),
        ('<polygon points="1 1 5 1 5"/>', ["points", "pairs"]),
        ('<circle r="1,5"/>', ['r="1,5"', "length"]),
        (RECT('transform="rotate(1 2)"'), ["transform"]),
        (RECT('stroke="red" stroke-linecap="pointed"'), ["stroke-linecap", "pointed"]),
        ("<g></a>", ["XML", "mismatched"]),
    ],
)
def test_what_would_not_be_drawn_is_refused_by_name_and_line(cpu_daemon, content, words):
    assert shape_problem(cpu_daemon, svg(f"\n{RECT('')}\n{content}\n"), *words)["line"] == 3


@pytest.mark.parametrize(
    "file, words",
    [
        (svg(RECT(""))[:-3], ["XML", "whole"]),
        (f'<html>{svg(RECT(""))}</html>', ["<svg>"]),
        (RECT(""), ["<svg>"]),
        (svg(RECT(""), 'viewBox="0 0 12"'), ["viewBox"]),
        (svg(RECT(""), 'viewBox="0 0 0 12"'), ["viewBox"]),
        (svg(RECT(""), 'viewBox="0 0 12 12" transform="translate(1)"'), ["transform", "width"]),
        ('<?xml-stylesheet href="a.css"?>' + svg(RECT("")), ["xml-stylesheet", "fetched"]),
    ],
)
def test_a_damaged_file_is_refused(cpu_daemon, file, words):
    shape_problem(cpu_daemon, file, *words)


def test_no_other_file_is_read(cpu_daemon, tmp_path):
    (tmp_path / "part.xml").write_text(ALL(""))
    (tmp_path / "all.dtd").write_text('<!ATTLIST rect fill CDATA "none">')
    entity = f'<!DOCTYPE svg [<!ENTITY part SYSTEM "{tmp_path}/part.xml">]>'
    shape_problem(cpu_daemon, entity + svg("&part;"), "entity", "fetched")
    doctype = f'<!DOCTYPE svg SYSTEM "{tmp_path}/all.dtd">'
    assert_rings(field(cpu_daemon, doctype + svg(RECT(""))), [BOX])


EXTERNAL_DTD = '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [{}]>'.format


@pytest.mark.parametrize(
    "declarations, content, words",
    [
        ("", "&part;", ["entity", "not defined"]),
        ("", ALL('style="&st0;"'), ["entity", "not defined"]),
        ('<!ENTITY a "fill:&b;">', ALL('style="&a;"'), ["entity", "not defined"]),
        ('<!ENTITY unused SYSTEM "part.xml">', "", ["entity", "fetched"]),
        ('<!ENTITY % more SYSTEM "more.dtd"> %more;', "", ["entity", "fetched"]),
        ("<!ENTITY % more \"<!ENTITY a 'b'>\"> %more;", "", ["parameter entity"]),
    ],
)
def test_an_entity_that_cannot_be_expanded_is_refused(cpu_daemon, declarations, content, words):
    for start in "", '<?xml version="1.0" standalone="no"?>':
        shape_problem(
            cpu_daemon, start + EXTERNAL_DTD(declarations) + svg(content + RECT("")), *words
        )


@pytest.mark.parametrize("ampersand", ["&", "&#38;"])
@pytest.mark.parametrize("use", ["{}", '<g id="{}"/>'])
def test_a_chain_of_entities_has_a_limit(cpu_daemon, ampersand, use):
    def chain(length):
        links = "".join(f'<!ENTITY e{n + 1} "{ampersand}e{n};">' for n in range(length))
        return EXTERNAL_DTD(f'<!ENTITY e0 "a">{links}') + svg(use.format(f"&e{length};") + RECT(""))

    assert_rings(field(cpu_daemon, chain(64)), [BOX])
    for length in 65, 30000:
        shape_problem(cpu_daemon, chain(length), "entities", "64", status=413, code="too_large")
