"""What is read is kept and shared, within its bounds, whatever happens to the requests."""

import os
import re

import numpy as np
import pytest
from asking import array_of, png_of
from harness import wait_for
from service_jobs import BULKY, SMALL, check_bulky, check_small, submit

pytestmark = pytest.mark.service

ROW = "width=8&height=1&format=npy&depth=64"
NAMED = f"{ROW}&shape=source:wall.txt"


def wall(x, padding=100_000):
    """Path data that is inside to the left of x, and long enough to be no small job."""
    return f"M-99 -99H{x}V99H-99Z".encode() + b" " * padding


def check_wall(reply, x):
    assert array_of(reply).tolist() == [list(np.arange(8) + 0.5 - x)]


def was_kept(reply):
    return {"hit": True, "miss": False}[
        re.search(r"read;dur=[\d.]+;desc=(\w+)", reply.headers["Server-Timing"])[1]
    ]


def counts(daemon):
    metrics = daemon.metrics()
    return [metrics[f"radiald_cache_{name}_total"] for name in ("hits", "misses", "evictions")]


def scattered(seed, count=5000):
    """Points that lie far below the row, and one in it at x = seed."""
    far = "".join(f"{i},{1000 + i * 7919 % 997}\n" for i in range(count))
    return {"points": f"x,y\n{seed},0\n{far}".encode()}


def check_scattered(reply, seed):
    assert array_of(reply).tolist() == [list(abs(np.arange(8) - seed))]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources/wall.txt").write_bytes(wall(3))
    return tmp_path / "sources"


@pytest.fixture
def held(start_seam, faults, folder):
    """A daemon that is in the middle of its first read of wall.txt, and the request that began it.
    The fault `decode` strikes if anything is decoded a second time."""

    def start(*flags, hold="hold-shape", backend="cpu"):
        daemon = start_seam("--sources", str(folder), *flags, backend=backend)
        faults.arm(hold)
        faults.arm("reading")
        faults.arm("decode", spare=1)
        first = submit(daemon, NAMED)
        wait_for(lambda: faults.has_struck("reading"), "the read to begin")
        return daemon, first

    return start


def test_a_source_is_kept_across_all_that_is_drawn(start_daemon, backend):
    daemon = start_daemon(backend=backend)
    uploads = {"points": b"x,y\n1,2\n", "shape": wall(3, 0), "mask": png_of(np.eye(8))}
    others = [
        "f=sin(d)",
        "window=1,1,4,4&f=d",
        "samples=2",
        "frames=3",
        "colors=magma",
        "format=tiff",
    ]
    for upload in uploads.items():
        assert not was_kept(daemon.render("width=8", multipart=[upload]))
        assert all(
            was_kept(daemon.render(f"width=8&{other}", multipart=[upload])) for other in others
        )
        assert not was_kept(daemon.render("width=9", multipart=[upload]))
    table = {"table": b"0,0\n9,1\n"}
    assert [was_kept(daemon.render(f"width={w}", multipart=table)) for w in (8, 9)] == [False, True]
    assert counts(daemon) == [19, 7, 0]
    assert daemon.metrics()["radiald_cache_bytes"] > 0


def test_many_first_requests_share_one_read_and_hold_no_worker(held, faults):
    daemon, first = held("--workers", "2")
    others = [submit(daemon, f"{NAMED}&f=d*{i}/{i}") for i in range(1, 8)]
    others.append(submit(daemon, f"{NAMED}&pitch=1,2"))  # which needs another index
    daemon.wait_for_gauges(queue_depth=8, jobs_running=1)
    check_small(daemon.render(SMALL).ok())
    check_bulky(daemon.render(BULKY).ok())
    faults.clear("hold-shape")
    for connection in [first, *others]:
        check_wall(connection.receive(), 3)
    assert counts(daemon)[:2] == [7, 2] and not faults.has_struck("decode")


@pytest.mark.parametrize("ending", ["leaves", "times out"])
def test_a_read_outlasts_its_first_request(held, faults, ending):
    daemon, first = held(*(["--timeout", "1"] if ending == "times out" else []))
    wait_for(lambda: (faults.directory / "decode").stat().st_size == 0, "the decoding")
    if ending == "leaves":
        first.close()
        wait_for(lambda: '"status":499' in daemon.log_text(), "the daemon to see it leave")
    else:
        first.receive().problem(504, "timeout")
    faults.clear("hold-shape")
    daemon.wait_for_gauges(jobs_running=0)
    reply = daemon.render(NAMED)
    check_wall(reply, 3)
    assert was_kept(reply) and not faults.has_struck("decode")


def test_another_request_takes_over_an_upload_whose_sender_left(start_seam, faults):
    daemon = start_seam()
    faults.arm("hold-shape")
    form = (
        "POST",
        f"/v1/render?{ROW}",
        b"shape=" + wall(5),
        {"Content-Type": "application/x-www-form-urlencoded"},
    )
    faults.arm("reading")
    first = daemon.connect().send(*form)
    wait_for(lambda: faults.has_struck("reading"), "the read to begin")
    faults.arm("reading")
    second = daemon.connect().send(*form)
    first.close()
    wait_for(lambda: faults.has_struck("reading"), "the second read")
    faults.clear("hold-shape")
    check_wall(second.receive(), 5)


@pytest.mark.parametrize("change", ["replaced", "removed", "unreadable", "rewritten", "disguised"])
def test_a_file_that_changes_during_a_read_never_gives_a_mixed_answer(held, faults, folder, change):
    daemon, first = held(hold="hold-upload")
    path, before = folder / "wall.txt", (folder / "wall.txt").stat()
    if change == "replaced":
        (folder / ".new").write_bytes(wall(6))
        (folder / ".new").rename(path)
    elif change == "removed":
        path.unlink()
    elif change == "unreadable":
        path.chmod(0)
    else:
        path.write_bytes(wall(6))
        os.utime(path, ns=(0, before.st_mtime_ns + (change == "rewritten") * 10**9))
    faults.clear("hold-upload")

    if change in ("rewritten", "disguised"):
        assert "being written" in first.receive().problem(503, "overloaded")["detail"]
    else:
        check_wall(first.receive(), 3)
    if os.access(path, os.R_OK):  # as it is to root, whatever its mode
        check_wall(daemon.render(NAMED), 3 if change == "unreadable" else 6)
    else:
        daemon.render(NAMED).problem(404, "not_found")


@pytest.mark.parametrize(
    "upload, content",
    [("shape", b'{"type": "Polygon", "coordinates": [[[0, 0],'), ("points", b"a,b,c\n1,2,3\n")],
)
def test_a_damaged_file_is_not_read_anew_for_each_request(
    start_seam, faults, folder, upload, content
):
    (folder / "bad").write_bytes(content)
    daemon = start_seam("--sources", str(folder))
    faults.arm("decode", spare=1)
    problems = [
        daemon.render(f"width={w}&{upload}=source:bad").problem(400, f"bad_{upload}")
        for w in (4, 4, 5)
    ]
    assert problems[0] == problems[1] == problems[2] and not faults.has_struck("decode")
    assert ("columns" in problems[0]) == (upload == "points")


def test_a_job_keeps_its_source_while_the_cache_turns_over(start_seam, faults, backend):
    daemon = start_seam("--cache", "600K", "--workers", "2", backend=backend)
    check_scattered(daemon.render(ROW, multipart=scattered(0)), 0)
    faults.arm("hold-7")
    form = b"points=" + scattered(0)["points"]
    slow = daemon.connect().send(
        "POST",
        f"/v1/render?{ROW}&window=0,0,7,1&samples=1",
        form,
        {"Content-Type": "application/x-www-form-urlencoded"},
    )
    wait_for(lambda: sum(counts(daemon)[:2]) == 2, "the job to have its source")
    for seed in range(1, 8):
        check_scattered(daemon.render(ROW, multipart=scattered(seed)), seed)
    assert counts(daemon)[2] >= 7
    faults.clear("hold-7")
    reply = slow.receive()
    assert was_kept(reply) and array_of(reply).tolist() == [list(range(7))]


def test_the_cache_gives_way_before_a_job_is_refused(start_daemon):
    daemon = start_daemon("--memory", "24M", "--cache", "24M")
    for seed in range(8):
        check_scattered(daemon.render(ROW, multipart=scattered(seed, 40_000)), seed)
    assert daemon.metrics()["radiald_cache_bytes"] > 10 << 20
    check_bulky(daemon.render(BULKY).ok())
    assert daemon.metrics()["radiald_cache_bytes"] < 8 << 20
    assert was_kept(daemon.render(ROW, multipart=scattered(7, 40_000)))


def test_a_file_that_does_not_fit_is_drawn_and_the_log_names_the_flag(start_daemon, folder):
    (folder / "many.csv").write_bytes(scattered(2, 40_000)["points"])
    query = f"{ROW}&points=source:many.csv"
    daemon = start_daemon("--sources", str(folder), "--cache", "100K")
    check_wall(daemon.render(NAMED), 3)
    for _ in range(3):
        reply = daemon.render(query)
        check_scattered(reply, 2)
        assert not was_kept(reply)
    assert was_kept(daemon.render(NAMED))
    daemon.stop()
    (size,) = re.findall(r"many\.csv.* --cache (\w+) would keep it", daemon.log_text())
    daemon = start_daemon("--sources", str(folder), "--cache", size)
    assert [was_kept(daemon.render(query)) for _ in range(2)] == [False, True]


def test_a_big_read_that_may_not_fit_is_refused_before_it_starts(start_seam, faults, folder):
    for name in "ab":
        (folder / name).write_bytes(wall(ord(name) - 95, 3 << 20))
    daemon = start_seam("--sources", str(folder), "--memory", "40M", "--workers", "2")
    faults.arm("hold-shape")
    faults.arm("decode", spare=1)
    first = submit(daemon, f"{ROW}&shape=source:a")
    wait_for(lambda: (faults.directory / "decode").stat().st_size == 0, "the decoding")
    daemon.render(f"{ROW}&shape=source:b").problem(503, "overloaded")
    assert not faults.has_struck("decode")
    faults.clear("hold-shape")
    check_wall(first.receive(), 2)
    daemon.wait_for_gauges(memory_used_bytes=0)
    check_wall(daemon.render(f"{ROW}&shape=source:b"), 3)


def test_a_daemon_that_loses_its_gpu_ends_cleanly_with_sources_kept(held, faults, backend):
    daemon, first = held(backend=backend)
    faults.clear("hold-shape")
    check_wall(first.receive(), 3)
    faults.arm("lost")
    daemon.render(NAMED).problem(503, "unavailable")
    daemon.wait(status=1)
