"""Reads a multi-channel field as a shader does."""

from typing import Any

import numpy as np

ZOOM = 8


def median_of(channels: Any) -> Any:
    red, green, blue = (channels[..., c] for c in range(3))
    return np.maximum(np.minimum(red, green), np.minimum(np.maximum(red, green), blue))


def enlarged(field: Any, zoom: int = ZOOM) -> Any:
    """The median after a bilinear filter, which repeats the texels of the border."""
    for axis in 1, 0:
        count = field.shape[axis]
        places = ((np.arange(count * zoom) + 0.5) / zoom - 0.5).clip(0, count - 1)
        low = places.astype(int)
        share = (places - low).reshape([-1] + [1] * (2 - axis))
        before, after = field.take(low, axis), field.take(low + 1, axis, mode="clip")
        field = before + (after - before) * share
    return median_of(field)
