"""What a user would do without the daemon, in process: draw with numpy or CuPy, then encode."""

import functools
import io
from typing import Any, Callable

import cv2
import numpy as np
from PIL import Image

from workloads import Workload

JPEG_QUALITY = 90  # the daemon's default


@functools.cache
def cupy_kernel(expression: str) -> Any:
    import cupy

    source = f"""
        const double x = i % w - cx, y = i / w - cy, r = sqrt(x * x + y * y);
        level = ({expression}) * 255 + 0.5;
    """
    return cupy.ElementwiseKernel("int32 w, float64 cx, float64 cy", "uint8 level", source)


def draw(workload: Workload, width: int, backend: str) -> Any:
    """The levels, in host memory. CuPy compiles on the first call, which is never timed."""
    if backend == "cpu":
        return workload.levels(np, width)
    import cupy

    if not workload.cuda:
        return workload.levels(cupy, width).get()
    levels = cupy.empty((width, width), "u1")
    cupy_kernel(workload.cuda)(width, *map(float, workload.centre(width, width)), levels)
    return levels.get()


def with_opencv(workload: Workload, width: int, backend: str) -> Any:
    return cv2.imencode(workload.suffix, draw(workload, width, backend))[1]


def with_pillow(workload: Workload, width: int, backend: str) -> Any:
    file = io.BytesIO()
    Image.fromarray(draw(workload, width, backend)).save(file, workload.suffix[1:])
    return file.getbuffer()


def pillow_png_size(levels: Any) -> int:
    """Of the file that Pillow makes of these pixels, whose channels are in OpenCV's order."""
    if levels.ndim == 3:
        levels = levels[..., [2, 1, 0, 3][: levels.shape[2]]]
    file = io.BytesIO()
    Image.fromarray(levels).save(file, "png")
    return file.tell()


def opencv_jpeg_writer(levels: Any) -> Callable[[], Any]:
    return lambda: cv2.imencode(".jpeg", levels, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])


def bus_copy(size: int) -> Callable[[], Any]:
    """Copies `size` bytes from the GPU to pinned memory: the least that the bus can take."""
    import cupy
    import cupyx

    source, target = cupy.zeros(size, "u1"), cupyx.empty_pinned(size, "u1")
    return lambda: source.get(out=target)
