"""The cache never changes an answer."""

import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2]))

from random_sources import source_fields  # noqa: E402

# Each changes how some upload is read or indexed.
READING_OPTIONS = [
    {"fill": "none"},
    {"fill": "evenodd"},
    {"view": "fit"},
    {"view": "0,0,w,w/2"},
    {"margin": 1},
    {"pitch": "1,3"},
    {"xy": "2,1"},
    {"periodic": "x"},
    {"combine": "max"},
    {"invert": "true"},
    {"border": "closed"},
    {"edge": "centers"},
    {"channel": "grey"},
    {"threshold": "w*3"},
    {"threshold": "w*3", "width": 31},
    {"threshold": "frames*60", "frames": 2},
    {"height": 17},
    {"threshold": "frames*60", "frames": 3},
    {"interp": "pchip"},
    {"columns": "2,1"},
    {"background": "none"},
    {"edge": "smooth"},
    {"pitch": "view"},
    {"f": "nx"},
    {"crs": "EPSG:4326"},
    {"crs": "EPSG:32633"},
    {"tile": "2/2/1"},
    {"antimeridian": "crossed"},
]


def metric(daemon, name):
    return daemon.metrics()[f"radiald_cache_{name}"]


def test_replies_are_the_same_with_the_cache_cold_warm_full_and_off(start_daemon, backend):
    off, full, roomy = (
        start_daemon("--cache", size, backend=backend) for size in ("0", "24K", "64M")
    )
    drawn = 0
    for seed in range(40):
        rng = random.Random(seed)
        fields = {**source_fields(rng), "format": "npy"}
        for option in [{}, *READING_OPTIONS, {}]:
            request = {**fields, **option}
            expected = off.render(multipart=request)
            if expected.status != 200 and expected.json()["code"] == "bad_parameter":
                continue
            drawn += expected.status == 200
            for daemon in (full, roomy, roomy):
                reply = daemon.render(multipart=request)
                assert (reply.status, reply.body) == (expected.status, expected.body), request
                assert reply.headers["ETag"] == expected.headers["ETag"]
    assert (
        drawn > 150 and metric(roomy, "hits_total") > drawn and metric(full, "evictions_total") > 50
    )
    assert metric(off, "hits_total") == metric(off, "bytes") == 0
    assert 0 < metric(full, "bytes") <= 24 << 10
