"""Starting, stopping, failed allocations and a lost GPU, through the faults of tests/seam."""

import contextlib
import itertools
import os
import select
import signal
import socket
import threading

import numpy as np
import pytest

from harness import Connection, wait_for
from service_jobs import (
    BIG,
    BULKY,
    HOLD_BIG,
    SMALL,
    check_big,
    check_bulky,
    check_small,
    disc,
    long_table,
    pixels_of,
    submit,
)

pytestmark = pytest.mark.service


def check_unavailable(reply, cause):
    assert cause in reply.problem(503, "unavailable")["detail"]
    assert int(reply.headers["Retry-After"]) >= 1


def begin_upload(daemon):
    """A request that the daemon has accepted, and whose body, SMALL, is yet to be sent."""
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Content-Length": len(SMALL),
        "Expect": "100-continue",
    }
    connection = daemon.connect().send("POST", "/v1/render", None, headers)
    connection.socket.recv(100)
    return connection


@contextlib.contextmanager
def while_starting(start_seam, faults, *flags):
    """Gives two connections to a daemon whose engine does not open until the block ends."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    faults.arm("hold-start")
    starter = threading.Thread(target=start_seam, args=["--listen", f"127.0.0.1:{port}", *flags])
    starter.start()

    def connect():
        try:
            return Connection("127.0.0.1", port)
        except ConnectionRefusedError:
            return None

    try:
        yield wait_for(connect), connect()
    finally:
        faults.clear("hold-start")
        starter.join()


def test_an_early_job_keeps_its_deadline(start_seam, faults):
    with while_starting(start_seam, faults, "--timeout", "0.5") as (probes, early):
        # A connection that has never been used would be cut after 2 s.
        check_unavailable(probes.send("GET", "/readyz").receive(), "starting")
        early.send("GET", f"/v1/render?{SMALL}").receive().problem(504, "timeout")
        assert b"radiald_queue_depth 0" in probes.send("GET", "/metrics").receive().body


def test_a_starting_daemon_is_not_ready_and_lets_early_jobs_wait(start_seam, faults):
    with while_starting(start_seam, faults) as (probes, early):
        check_unavailable(probes.send("GET", "/readyz").receive(), "starting")
        assert probes.send("GET", "/healthz").receive().status == 200
        early.send("GET", f"/v1/render?{SMALL}")
        wait_for(lambda: b"radiald_queue_depth 1" in probes.send("GET", "/metrics").receive().body)
    check_small(early.receive().ok())
    assert probes.send("GET", "/readyz").receive().status == 200


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_signal_fails_readiness_and_finishes_what_was_accepted(
    start_seam, faults, radiald, stop
):
    daemon = start_seam("--workers", "1")
    unread = submit(daemon, BULKY)
    unread.socket.recv(1, socket.MSG_PEEK)
    uploading = begin_upload(daemon)
    faults.arm(HOLD_BIG)
    jobs = [submit(daemon, BIG) for _ in range(2)]
    idle = daemon.connect()
    daemon.wait_for_gauges(jobs_running=1, queue_depth=1)

    os.kill(daemon.pid, stop)
    daemon.wait_for_gauges(ready=0)
    check_unavailable(daemon.get("/readyz"), "shutting down")
    check_unavailable(daemon.render(SMALL), "shutting down")
    assert daemon.get("/healthz").status == 200
    health = radiald("health", "--listen", f"{daemon.host}:{daemon.port}")
    assert health.returncode == 1 and b"shutting down" in health.stderr

    faults.clear(HOLD_BIG)
    for connection in jobs:
        reply = connection.receive()
        check_big(reply.ok())
        assert reply.headers["Connection"] == "close"
    uploading.socket.sendall(SMALL.encode())
    check_small(uploading.receive().ok())
    check_bulky(unread.receive().ok())
    daemon.wait(0)
    assert idle.is_closed()


@pytest.mark.parametrize("encoder", ["fast", "stb", "small"])
def test_a_second_signal_gives_up_the_jobs_and_ends_cleanly(start_seam, faults, encoder):
    daemon = start_seam("--workers", "1", "--timeout", "3600")
    faults.arm(HOLD_BIG)
    jobs = [submit(daemon, f"{BIG}&encoder={encoder}") for _ in range(2)]
    daemon.wait_for_gauges(jobs_running=1, queue_depth=1)
    daemon.terminate()
    daemon.wait_for_gauges(ready=0)
    daemon.terminate()
    for connection in jobs:
        check_unavailable(connection.receive(), "shutting down")
    daemon.wait(0)


@pytest.mark.parametrize("second_signal", [True, False], ids=["second signal", "past the timeout"])
def test_an_upload_that_outlasts_the_shutdown_gets_503(start_daemon, second_signal):
    daemon = start_daemon("--timeout", "0.1", "--cors", "*")
    headers = {"Content-Type": "application/json", "Content-Length": 32 << 20, "X-Request-Id": "up"}
    uploading = daemon.connect().send(
        "POST", "/v1/render", None, headers | {"Expect": "100-continue"}
    )
    uploading.socket.recv(100)
    daemon.terminate()
    daemon.wait_for_gauges(ready=0)
    if second_signal:
        daemon.terminate()
    # As curl does, it sends until there is a reply. Any slower, and it would be cut for stalling.
    while not select.select([uploading.socket], [], [], 0.1)[0]:
        uploading.socket.sendall(b" " * (32 << 10))
    reply = uploading.receive()
    uploading.close()
    check_unavailable(reply, "shutting down")
    assert reply.headers["Connection"] == "close"
    assert reply.headers["Access-Control-Allow-Origin"] == "*"
    daemon.wait(0)
    assert daemon.log_entry("up")["status"] == 503


def check_ends_as_broken(daemon, jobs, uploading):
    """The unfinished upload keeps the daemon draining for as long as the checks take."""
    for connection in jobs:
        check_unavailable(connection.receive(), "lost its GPU")
    for path in ["/healthz", "/readyz", f"/v1/render?{SMALL}"]:
        check_unavailable(daemon.get(path), "lost its GPU")
    uploading.socket.sendall(SMALL.encode())
    check_unavailable(uploading.receive(), "lost its GPU")
    daemon.wait(1)
    assert "The GPU is lost" in daemon.log_text()


def test_a_lost_engine_fails_the_probes_and_the_jobs_and_ends_the_process(start_seam, faults):
    daemon = start_seam("--workers", "1", "--timeout", "3600")
    faults.arm(HOLD_BIG)
    jobs = [submit(daemon, BIG) for _ in range(3)]
    daemon.wait_for_gauges(jobs_running=1, queue_depth=2)
    uploading = begin_upload(daemon)
    faults.arm("lost")
    check_ends_as_broken(daemon, jobs, uploading)


@pytest.mark.parametrize(
    "query, body",
    [
        ("width=700&f=r<200", {}),
        ("width=40&f=r<9&format=jpeg&quality=100", {}),
        ("width=40&f=r<9&encoder=stb", {}),
        ("width=40&f=r<9&encoder=small&range=auto", {}),
        ("width=40&f=(r<9)*table(r)", {"multipart": {"table": long_table(4000)}}),
        ("width=40", {"json": {"f": "(r<9)*table(r)", "table": [[0, 1], [1, 1]]}}),
    ],
    ids=["fast", "jpeg", "stb", "small", "multipart", "json"],
)
def test_whichever_allocation_fails_it_fails_that_request_alone(start_seam, faults, query, body):
    daemon = start_seam()
    expected = disc(700, 200) if "700" in query else disc(40, 9)
    # The first allocation is the connection's own, without which there can be no reply.
    for spared in itertools.count(1):
        faults.arm("allocation", spared)
        reply = daemon.render(query, **body)
        if not faults.has_struck("allocation"):
            break
        reply.problem(503, "overloaded")
    faults.clear("allocation")
    errors = np.abs(pixels_of(reply.ok()).astype(int) - expected)
    assert spared > 10 and errors.max() <= (1 if "jpeg" in query else 0)
    daemon.wait_for_gauges(memory_used_bytes=0)


def test_a_connection_that_gets_no_memory_is_closed_and_the_next_is_served(start_seam, faults):
    daemon = start_seam()
    faults.arm("allocation")
    wait_for(daemon.connect().is_closed)
    check_small(daemon.render(SMALL).ok())
