"""Many clients at once, good and bad. Most telling under the sanitizers."""

import collections
import os
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from harness import wait_for
from service_jobs import disc, long_table, pixels_of, submit

pytestmark = pytest.mark.service

TABLE = long_table(3000)


def act(daemon, chance):
    """One client's request, checked. Returns its status, or 0 if the client left."""
    width, radius = chance.choice([1, 17, 64, 300, 520]), chance.randrange(1, 200)
    query = f"width={width}&f=r<{radius}"
    kind = chance.randrange(10)
    if kind == 0:
        submit(daemon, f"width=600&f=sin(x*y)<{radius}").close()
        return 0
    if kind == 1:
        return daemon.render(f"{query})").problem(400, "bad_formula")["status"]
    if kind == 2:
        return daemon.get(chance.choice(["/metrics", "/readyz"])).status
    if kind == 3:
        reply = daemon.render(f"width={width}&f=(r<{radius})*table(r)", multipart={"table": TABLE})
    else:
        reply = daemon.render(f"{query}&encoder={chance.choice(['fast', 'fast', 'small', 'stb'])}")
    if reply.status == 200:
        assert np.array_equal(pixels_of(reply.body), disc(width, radius))
    return reply.status


def test_under_overload_every_reply_is_right_and_nothing_is_kept(start_daemon, backend):
    flags = ["--workers", "2", "--queue", "3", "--memory", "16M", "--timeout", "2"]
    daemon = start_daemon(*flags, backend=backend)

    def descriptors():
        daemon.wait_for_gauges(connections=1, jobs_running=0, memory_used_bytes=0)
        return len(os.listdir(f"/proc/{daemon.pid}/fd"))

    daemon.render("width=900&f=r").ok()
    before = descriptors()
    with ThreadPoolExecutor(16) as pool:
        statuses = pool.map(lambda seed: act(daemon, random.Random(seed)), range(400))
        counts = collections.Counter(statuses)
    assert set(counts) <= {0, 200, 400, 503, 504} and counts[200] >= 50, counts
    wait_for(lambda: descriptors() <= before, "the descriptors to be closed")


def test_the_bytes_do_not_depend_on_the_load(daemon):
    query = "width=700&f=0.5+0.5*cos(r/4+3*theta)&range=auto"
    with ThreadPoolExecutor(8) as pool:
        files = set(pool.map(lambda _: daemon.render(query).ok(), range(16)))
    assert files == {daemon.render(query).ok()}
