"""The queue, the memory budget and deadlines. Held jobs make the order of events certain."""

import re
import socket
import struct
import time

import pytest

from harness import wait_for
from service_jobs import (
    BIG,
    BULKY,
    HOLD_BIG,
    SMALL,
    check_big,
    check_bulky,
    check_small,
    long_table,
    submit,
)

pytestmark = pytest.mark.service

ENDLESS = "width=16384&samples=8&f=jn(60,x*y)"


def check_overloaded(reply, cause):
    assert cause in reply.problem(503, "overloaded")["detail"]
    assert int(reply.headers["Retry-After"]) >= 1


@pytest.mark.parametrize("capacity", [0, 3])
def test_the_queue_holds_its_number_of_jobs_and_refuses_the_next(busy, faults, capacity):
    daemon, running = busy("--queue", str(capacity))
    waiting = [submit(daemon, BIG) for _ in range(capacity)]
    daemon.wait_for_gauges(queue_depth=capacity)
    check_overloaded(daemon.render(BIG), "queue")
    assert daemon.get("/readyz").status == 200
    daemon.render("width=0&f=r").problem(400, "bad_parameter")

    faults.clear(HOLD_BIG)
    for connection in [running, *waiting]:
        check_big(connection.receive().ok())
    check_big(daemon.render(BIG).ok())


def test_small_jobs_and_uploads_do_not_wait_behind_big_jobs(busy, faults):
    daemon, _running = busy("--queue", "1")
    waiting = submit(daemon, BIG)
    daemon.wait_for_gauges(queue_depth=1)
    check_small(daemon.render(SMALL).ok())
    assert daemon.render("width=9", multipart={"table": long_table(5000)}).status == 200
    faults.clear(HOLD_BIG)
    check_big(waiting.receive().ok())


def test_a_small_job_takes_the_last_big_jobs_place_in_a_full_queue(busy, faults):
    daemon, _running = busy("--queue", "1")
    faults.arm("no-preempt")
    faults.arm("hold-33")
    first_small, last_big = submit(daemon, SMALL), submit(daemon, BIG)
    daemon.wait_for_gauges(jobs_running=2, queue_depth=1)
    second_small = submit(daemon, SMALL)
    check_overloaded(last_big.receive(), "queue")
    check_overloaded(daemon.render(SMALL), "queue")
    faults.clear("hold-33")
    check_small(first_small.receive().ok())
    check_small(second_small.receive().ok())


def test_server_timing_tells_waiting_from_rendering(busy, faults):
    daemon, running = busy()
    waiting = submit(daemon, BIG)
    daemon.wait_for_gauges(queue_depth=1)
    time.sleep(0.05)
    faults.clear(HOLD_BIG)
    for connection, stage in [(running, "render"), (waiting, "queue")]:
        timing = connection.receive().headers["Server-Timing"]
        assert float(re.search(rf"{stage};dur=([\d.]+)", timing)[1]) >= 50


def test_the_deadline_covers_both_running_and_waiting(start_seam, faults):
    daemon = start_seam("--workers", "1", "--timeout", "0.3")
    faults.arm(HOLD_BIG)
    for connection in [submit(daemon, BIG) for _ in range(3)]:
        assert "0.3 s" in connection.receive().problem(504, "timeout")["detail"]
    daemon.wait_for_gauges(jobs_running=0, queue_depth=0, memory_used_bytes=0)


@pytest.mark.parametrize("path", ["/v1/render", "/v1/inspect"])
def test_a_real_job_stops_at_its_deadline(start_daemon, backend, path):
    daemon = start_daemon("--timeout", "0.1", backend=backend)
    daemon.call(path, ENDLESS).problem(504, "timeout")
    daemon.wait_for_gauges(jobs_running=0, memory_used_bytes=0)


def test_a_job_that_cannot_be_interrupted_still_gets_its_504_and_counts_its_memory(
    start_seam, faults
):
    daemon = start_seam("--timeout", "0.1")
    faults.arm(HOLD_BIG)
    connection = submit(daemon, f"{BIG}&encoder=small")
    connection.receive().problem(504, "timeout")
    assert connection.send("GET", "/healthz").receive().status == 200
    gauges = daemon.metrics()
    assert gauges["radiald_jobs_running"] == 1 and gauges["radiald_memory_used_bytes"] > 0
    faults.clear(HOLD_BIG)
    daemon.wait_for_gauges(jobs_running=0, memory_used_bytes=0)


@pytest.mark.parametrize("reset", [False, True], ids=["closed", "reset"])
def test_jobs_whose_clients_have_gone_stop(busy, reset):
    daemon, running = busy("--timeout", "3600")
    waiting = submit(daemon, BIG, X_Request_Id="gone")
    daemon.wait_for_gauges(queue_depth=1)
    for connection, gauge in [(waiting, "queue_depth"), (running, "jobs_running")]:
        connection.socket.setsockopt(
            socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", reset, 0)
        )
        connection.close()
        daemon.wait_for_gauges(**{gauge: 0})
    daemon.wait_for_gauges(memory_used_bytes=0)
    assert daemon.log_entry("gone")["status"] == 499


def test_a_client_that_has_only_finished_sending_gets_its_image(busy, faults):
    daemon, running = busy()
    running.socket.shutdown(socket.SHUT_WR)
    # The daemon has looked once it sends the interim reply that tells the two kinds apart.
    assert running.socket.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 100"
    faults.clear(HOLD_BIG)
    check_big(running.receive().ok())


def test_what_could_never_fit_the_budget_gets_413(start_daemon):
    daemon = start_daemon("--memory", "2M")
    assert "--memory of 2097152" in daemon.render(BULKY).problem(413, "too_large")["detail"]
    assert "--memory" in daemon.render(form=bytes(3 << 20)).problem(413, "too_large")["detail"]
    assert daemon.inspect(BULKY).status == 200
    daemon.wait_for_gauges(memory_used_bytes=0)


def test_a_running_job_fills_the_budget_for_big_jobs_but_not_for_small_ones(start_seam, faults):
    daemon = start_seam("--memory", "28M", "--workers", "2")
    faults.arm("hold-2000")
    running = submit(daemon, BULKY)
    wait_for(lambda: daemon.metrics()["radiald_memory_used_bytes"] > 16e6)
    check_overloaded(daemon.render(BULKY), "memory")
    check_small(daemon.render(SMALL).ok())
    faults.clear("hold-2000")
    check_bulky(running.receive().ok())
    daemon.wait_for_gauges(memory_used_bytes=0)


def test_a_table_reserves_memory_for_its_rows_however_short_they_are(start_seam, faults):
    daemon = start_seam("--memory", "28M", "--workers", "2")
    rows = b"".join(b"%d\n" % row for row in range(100_000))
    upload = b"width=8&f=table(r)&columns=1,1,1&table=" + rows  # takes 13 MB to read
    faults.arm("hold-2000")
    running = submit(daemon, BULKY)
    wait_for(lambda: daemon.metrics()["radiald_memory_used_bytes"] > 16e6)
    check_overloaded(daemon.render(form=upload), "memory")
    faults.clear("hold-2000")
    running.receive().ok()
    daemon.wait_for_gauges(memory_used_bytes=0)
    daemon.render(form=upload).ok()


def test_waiting_jobs_reserve_nothing_for_their_images(busy):
    daemon, _running = busy("--memory", "28M")
    waiting = [submit(daemon, BULKY) for _ in range(5)]
    daemon.wait_for_gauges(queue_depth=len(waiting))
    assert daemon.metrics()["radiald_memory_used_bytes"] < 8e6


def test_bodies_count_against_the_budget(start_daemon):
    daemon = start_daemon("--memory", "6M")
    headers = {"Content-Type": "application/json", "Content-Length": 4 << 20}
    unfinished = daemon.connect().send("POST", "/v1/render", bytes(3 << 20), headers)
    wait_for(lambda: daemon.metrics()["radiald_memory_used_bytes"] >= 3 << 20)
    check_overloaded(daemon.render(form=bytes(3 << 20)), "memory")
    unfinished.close()
    daemon.wait_for_gauges(memory_used_bytes=0)
