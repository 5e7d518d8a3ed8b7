"""Clients that drip, never read, or only hold connections."""

import resource
import socket
import time

import pytest

from harness import wait_for
from service_jobs import BIG, BULKY, HOLD_BIG, SMALL, check_big, check_bulky, check_small, submit

pytestmark = pytest.mark.service

FORM_HEAD = (
    b"POST /v1/render HTTP/1.1\r\nHost: localhost\r\nX-Request-Id: drip\r\n"
    b"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 100000\r\n\r\n"
)


@pytest.fixture
def many_descriptors():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    if limits[1] < 4096:
        pytest.skip("too few descriptors are allowed")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 4096), limits[1]))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_clients_that_drip_or_never_read_are_cut_off(start_daemon):
    daemon = start_daemon("--timeout", "2")
    never_reading = submit(daemon, BULKY)
    dripping = []
    for start in [b"GET /", b"GET / HTTP/1.1\r\nX-Drip: ", FORM_HEAD]:
        dripping.append(daemon.connect())
        dripping[-1].socket.sendall(start)

    def all_are_cut():
        assert daemon.get("/healthz").status == 200
        for connection in dripping:
            try:
                connection.socket.sendall(b"a")
            except ConnectionError:
                pass
        return all(connection.is_closed() for connection in dripping)

    wait_for(all_are_cut)
    assert daemon.log_entry("drip")["status"] == 408
    daemon.wait_for_gauges(memory_used_bytes=0)
    never_reading.close()


@pytest.mark.parametrize("last_bytes", [FORM_HEAD + b"width=", b"GET /healthz HTTP/1.1\r\n\r\n"])
def test_an_end_of_input_that_comes_with_the_last_bytes_is_noticed(start_daemon, last_bytes):
    daemon = start_daemon("--timeout", "3600")
    with daemon.connect() as connection:
        connection.socket.send(last_bytes, socket.MSG_MORE)
        connection.socket.shutdown(socket.SHUT_WR)
        wait_for(connection.is_closed)
    assert daemon.metrics()["radiald_connections_dropped_total"] == 0


@pytest.mark.slow
def test_a_client_that_never_reads_gives_way_when_its_memory_is_needed(start_daemon):
    daemon = start_daemon("--memory", "28M", "--timeout", "3600")
    never_reading = submit(daemon, BULKY, X_Request_Id="hoarder")
    assert never_reading.socket.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"
    assert daemon.metrics()["radiald_memory_used_bytes"] > 16e6
    check_small(daemon.render(SMALL).ok())

    check_bulky(wait_for(lambda: (reply := daemon.render(BULKY)).status == 200 and reply).body)
    assert daemon.log_entry("hoarder")["sent"] is False
    assert daemon.metrics()["radiald_connections_dropped_total"] == 1


@pytest.mark.slow
def test_a_slow_but_steady_upload_may_outlast_the_timeout(start_daemon):
    daemon = start_daemon("--timeout", "2")
    pieces = [f"{SMALL}&_=".encode(), *30 * [100_000 * b"a"]]
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Content-Length": sum(map(len, pieces)),
    }
    with daemon.connect().send("POST", "/v1/render", None, headers) as connection:
        for piece in pieces:
            connection.socket.sendall(piece)
            time.sleep(0.1)
        check_small(connection.receive().ok())


def test_thousands_of_idle_connections_shut_nobody_out(start_daemon, many_descriptors):
    daemon = start_daemon("--timeout", "3600")
    idle = [daemon.connect() for _ in range(2500)]
    daemon.wait_for_gauges(connections=2501)
    check_small(daemon.render(SMALL).ok())
    check_small(idle[0].send("GET", f"/v1/render?{SMALL}").receive().ok())
    for connection in idle:
        connection.close()
    daemon.wait_for_gauges(connections=1, memory_used_bytes=0)


def test_past_the_limit_the_oldest_idle_connection_makes_room(start_daemon, many_descriptors):
    daemon = start_daemon("--memory", "8M", "--timeout", "3600")
    idle = [daemon.connect() for _ in range(1000)]
    check_small(daemon.render(SMALL).ok())
    wait_for(idle[0].is_closed)
    assert not idle[-1].is_closed()
    wait_for(lambda: daemon.metrics()["radiald_connections"] < 700)


def test_a_low_limit_on_descriptors_shuts_nobody_out(start_daemon, program):
    script = 'ulimit -n 200 && exec "$0" --timeout 3600'
    daemon = start_daemon("-c", script, str(program), program="/bin/sh")
    idle = [daemon.connect() for _ in range(400)]
    check_small(daemon.render(SMALL).ok())
    wait_for(idle[0].is_closed)


def with_256_descriptors(start, program):
    return start("-c", 'ulimit -n 256 && exec "$0" --timeout 3600', str(program), program="/bin/sh")


def test_more_clients_than_descriptors_each_get_a_reply(start_daemon, program):
    daemon = with_256_descriptors(start_daemon, program)
    clients = [submit(daemon, SMALL) for _ in range(300)]
    replies = [connection.receive() for connection in clients]
    assert {200} <= {reply.status for reply in replies} <= {200, 503}


def test_probes_are_answered_while_more_clients_than_descriptors_stay_connected(
    start_seam, seam_program, faults
):
    daemon = with_256_descriptors(start_seam, seam_program)
    faults.arm(HOLD_BIG)
    clients = [submit(daemon, BIG) for _ in range(300)]
    assert daemon.get("/healthz").status == 200
    # Those for which there was no place have their refusal already.
    clients.pop().receive().problem(503, "overloaded")
    faults.clear(HOLD_BIG)
    replies = [connection.receive() for connection in clients]
    check_big(replies[0].ok())
    assert {reply.status for reply in replies} == {200, 503}
    assert all(daemon.get("/healthz").status == 200 for _ in range(50))
