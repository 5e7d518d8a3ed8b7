"""What erasing, clipping and dashing leave at the scale of rounding, and how they are fitted."""

import numpy as np
import pytest
from outlines import (
    CURVED,
    arc,
    assert_distances,
    assert_rings,
    edges_of,
    field,
    filled,
    rectangle,
    shape_problem,
    svg,
)

SQUARE = '<path d="M2 2H10V10H2Z"/>'


def on_white(daemon, content, **parameters):
    return field(daemon, svg(content), background="white", **parameters)


@pytest.mark.parametrize("turned", [False, True])
def test_an_erasure_stays_though_a_gap_as_narrow_would_close(daemon, turned):
    content = f'{SQUARE}<path d="M6 0h.002V12H6Z" fill="white"/>'
    rings = np.array([rectangle(2, 2, 6, 10), rectangle(6.002, 2, 10, 10)])
    content = f'<g transform="matrix(0 1 1 0 0 0)">{content}</g>' if turned else content
    assert_rings(on_white(daemon, content), rings[..., ::-1] if turned else rings)


def test_paint_that_is_erased_along_its_own_curve_leaves_no_sliver(daemon):
    """The two arcs are flattened at different places."""
    half = '<path d="M6 1a5 5 0 0 1 3 1A5 5 0 0 1 6 11Z" fill="white"/>'
    actual = on_white(daemon, f'<circle cx="6" cy="6" r="5"/>{half}')
    assert_rings(actual, [arc((6, 6), (5, 5), 90, 270)], CURVED)


def test_paint_that_refills_an_erasure_leaves_no_seam(daemon):
    disc = '<circle cx="6" cy="6" r="3" {}/>'.format
    content = SQUARE + disc('fill="white"') + disc('transform="rotate(7 6 6)"')
    assert_rings(on_white(daemon, content), [rectangle(2, 2, 10, 10)])


def test_a_fit_is_to_what_is_left(daemon):
    clip = '<clipPath id="c"><circle cx="3" cy="4" r="1"/></clipPath>'
    content = f'{clip}<path d="M-900-900H900V900H-900Z" clip-path="url(#c)"/>'
    assert_rings(on_white(daemon, content, view="fit"), [arc((6, 6), (6, 6))], CURVED)
    content = f'{SQUARE}<path d="M6 0H12V12H6Z" fill="white"/>'
    assert_rings(on_white(daemon, content, view="fit"), [rectangle(3, 0, 9, 12)])


def test_lines_are_clipped_but_for_those_along_the_clip(daemon):
    content = (
        f'<clipPath id="c">{SQUARE}</clipPath>'
        '<path d="M0 5H12M2 0V12M0 11H12" fill="none" stroke="red" clip-path="url(#c)"/>'
    )
    lines = edges_of([[(2, 5), (10, 5)], [(2, 2), (2, 10)]])
    assert_distances(field(daemon, svg(content), fill="none"), lines, filled([]))


def test_a_drawing_that_is_all_erased_says_why(daemon):
    shape = svg(f'{SQUARE}<path d="M2 2H10V10H2Z" fill="white"/>')
    shape_problem(daemon, shape, "paints nothing", "background=none", background="white")


@pytest.mark.parametrize(
    "pattern, spans",
    [
        ('"3 1"', [(1, 4), (5, 8), (9, 11)]),
        ('"3 1" stroke-dashoffset="3"', [(2, 5), (6, 9), (10, 11)]),
        ('"3 1" stroke-dashoffset="-2"', [(1, 2), (3, 6), (7, 10)]),
        ('"1 2 3"', [(1, 2), (4, 7), (8, 10)]),
        ('"30 10" pathLength="100"', [(1, 4), (5, 8), (9, 11)]),
        ('"0 5" stroke-linecap="square"', [(0, 2), (5, 7)]),
    ],
)
def test_dashes_lie_where_their_pattern_says(daemon, pattern, spans):
    content = f'<path d="M1 6H5H11" stroke="red" stroke-width="2" stroke-dasharray={pattern}/>'
    assert_rings(field(daemon, svg(content)), [rectangle(a, 5, b, 7) for a, b in spans])


def test_a_dash_that_passes_the_start_of_a_closed_path_has_a_join_there(daemon):
    content = (
        '<path d="M2 2H10V10H2Z" fill="none" stroke="red" stroke-width="2" '
        'stroke-dasharray="6 26" stroke-dashoffset="3"/>'
    )
    assert_rings(field(daemon, svg(content)), [[(1, 1), (5, 1), (5, 3), (3, 3), (3, 5), (1, 5)]])


def test_dashes_are_measured_along_the_true_curve(daemon):
    content = (
        '<circle cx="6" cy="6" r="4" fill="none" stroke="red" stroke-width="2" '
        f'stroke-dasharray="{np.pi}"/>'
    )
    rings = [
        [*arc((6, 6), (5, 5), at, at + 45), *arc((6, 6), (3, 3), at + 45, at)]
        for at in range(0, 360, 90)
    ]
    assert_rings(field(daemon, svg(content)), rings, CURVED)


def test_dashes_past_counting_are_refused(daemon):
    shape = svg('<path d="M0 0H12" stroke="red" stroke-dasharray="1e-12"/>')
    shape_problem(daemon, shape, "dashes", status=413, code="too_large")


@pytest.mark.parametrize(
    "start, lines",
    [
        ('line x1="1" y1="5" x2="11" y2="5"', [[(1, 5), (4, 5)], [(8, 5), (11, 5)]]),
        ('path d="M1 5H6 11"', [[(1, 5), (4, 5)], [(8, 5), (11, 5)]]),
        ('path d="M1 5H11V9"', [[(1, 5), (11, 5), (11, 9)]]),
    ],
)
def test_a_line_with_no_width_is_dashed_unless_a_fill_shows_along_it(cpu_daemon, start, lines):
    file = svg(f'<{start} stroke="red" stroke-dasharray="3 4"/>')
    assert_distances(field(cpu_daemon, file, fill="none"), edges_of(lines), filled([]))
