"""JPEG, judged by what Pillow writes and reads in one piece."""

import io

import numpy as np
import pytest
from PIL import Image, JpegImagePlugin

from oracle import draw, fetch

PICTURE = dict(f="0.5+0.5*cos(r/9+x/50)", center="60,40")
LAYOUTS = pytest.mark.parametrize("extra", [{}, dict(colors="navy,gold")], ids=["grey", "colour"])


def opened(body):
    return Image.open(io.BytesIO(body))


def by_pillow(pixels, quality):
    file = io.BytesIO()
    subsampling = "4:2:0" if quality <= 90 and pixels.ndim == 3 else "4:4:4"
    Image.fromarray(pixels).save(file, "jpeg", quality=quality, subsampling=subsampling)
    return Image.open(file)


# One strip; a last strip of one row; more strips than there are restart markers; the longest sides.
@LAYOUTS
@pytest.mark.parametrize(
    "size", [(1, 1), (33, 17), (1024, 257), (8200, 150), (65500, 17), (7, 65500)]
)
def test_strips_decode_as_a_file_that_was_written_whole(daemon, extra, size):
    request = dict(width=size[0], height=size[1], **PICTURE, **extra)
    pixels = draw(daemon, **request)
    for quality in (90, 91):
        ours = opened(fetch(daemon, format="jpeg", quality=quality, **request))
        assert np.array_equal(np.asarray(ours), np.asarray(by_pillow(pixels, quality)))


def test_a_strip_of_noise_is_whole_though_it_outgrows_the_buffer(daemon):
    request = dict(width=700, f="fract(sin(x*12.9+y*78.2)*43758)")
    ours = opened(fetch(daemon, format="jpeg", quality=100, **request))
    assert np.array_equal(np.asarray(ours), np.asarray(by_pillow(draw(daemon, **request), 100)))


@pytest.mark.parametrize("quality", [1, 49, 50, 90, 91, 100])
def test_quality_means_the_same_tables_and_chroma_with_either_encoder(daemon, quality):
    request = dict(width=40, format="jpeg", quality=quality, colors="navy,gold", **PICTURE)
    fast, stb = (fetch(daemon, encoder=encoder, **request) for encoder in ("fast", "stb"))
    assert fast != stb
    assert opened(fast).quantization == opened(stb).quantization
    samplings = [JpegImagePlugin.get_sampling(opened(body)) for body in (fast, stb)]
    assert samplings == [2 if quality <= 90 else 0] * 2


@pytest.mark.parametrize("size", [(65501, 2), (2, 65535)])
def test_a_side_that_libjpeg_could_not_open_is_refused_unless_stb_is_asked_for(daemon, size):
    request = dict(width=size[0], height=size[1], format="jpeg", **PICTURE)
    problem = daemon.render(multipart=request).problem(413, "too_large")
    assert problem["parameter"] == "format"
    assert "65500" in problem["detail"] and "encoder=stb" in problem["detail"]
    assert opened(fetch(daemon, encoder="stb", **request)).size == size
