"""Seeded random shapes against brute force and shapely. Most have their corners on a small grid, so
that edges coincide, corners lie on edges and many edges cross in one place.

For a longer campaign, set SHAPE_ROUNDS to the number of shapes for each test.
"""

import functools
import os

import numpy as np
import pytest
import scipy.spatial
from outlines import (
    ASIDE,
    CURVED,
    GAP,
    STRAIGHT,
    assert_distances,
    bezier,
    boundary,
    cross,
    distances,
    edges_of,
    field,
    filled,
    outline_of,
    path_data,
    pixel_centres,
    shapely,
    split,
    svg,
    union,
)

ROUNDS = int(os.environ.get("SHAPE_ROUNDS", 5))
SIZE = 24
SHARP = {"join_style": 2, "mitre_limit": 1000}  # for shapely, 2 is mitred


@pytest.fixture
def seeds():
    """The last one printed is the one that failed."""
    return (print("seed", seed) or np.random.default_rng(seed) for seed in range(ROUNDS))


def grid_lines(random, most_lines=4, fewest_points=3):
    steps = random.choice([2, 3, 4, 6, 12])
    lines = []
    for _ in range(random.integers(1, most_lines + 1)):
        line = random.integers(0, steps + 1, (random.integers(fewest_points, 9), 2)) * 12.0 / steps
        if random.random() < 0.3:  # only level and upright edges
            line = np.stack([line[:, 0].repeat(2), np.roll(line[:, 1].repeat(2), 1)], 1)
        lines.append(line - 6)
    return lines


class Placing:
    """A map from the grid, -6 to 6, to the canvas: exact, or one that rounds every coordinate."""

    def __init__(self, random):
        slight = random.choice([-1, 1]) * 10 ** random.uniform(-16, -2)
        angle = random.choice(
            [0, np.pi / 2, np.pi / 4, slight, np.pi / 2 + slight, random.random()]
        )
        scale = random.choice([1.5, 2, random.uniform(1, 2)]) * random.choice([1, 1, -1], 2)
        self.scale = abs(scale[0])
        self.matrix = scale * [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        self.shift = SIZE / 2 + random.choice([0, 0.5, random.random()], 2)
        self.svg = "matrix({} {} {} {} {} {})".format(*self.matrix.flat, *self.shift)

    def __call__(self, points):
        return points @ self.matrix + self.shift

    def inside(self, inside):
        return lambda points: inside((points - self.shift) @ np.linalg.inv(self.matrix))

    def region(self, region):
        return shapely("affinity").affine_transform(region, [*self.matrix.T.flat, *self.shift])

    def file(self, content):
        return svg(f'<g transform="{self.svg}">{content}</g>', f'viewBox="0 0 {SIZE} {SIZE}"')


def in_any(insides):
    return lambda points: np.any([inside(points) for inside in insides], 0)


def assert_shape(daemon, shape, edges, inside, **parameters):
    if len(edges) > 0:
        assert_distances(field(daemon, shape, SIZE, **parameters), edges, inside)
    else:
        reply = daemon.render(json={"width": SIZE, "shape": shape, **parameters})
        assert "paints nothing" in reply.problem(400, "bad_shape")["detail"]


def assert_region(actual, region, within, cut=False):
    """The tip of a narrow notch moves further than its sides do, so a distance may be that of any
    region between this one grown and shrunk. Growing by half a gap closes it, and shrinking
    removes the tips of paint that has been `cut`."""
    points, actual = pixel_centres(SIZE, SIZE), actual.ravel()

    def signed(region):
        edges, inside = outline_of(region)
        return distances(points, edges) * np.where(inside(points), -1, 1)

    exact = signed(region)
    if np.abs(actual - exact).max() <= within:
        return
    most = signed(region.buffer(-CURVED, **SHARP)) if within == CURVED else exact + within
    if cut:
        most = signed(region.buffer(-GAP / 2 - CURVED))
    least = np.where(exact < GAP, signed(region.buffer(GAP / 2)), exact - within)
    assert list(points[(actual < least) | (actual > most)]) == []


@pytest.mark.parametrize("rule", ["nonzero", "evenodd"])
def test_a_path_that_crosses_and_retraces_itself(daemon, seeds, rule):
    for random in seeds:
        rings, place = grid_lines(random), Placing(random)
        inside = filled(rings, rule)
        edges = place(boundary(edges_of(rings, closed=True), inside))
        unit = random.choice([1, 1, 1e-30, 0.1, 1e30])
        data = path_data([place(ring) * unit for ring in rings])
        view = [0, 0, SIZE * unit, SIZE * unit]
        assert_shape(daemon, data, edges, place.inside(inside), fill=rule, view=view)


def test_parts_with_their_own_rules_are_united(daemon, seeds):
    for random in seeds:
        rings, place = grid_lines(random, 6), Placing(random)
        rules = random.choice(["nonzero", "evenodd"], len(rings))
        parts = (f'<path d="{path_data([a])}" fill-rule="{b}"/>' for a, b in zip(rings, rules))
        inside = in_any([filled([ring], rule) for ring, rule in zip(rings, rules)])
        edges = place(boundary(edges_of(rings, closed=True), inside))
        assert_shape(daemon, place.file("".join(parts)), edges, place.inside(inside))


def test_lines_and_points_count_only_outside_the_polygons(daemon, seeds):
    for random in seeds:
        rings, lines, place = grid_lines(random, 2), grid_lines(random, 2, 2), Placing(random)
        points = np.concatenate(grid_lines(random, 1))
        inside = in_any([filled([ring], "evenodd") for ring in rings])
        sides = edges_of(rings, closed=True)
        loose = np.concatenate([split(edges_of(lines), sides), edges_of(lines)[:, [0, 0]]])
        loose = np.concatenate([loose, np.stack([points, points], 1)])
        loose = loose[~inside(loose.mean(1) + ASIDE)]
        geometries = [
            {"type": "MultiPolygon", "coordinates": [[place(ring).tolist()] for ring in rings]},
            {"type": "MultiLineString", "coordinates": [place(line).tolist() for line in lines]},
            {"type": "MultiPoint", "coordinates": place(points).tolist()},
        ]
        shape = {"type": "GeometryCollection", "geometries": geometries}
        actual = field(daemon, shape, SIZE, view=[0, 0, SIZE, SIZE])
        edges = place(boundary(sides, inside))
        assert_distances(actual, edges, place.inside(inside), lines=place(loose))


def test_tiles_leave_no_seam_though_each_is_rounded_by_itself(daemon, seeds):
    for random in seeds:
        corners = np.array([[-6, -6], [6, -6], [6, 6], [-6, 6]], float)
        sites = np.concatenate([corners, random.uniform(-5, 5, (random.integers(1, 30), 2))])
        sites = sites.round(random.choice([0, 9]))
        place, noise, rings = Placing(random), 10 ** random.uniform(-15, -2.9), []
        for a, b, c in sites[scipy.spatial.Delaunay(sites).simplices]:
            on_edge = b + (c - b) * random.uniform(0.1, 0.9)
            rings += [[a, b, on_edge], [a, c, on_edge]] if random.random() < 0.5 else [[a, b, c]]
        rings = place(np.array(rings)) + random.uniform(-noise, noise, np.shape(rings))
        shape = {"type": "MultiPolygon", "coordinates": rings[:, None].tolist()}
        actual = field(daemon, shape, SIZE, view=[0, 0, SIZE, SIZE])
        whole = [place(corners)]
        assert_distances(actual, edges_of(whole, closed=True), filled(whole), 1e-6 + 30 * noise)


def test_a_pinhole_that_rounding_turns_inside_out_is_filled(daemon):
    test_tiles_leave_no_seam_though_each_is_rounded_by_itself(daemon, [np.random.default_rng(627)])


@pytest.mark.parametrize("angle", [0, 30, 45, 90, 180, 1e-7])
@pytest.mark.parametrize(
    "figure",
    [[(-3, -2), (3, 2), (3, -2), (-3, 2)], [(-3, -2), (3, 2), (3, 4), (-3, -4)]],
    ids=["bow tie", "slanted"],
)
def test_a_hole_and_an_island_of_one_size_that_touch_both_stay(daemon, figure, angle):
    rings = [np.array([(-6, -6), (0, -6), (0, 6), (-6, 6)], float), np.array(figure, float)]
    inside, turn = filled(rings, "evenodd"), 1j ** (angle / 90)
    matrix = np.array([[turn.real, turn.imag], [-turn.imag, turn.real]])
    edges = boundary(edges_of(rings, closed=True), inside) @ matrix + 12
    data = path_data([ring @ matrix + 12 for ring in rings])
    assert_shape(daemon, data, edges, lambda at: inside((at - 12) @ matrix.T), fill="evenodd")


def test_an_edge_may_end_far_from_the_canvas(daemon, seeds):
    for random in seeds:
        place, far = Placing(random), 10 ** random.uniform(0, 4.5)
        ways = random.permutation([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [1, -3]])
        a, b, c = sorted(ways[:3], key=lambda way: np.arctan2(*way[::-1]))
        reaches = random.integers(1000, 3000, (4, 1)) * [a, b, b, c]
        rings = [np.array([[0, 0], *reaches[:2]]), np.array([[0, 0], *reaches[2:]])]
        inside = in_any([filled([ring]) for ring in rings])
        edges = place(boundary(edges_of(rings, closed=True), inside))
        content = "".join(f'<path d="{path_data([ring * far])}"/>' for ring in rings)
        assert_shape(daemon, place.file(content), edges, place.inside(inside))


def star(random, centre, least, most):
    """Jagged, and it never crosses itself."""
    count = random.integers(6, 20)
    angles = (np.arange(count) + random.random(count) / 2) * 2 * np.pi / count
    radii = random.uniform(least, most, (count, 1))
    return centre + radii * np.stack([np.cos(angles), np.sin(angles)], 1)


def test_islands_with_lakes_are_united_as_shapely_does(daemon, seeds):
    for random in seeds:
        centres = random.uniform(0, SIZE, (random.integers(1, 12), 2))
        islands = [
            shapely().Polygon(star(random, c, 3, 7), [star(random, c, 0.5, 2)]) for c in centres
        ]
        actual = field(
            daemon, shapely().MultiPolygon(islands).__geo_interface__, SIZE, view=[0, 0, SIZE, SIZE]
        )
        assert_region(actual, shapely("ops").unary_union(islands), STRAIGHT)


class Stack:
    """Random paint in black and white, in groups with clip paths and masks. `figure` gives an
    element without its end, and a set: shapely's, or any other that has |, & and -."""

    def __init__(self, random, figure, nothing):
        self.random, self.figure, self.nothing, self.definitions = random, figure, nothing, []
        self.content, lay = self.paints(2, "black", "white")
        self.content = f"<defs>{''.join(self.definitions)}</defs>{self.content}"
        self.region = lay(nothing)

    def paints(self, depth, ink, eraser):
        """The elements, and a function from the set under them to the set that they leave."""
        members = [self.member(depth, ink, eraser) for _ in range(self.random.integers(1, 5))]
        return "".join(text for text, _ in members), lambda under: functools.reduce(
            lambda region, member: member[1](region), members, under
        )

    def member(self, depth, ink, eraser):
        if depth > 0 and self.random.random() < 0.4:
            (content, lay), (attribute, clip) = self.paints(depth - 1, ink, eraser), self.clip(
                depth
            )
            return f"<g {attribute}>{content}</g>", lambda under: under - clip | lay(under) & clip
        element, region = self.figure(self.random)
        if self.random.random() < 0.35:
            return f'{element} fill="{eraser}"/>', lambda under: under - region
        return f'{element} fill="{ink}"/>', lambda under: under | region

    def clip(self, depth):
        if self.random.random() < 0.5:
            elements, regions = zip(*(self.figure(self.random) for _ in range(2)))
            tag, name, content = "clipPath", "clip-path", "/>".join(elements) + "/>"
            extent, region = "", regions[0] | regions[1]
        else:
            tag, name, (content, lay) = "mask", "mask", self.paints(depth - 1, "white", "black")
            extent = 'maskUnits="userSpaceOnUse" x="-99" y="-99" width="198" height="198"'
            region = lay(self.nothing)
        number = len(self.definitions)
        self.definitions.append(f'<{tag} id="c{number}" {extent}>{content}</{tag}>')
        return f'{name}="url(#c{number})"', region


def test_stacks_of_paint_clips_and_masks_are_laid_as_shapely_does(daemon, seeds):
    def figure(random):
        centre, radius = random.uniform(6, SIZE - 6, 2), random.uniform(3, 9)
        if random.random() < 0.3:
            element = '<circle cx="{}" cy="{}" r="{}"'.format(*centre, radius)
            return element, shapely().Point(centre).buffer(radius, 128)
        ring = star(random, centre, radius / 2, radius + 2)
        return f'<path d="{path_data([ring])}"', shapely().Polygon(ring)

    for random in seeds:
        stack = Stack(random, figure, shapely().Polygon())
        shape = svg(stack.content, f'viewBox="0 0 {SIZE} {SIZE}"')
        # GEOS leaves hairlines where a clip cuts the same paint twice.
        region = stack.region.buffer(1e-9, **SHARP).buffer(-2e-9, **SHARP)
        if region.is_empty:
            assert_shape(daemon, shape, [], None, background="white")
        else:
            assert_region(field(daemon, shape, SIZE, background="white"), region, CURVED, cut=True)


class Points:
    """A set, by the function that tells which points are in it."""

    def __init__(self, inside):
        self.inside = inside

    def __or__(self, other):
        return Points(lambda points: self.inside(points) | other.inside(points))

    def __and__(self, other):
        return Points(lambda points: self.inside(points) & other.inside(points))

    def __sub__(self, other):
        return Points(lambda points: self.inside(points) & ~other.inside(points))


def test_stacks_whose_edges_coincide_leave_no_seam_and_no_sliver(daemon, seeds):
    for random in seeds:
        place, rings = Placing(random), []

        def figure(random):
            fresh = not rings or random.random() < 0.8
            rings.append(grid_lines(random, 1)[0] if fresh else rings[random.integers(len(rings))])
            return f'<path d="{path_data(rings[-1:])}"', Points(filled(rings[-1:]))

        stack = Stack(random, figure, Points(filled([])))
        edges = place(boundary(edges_of(rings, closed=True), stack.region.inside))
        inside = place.inside(stack.region.inside)
        assert_shape(daemon, place.file(stack.content), edges, inside, background="white")


def stroke_parts(line, closed, half, cap, join, limit):
    """The pieces that SVG defines a stroke by."""
    edges = edges_of([line], closed)
    edges = edges[(edges[:, 0] != edges[:, 1]).any(1)]
    if len(edges) == 0:
        x, y = line[0]
        dots = {"round": shapely().Point(x, y).buffer(half, 128), "butt": shapely().Polygon()}
        return [dots.get(cap, shapely().box(x - half, y - half, x + half, y + half))]
    ways = edges[:, 1] - edges[:, 0]
    ways *= half / np.hypot(*ways.T)[:, None]
    sides = ways @ [[0, 1], [-1, 0]]
    parts = [shapely().Polygon([a + s, b + s, b - s, a - s]) for (a, b), s in zip(edges, sides)]

    def sector(centre, middle, angle):
        turns = np.arctan2(*middle[::-1]) + np.linspace(-angle / 2, angle / 2, 257)
        return shapely().Polygon(
            [centre, *(centre + half * np.stack([np.cos(turns), np.sin(turns)], 1))]
        )

    for at, out, side in [(edges[0, 0], -ways[0], sides[0]), (edges[-1, 1], ways[-1], sides[-1])]:
        if cap == "square" and not closed:
            parts.append(
                shapely().Polygon([at + side, at + side + out, at - side + out, at - side])
            )
        elif cap == "round" and not closed:
            parts.append(sector(at, out, np.pi))
    for k in range(not closed, len(edges)):
        at, before, after = edges[k, 0], ways[k - 1], ways[k]
        turn = np.arctan2(cross(before, after), before @ after)
        if abs(turn) < 1e-9:
            continue
        a, b = at - np.sign(turn) * sides[[k - 1, k]]
        cosine, sine = np.cos(turn / 2), abs(np.sin(turn / 2))
        reach = sine / cosine if cosine * limit >= 1 else 0
        reach = (limit - cosine) / sine if join == "miter-clip" and reach == 0 else reach
        tip = [] if join == "bevel" else [a + reach * before, b - reach * after]
        round_join = join == "round"
        parts.append(
            sector(at, before - after, abs(turn))
            if round_join
            else shapely().MultiPoint([at, a, b, *tip]).convex_hull
        )
    return [part for part in parts if part.area > 1e-12]


@pytest.mark.parametrize("join", ["miter", "miter-clip", "round", "bevel"])
def test_a_stroke_is_its_segments_joins_and_caps(daemon, seeds, join):
    for random in seeds:
        lines, place = grid_lines(random, 2, 2), Placing(random)
        lines = [line * random.choice([1, 1, 0.05]) for line in lines]
        cap, closed = random.choice(["butt", "round", "square"]), random.random() < 0.4
        width, limit = random.choice([0.3, 1, 2, 3, 6]), random.choice([1.1, 1.9, 4, 10])
        parts = [p for a in lines for p in stroke_parts(a, closed, width / 2, cap, join, limit)]
        content = (
            f'<path d="{path_data(lines, "Z" * closed)}M-7-7h1" fill="none" stroke="red" '
            f'stroke-width="{width}" stroke-linecap="{cap}" stroke-linejoin="{join}" '
            f'stroke-miterlimit="{limit}"/>'
        )
        parts += stroke_parts(np.array([[-7, -7], [-6, -7]]), False, width / 2, cap, join, limit)
        actual = field(daemon, place.file(content), SIZE)
        within = CURVED if "round" in (cap, join) else STRAIGHT
        assert_region(actual, place.region(union(parts)), within)


def test_a_round_stroke_is_all_within_half_its_width_of_the_curve(daemon, seeds):
    for random in seeds:
        controls, place = grid_lines(random, 1, 4)[0][:4], Placing(random)
        width = random.choice([0.3, 1, 3, 6])
        content = (
            '<path d="M{} {}C{} {} {} {} {} {}" '.format(*controls.flat)
            + f'fill="none" stroke="red" stroke-width="{width}" stroke-linecap="round"/>'
        )
        edges = edges_of([shapely().LineString(bezier(*controls)).simplify(1e-4).coords])
        outside = distances(pixel_centres(SIZE, SIZE), place(edges)) - width / 2 * place.scale
        actual = field(daemon, place.file(content), SIZE).ravel()
        # Where the stroke overlaps itself, the way out is longer than from one stretch of it.
        assert np.maximum(actual, 0) == pytest.approx(np.maximum(outside, 0), abs=CURVED)
        assert (actual < outside + CURVED).all()
