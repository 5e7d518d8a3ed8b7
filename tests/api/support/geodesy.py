"""True distances on the WGS 84 ellipsoid, and short ways to ask for ours.

They come from pyproj where it is installed, and otherwise from Vincenty's method. A place is an
array whose last axis is longitude and latitude.
"""

import numpy as np
from asking import FLOATS, array_of

try:
    import pyproj
except ImportError:
    pyproj = None

A, F = 6378137.0, 1 / 298.257223563
B = A * (1 - F)
WORLD = [-180, 90, 180, -90]


def vincenty(lon1, lat1, lon2, lat2):
    """The azimuth at the first place, in degrees, and the metres to the second."""
    u1, u2 = (np.arctan((1 - F) * np.tan(np.radians(lat))) for lat in (lat1, lat2))
    sin1, cos1, sin2, cos2 = np.sin(u1), np.cos(u1), np.sin(u2), np.cos(u2)
    turn = span = np.radians((lon2 - lon1 + 180) % 360 - 180)
    for _ in range(30):
        east, north = cos2 * np.sin(turn), cos1 * sin2 - sin1 * cos2 * np.cos(turn)
        sine, cosine = np.hypot(east, north), sin1 * sin2 + cos1 * cos2 * np.cos(turn)
        sigma = np.arctan2(sine, cosine)
        sin_alpha = cos1 * east / np.maximum(sine, 1e-300)
        cos2_alpha = 1 - sin_alpha**2
        middle = np.where(cos2_alpha > 1e-15, cosine - 2 * sin1 * sin2 / (cos2_alpha + 1e-300), 0)
        c = F / 16 * cos2_alpha * (4 + F * (4 - 3 * cos2_alpha))
        lag = sigma + c * sine * (middle + c * cosine * (2 * middle**2 - 1))
        before, turn = turn, span + (1 - c) * F * sin_alpha * lag
        if (abs(turn - before) < 1e-15).all():
            break
    u = cos2_alpha * (A**2 / B**2 - 1)
    a = 1 + u / 16384 * (4096 + u * (u * (320 - 175 * u) - 768))
    b = u / 1024 * (256 + u * (u * (74 - 47 * u) - 128))
    inner = cosine * (2 * middle**2 - 1) - b / 6 * middle * (4 * sine**2 - 3) * (
        4 * middle**2 - 3
    )
    metres = B * a * (sigma - b * sine * (middle + b / 4 * inner))
    # It settles slowly or never between places that are nearly opposite: 19,970 km to 0.2%.
    return np.degrees(np.arctan2(east, north)), np.where(abs(turn - before) < 1e-4, metres, 19.97e6)


def inverse(first, second):
    """As vincenty(), for arrays of places that broadcast."""
    first, second = np.broadcast_arrays(np.asarray(first, float), np.asarray(second, float))
    columns = [places[..., k].flatten() for places in (first, second) for k in (0, 1)]
    found = pyproj.Geod(ellps="WGS84").inv(*columns)[::2] if pyproj else vincenty(*columns)
    return [np.reshape(values, first.shape[:-1]) for values in found]


def to_points(places, points):
    """The metres to each point, along a new last axis."""
    return inverse(places[..., None, :], points)[1]


def to_lines(places, *lines):
    """The metres to the nearest edge of any line, with edges straight in longitude and latitude."""
    lines = [np.array(line, float) for line in lines]
    starts, ends = (np.concatenate([line[part] for line in lines]) for part in np.s_[:-1, 1:])
    middle, half = np.full((*places.shape[:-1], len(starts), 1), 0.5), 0.5
    for count in [25] + [7] * 16:
        t = (middle + np.linspace(-half, half, count)).clip(0, 1)
        along = starts[:, None] + t[..., None] * (ends - starts)[:, None]
        metres = inverse(places[..., None, None, :], along)[1]
        middle = np.take_along_axis(t, metres.argmin(-1)[..., None], -1)
        half *= 2 / (count - 1)
    return metres.min((-2, -1))


def is_inside(places, *rings):
    """By the even-odd rule, in any turn round the Earth."""
    inside = np.zeros(places.shape[:-1], bool)
    for turn in range(-3, 4):
        x, y = places[..., 0] + 360 * turn, places[..., 1]
        for ring in rings:
            for (x0, y0), (x1, y1) in zip(ring[:-1], ring[1:]):
                if y0 != y1:
                    inside ^= ((y0 <= y) != (y1 <= y)) & (x0 + (y - y0) / (y1 - y0) * (x1 - x0) < x)
    return inside


def signed(places, *rings):
    return to_lines(places, *rings) * np.where(is_inside(places, *rings), -1, 1)


def assert_geodesic(actual, expected, stray=0.0):
    """To the accuracy that the manual promises."""
    size = abs(expected)
    excess = abs(actual - expected) - np.where(size <= 2e6, 1e-4, 5e-3) * size
    worst = np.unravel_index(excess.argmax(), excess.shape)
    assert excess[worst] <= 0.01 + stray, (worst, actual[worst], expected[worst])


def view_places(view, width, height):
    left, top, right, bottom = view
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return np.stack([left + x * (right - left), top + y * (bottom - top)], -1)


def tile_places(zoom, x, y, side):
    places = view_places([x, y, x + 1, y + 1], side, side) / 2**zoom
    latitudes = np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * places[..., 1]))))
    return np.stack([360 * places[..., 0] - 180, latitudes], -1)


def closed(*vertices):
    return [list(vertex) for vertex in (*vertices, vertices[0])]


def box(west, south, east, north):
    return closed((west, south), (east, south), (east, north), (west, north))


def polygons(*each):
    """Each is a list of rings."""
    return {"type": "MultiPolygon", "coordinates": list(each)}


def on_view(daemon, view, width, height, **parameters):
    request = {"crs": "EPSG:4326", "view": view, "width": width, "height": height}
    return array_of(daemon.render(json={**request, **FLOATS, **parameters}))


def on_tile(daemon, zoom, x, y, side, **parameters):
    request = {"tile": f"{zoom}/{x}/{y}", "width": side}
    return array_of(daemon.render(json={**request, **FLOATS, **parameters}))
