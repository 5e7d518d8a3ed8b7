"""Shapes for the tests, and their true distances by brute force and by shapely.

Edges are an array of [start, end]. `inside` is a function from an array of points to booleans.
"""

import numpy as np
import pytest
from asking import FLOATS, array_of

STRAIGHT, CURVED = 1e-6, 1 / 256  # how exact distances must be
GAP = 1 / 128  # a narrower one may close
ASIDE = 1e-9 * np.array([np.e, np.pi])  # moves a point off an edge that may be buried
NO_EDGES = np.zeros((0, 2, 2))


def shapely(module="geometry"):
    """Without shapely, only the tests that need it are skipped."""
    return pytest.importorskip(f"shapely.{module}")


def field(daemon, shape, width=12, **parameters):
    """Bytes go as an uploaded file."""
    request = {"width": width, "shape": shape, **FLOATS, **parameters}
    return array_of(daemon.render(**{"multipart" if type(shape) is bytes else "json": request}))


def shape_problem(daemon, shape, *words, status=400, code="bad_shape", **parameters):
    """The shape must be refused, with all of `words`."""
    reply = daemon.render(multipart={"width": 12, "shape": shape, **parameters})
    problem = reply.problem(status, code)
    assert problem["parameter"] == "shape"
    assert [word for word in words if word not in problem["detail"]] == [], problem
    return problem


def rectangle(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def bezier(*controls):
    """By de Casteljau's steps."""
    t, points = np.linspace(0, 1, 1001)[:, None], np.array(controls, float)[:, None]
    while len(points) > 1:
        points = points[:-1] * (1 - t) + points[1:] * t
    return points[0]


def arc(centre, radii, start=0, end=360, tilt=0):
    """The angles are in degrees."""
    angles = np.radians(np.linspace(start, end, 1001))
    points = (radii[0] * np.cos(angles) + 1j * radii[1] * np.sin(angles)) * 1j ** (tilt / 90)
    return np.stack([points.real, points.imag], 1) + centre


def svg(content, attributes='viewBox="0 0 12 12"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{content}</svg>'


def path_data(lines, end="Z"):
    return "".join("M" + " ".join(f"{x!r},{y!r}" for x, y in line.tolist()) + end for line in lines)


def edges_of(lines, closed=False):
    lines = [np.array([*line, line[0]] if closed else line, float) for line in lines]
    return np.concatenate([NO_EDGES, *(np.stack([a[:-1], a[1:]], 1) for a in lines)])


def pixel_centres(width, height):
    return np.stack(np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5), 2).reshape(-1, 2)


def distances(points, edges):
    along, offset = edges[:, 1] - edges[:, 0], points[:, None] - edges[:, 0]
    share = np.einsum("pek,ek->pe", offset, along) / np.maximum((along**2).sum(1), 1e-300)
    offset -= share.clip(0, 1)[..., None] * along
    return np.sqrt(np.einsum("pek,pek->pe", offset, offset).min(1, initial=np.inf))


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def windings(points, edges):
    start, end = edges[:, 0] - points[:, None], edges[:, 1] - points[:, None]
    rises = (end[..., 1] > 0).astype(int) - (start[..., 1] > 0)
    return (rises * (cross(start, end) * rises > 0)).sum(1)


def filled(rings, rule="nonzero"):
    edges = edges_of(rings, closed=True)
    return lambda points: (windings(points, edges) & (1 if rule == "evenodd" else -1)) != 0


def split(edges, cutters):
    """Cuts each edge wherever one of `cutters` meets it. Exact for whole coordinates."""
    lines = []
    for start, end in edges[(edges[:, 0] != edges[:, 1]).any(1)]:
        along = end - start
        sides = cross(along, cutters - start)
        meets = (sides[:, 0] * sides[:, 1] <= 0) & (sides[:, 0] != sides[:, 1])
        places, sides = (cutters[meets] - start) @ along / (along @ along), sides[meets]
        shares = cross(sides, places) / (sides[:, 0] - sides[:, 1])
        shares = np.unique([0, 1, *shares.clip(0, 1).round(13)])
        lines.append(start + shares[:, None] * along)
    pieces = edges_of(lines)
    return pieces[np.hypot(*(pieces[:, 1] - pieces[:, 0]).T) > 1e-9]


def boundary(edges, inside):
    """The pieces of `edges` that have the inside on just one side."""
    pieces = split(edges, edges)
    normal = (pieces[:, 1] - pieces[:, 0]) @ [[0, 1], [-1, 0]]
    middle, step = pieces.mean(1), 1e-9 * normal / np.hypot(*normal.T)[:, None]
    return pieces[inside(middle + step) != inside(middle - step)]


def outline_of(region):
    """The edges and the inside of shapely's polygons."""
    rings = [
        r.coords for p in getattr(region, "geoms", [region]) for r in (p.exterior, *p.interiors)
    ]
    return edges_of(rings), lambda points: shapely("vectorized").contains(region, *points.T)


def union(parts):
    """Of convex parts. Each grows a little, or shapely leaves slivers between those that touch."""
    growth = 1 + 1e-8
    return shapely("ops").unary_union(
        [shapely("affinity").scale(part, growth, growth, origin="centroid") for part in parts]
    )


def assert_distances(actual, edges, inside, within=STRAIGHT, lines=NO_EDGES, pitch=(1, 1)):
    """The canvas starts at 0,0. `lines` have no width, and lie outside."""
    points, actual = pixel_centres(*actual.shape[::-1]), actual.ravel()
    is_inside = inside(points + ASIDE)
    r = distances(points * pitch, np.concatenate([edges, lines]) * pitch)
    expected = np.where(is_inside, -r, r)
    wrong = ~(np.abs(actual - expected) <= within * max(pitch))
    assert not wrong.any(), list(zip(points[wrong], actual[wrong], expected[wrong]))[:5]


def assert_rings(actual, rings, within=STRAIGHT):
    """The rings must not cross."""
    assert_distances(actual, edges_of(rings, closed=True), filled(rings, "evenodd"), within)
