"""No job holds up the others: not a misjudged one, an abandoned one, or one with a big upload."""

import re
import socket
import time

import numpy as np
import pytest

from harness import multipart_body, wait_for
from service_jobs import (
    BIG,
    HOLD_BIG,
    SMALL,
    check_big,
    check_small,
    disc,
    long_table,
    pixels_of,
    submit,
)

pytestmark = pytest.mark.service

# Counts as small, and takes as long as the fault is armed.
MISJUDGED = "width=200&f=r<10"
# An upload counts as big by its bytes, and long rows are the quickest to read.
BIG_TABLE = long_table(5000).replace(b",", b"," + 400 * b" ")
SMALL_TABLE = long_table(50)


def upload(daemon, query, table, path="/v1/render"):
    body, media_type = multipart_body({"table": table})
    return daemon.connect().send("POST", f"{path}?{query}", body, {"Content-Type": media_type})


def held_upload(daemon, faults):
    """Returns its connection once a worker has begun to read it."""
    faults.arm("hold-upload")
    faults.arm("reading")
    connection = upload(daemon, "width=4", BIG_TABLE)
    wait_for(lambda: faults.has_struck("reading"), "the reading to begin")
    return connection


@pytest.mark.parametrize("encoder", ["fast", "small"])
def test_small_jobs_pass_misjudged_ones_which_still_get_their_images(busy, faults, encoder):
    daemon, running = busy()
    faults.arm("no-preempt")
    faults.arm("hold-200")
    # On either side of the small ones are more than there are spare workers.
    run = 6 * [f"{MISJUDGED}&encoder={encoder}"]
    misjudged, small = [], []
    for count, query in enumerate([*run, SMALL, SMALL, *run]):
        (small if query == SMALL else misjudged).append(submit(daemon, query))
        daemon.wait_for_gauges(jobs_running=2, queue_depth=count)
    faults.clear("no-preempt")
    for connection in small:
        check_small(connection.receive().ok())

    faults.clear_all()
    check_big(running.receive().ok())
    for connection in misjudged:
        assert np.array_equal(pixels_of(connection.receive().ok()), disc(200, 10))
    daemon.wait_for_gauges(jobs_running=0, queue_depth=0, memory_used_bytes=0)


def test_an_icon_passes_a_crowd_of_uploads_that_also_count_as_small(busy, faults):
    daemon, _running = busy()
    faults.arm("no-preempt")
    faults.arm("hold-34")
    first = submit(daemon, "width=34&f=r<10")
    daemon.wait_for_gauges(jobs_running=2)
    # None of these ends, so the icon gets its reply only if it is drawn before any of them.
    faults.arm("hold-200")
    crowd = [upload(daemon, "width=200", long_table(500)) for _ in range(6)]
    daemon.wait_for_gauges(queue_depth=6)
    icon = upload(daemon, "width=4", b"0,1\n9,1\n")
    daemon.wait_for_gauges(queue_depth=7)
    crowd += [upload(daemon, "width=200", long_table(500)) for _ in range(6)]
    daemon.wait_for_gauges(queue_depth=13)
    faults.clear("hold-34")
    first.receive().ok()
    assert "read" in icon.receive().headers["Server-Timing"]
    faults.clear_all()
    for connection in crowd:
        connection.receive().ok()


def test_a_preempted_job_keeps_the_upload_that_it_has_read(busy, faults):
    faults.arm("drawing", spare=1)  # the big job passes
    daemon, _running = busy()
    faults.arm("hold-34")
    misjudged = upload(daemon, "width=34&f=(r<10)*table(r)", SMALL_TABLE)
    wait_for(lambda: faults.has_struck("drawing"), "the drawing to begin")
    check_small(daemon.render(SMALL).ok())
    daemon.wait_for_gauges(jobs_running=1, queue_depth=1)
    faults.clear_all()
    assert np.array_equal(pixels_of(misjudged.receive().ok()), disc(34, 10))


def test_small_jobs_pass_short_uploads_that_are_slow_to_read_which_start_again(busy, faults):
    daemon, _running = busy()
    query = "width=8&view=0,0,8,8&shape=M2,2H6V6H2zM{0},0&table=0,1%0A9{0},1&f=(d<0)*table(r)"
    faults.arm("hold-shape")
    # More than there are spare workers. They differ, since equal uploads would share one read.
    slow = [submit(daemon, query.format(number)) for number in range(8)]
    daemon.wait_for_gauges(jobs_running=3, queue_depth=6)
    for _ in slow:
        check_small(daemon.render(SMALL).ok())

    faults.clear_all()
    for connection in slow:
        assert np.array_equal(pixels_of(connection.receive().ok()), np.pad(np.full((4, 4), 255), 2))
    daemon.wait_for_gauges(jobs_running=0, memory_used_bytes=0)


def test_abandoned_jobs_that_cannot_be_interrupted_give_way_to_the_next(start_seam, faults):
    daemon = start_seam("--workers", "1", "--timeout", "3600")
    faults.arm("hold-202")
    for abandoned in range(1, 4):
        with submit(daemon, f"{BIG.replace('201', '202')}&encoder=small"):
            daemon.wait_for_gauges(jobs_running=abandoned, queue_depth=0)
        check_big(daemon.render(BIG).ok())
    faults.clear("hold-202")
    daemon.wait_for_gauges(jobs_running=0, memory_used_bytes=0)

    # The spare workers that were started do not add to --workers.
    faults.arm(HOLD_BIG)
    jobs = [submit(daemon, BIG) for _ in range(3)]
    daemon.wait_for_gauges(jobs_running=1, queue_depth=len(jobs) - 1)


def test_a_job_stops_when_its_client_leaves_after_a_half_close(busy):
    daemon, running = busy("--timeout", "3600")
    running.socket.shutdown(socket.SHUT_WR)
    assert running.socket.recv(100).startswith(b"HTTP/1.1 100")
    running.close()
    daemon.wait_for_gauges(jobs_running=0, memory_used_bytes=0)


def test_small_uploads_and_probes_pass_big_uploads_that_are_being_read(start_seam, faults):
    daemon = start_seam("--workers", "2")
    faults.arm("hold-upload")
    big = [upload(daemon, "width=4", BIG_TABLE + number * b"\n") for number in range(8)]
    daemon.wait_for_gauges(jobs_running=3, queue_depth=5)
    assert daemon.get("/healthz").status == 200
    assert upload(daemon, "width=4", SMALL_TABLE).receive().status == 200
    assert daemon.render(json={"width": 4, "table": [[r, 1] for r in range(500)]}).status == 200
    faults.clear("hold-upload")
    for connection in big:
        assert np.all(pixels_of(connection.receive().ok()) == 255)


def test_an_upload_is_read_first_and_then_waits_in_the_lane_of_its_drawing(busy, faults):
    daemon, _running = busy()
    assert upload(daemon, "width=4", BIG_TABLE).receive().status == 200
    heavy = "width=202&samples=16&f=cos(r)>-2*table(r)"
    upload(daemon, heavy, b"0,1\n1,0\n1,1\n").receive().problem(400, "bad_table")
    waiting = upload(daemon, heavy, SMALL_TABLE)
    daemon.wait_for_gauges(jobs_running=1, queue_depth=1)
    faults.clear(HOLD_BIG)
    assert waiting.receive().status == 200


def test_jobs_whose_uploads_are_read_still_count_against_the_queue(busy):
    daemon, _running = busy("--queue", "1")
    heavy = "width=202&samples=16&f=cos(r)>-2*table(r)"
    waiting = upload(daemon, heavy, SMALL_TABLE)
    daemon.wait_for_gauges(jobs_running=1, queue_depth=1)
    assert (
        "queue" in upload(daemon, heavy, SMALL_TABLE).receive().problem(503, "overloaded")["detail"]
    )
    waiting.close()


@pytest.mark.parametrize("path", ["/v1/render", "/v1/inspect"])
def test_the_deadline_covers_reading(start_seam, faults, path):
    daemon = start_seam("--timeout", "0.1")
    faults.arm("hold-upload")
    upload(daemon, "width=4", BIG_TABLE, path).receive().problem(504, "timeout")
    daemon.wait_for_gauges(jobs_running=0, memory_used_bytes=0)


def test_reading_stops_when_the_client_leaves(start_seam, faults):
    daemon = start_seam("--timeout", "3600")
    held_upload(daemon, faults).close()
    daemon.wait_for_gauges(jobs_running=0, memory_used_bytes=0)


def test_an_upload_is_not_read_for_a_client_that_has_the_image(start_seam, faults):
    daemon = start_seam()
    tag = daemon.render("width=4", multipart={"table": BIG_TABLE}).headers["ETag"]
    faults.arm("hold-upload")
    again = daemon.render("width=4", multipart={"table": BIG_TABLE}, headers={"If-None-Match": tag})
    assert again.status == 304


def test_the_time_of_reading_is_shown_apart_from_that_of_drawing(start_seam, faults):
    daemon = start_seam()
    assert "read" not in daemon.render(SMALL).headers["Server-Timing"]
    connection = held_upload(daemon, faults)
    time.sleep(0.1)
    faults.clear("hold-upload")
    headers = connection.receive().headers
    times = {
        name: float(ms) for name, ms in re.findall(r"(\w+);dur=([\d.]+)", headers["Server-Timing"])
    }
    assert list(times) == ["queue", "read", "render"] and times["read"] >= 100

    entry = daemon.log_entry(headers["X-Request-Id"])
    assert (entry["read_ms"], entry["render_ms"]) == (times["read"], times["render"])
    assert sum(times.values()) <= entry["duration_ms"]
    wait_for(lambda: daemon.metrics()["radiald_read_duration_seconds_count"] == 1)
