"""How a POST's body is received, whatever the parameters in it."""

import pytest

from harness import multipart_body, wait_for
from service_jobs import SMALL, check_small, long_table, pixels_of

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
CHUNKED = {**FORM, "Transfer-Encoding": "chunked"}
LIMIT = 32 << 20


def padded_form(size):
    return f"{SMALL}&_=".encode().ljust(size, b"a")


def in_chunks(body, size):
    parts = [body[start : start + size] for start in range(0, len(body), size)]
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in [*parts, b""])


def post(daemon, body, headers):
    return daemon.request("POST", "/v1/render", body, headers)


@pytest.mark.parametrize(
    "media_type, body",
    [
        ("application/x-www-form-urlencoded; charset=UTF-8", b"f=r<10"),
        ("Application/JSON;charset=utf-8", b'{"f": "r<10"}'),
        multipart_body({"f": "r<10"})[::-1],
    ],
)
def test_the_query_and_each_kind_of_body_combine(cpu_daemon, media_type, body):
    headers = {"Content-Type": media_type}
    check_small(cpu_daemon.request("POST", "/v1/render?width=33", body, headers).ok())
    twice = cpu_daemon.request("POST", "/v1/render?width=33&f=1", body, headers)
    assert twice.problem(400, "bad_parameter")["parameter"] == "f"


def test_a_post_with_no_body_needs_no_media_type(cpu_daemon):
    check_small(cpu_daemon.request("POST", f"/v1/render?{SMALL}", b"").ok())


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Content-Type": "text/csv"},
        {"Content-Type": "application/jsonp"},
        {**FORM, "Content-Encoding": "gzip"},
    ],
)
def test_another_media_type_gets_415(cpu_daemon, headers):
    post(cpu_daemon, SMALL.encode(), headers).problem(415, "bad_media_type")


def test_json_sent_as_a_form_is_told_its_media_type(cpu_daemon):
    problem = cpu_daemon.render(form='{"width": 3, "f": "r"}').problem(400, "bad_body")
    assert "Content-Type: application/json" in problem["detail"]


def test_a_body_that_would_be_ignored_or_never_end_is_refused(cpu_daemon):
    cpu_daemon.request("GET", f"/v1/render?{SMALL}", b"depth=16", FORM).problem(400, "bad_body")
    # From version 1.0 the library refuses this itself, in a reply of its own.
    assert post(cpu_daemon, b"x", {**FORM, "Transfer-Encoding": "gzip"}).status in {400, 501}


def test_a_body_may_have_32_mib_and_no_more(cpu_daemon):
    check_small(post(cpu_daemon, padded_form(LIMIT), FORM).ok())
    problem = post(cpu_daemon, padded_form(LIMIT + 1), FORM).problem(413, "too_large")
    assert "32 MiB" in problem["detail"]


def test_a_chunked_body_may_have_32_mib_and_no_more(cpu_daemon):
    check_small(post(cpu_daemon, in_chunks(SMALL.encode(), 1), CHUNKED).ok())
    check_small(post(cpu_daemon, in_chunks(padded_form(LIMIT), 50000), CHUNKED).ok())
    post(cpu_daemon, in_chunks(padded_form(LIMIT + 1), 50000), CHUNKED).problem(413, "too_large")


@pytest.mark.parametrize("headers", [FORM, CHUNKED], ids=["whole", "chunked"])
def test_max_body_sets_the_limit(start_daemon, headers):
    daemon = start_daemon("--max-body", "1K")
    fits, over = (
        in_chunks(padded_form(n), 100) if headers is CHUNKED else padded_form(n)
        for n in [1024, 1025]
    )
    check_small(post(daemon, fits, headers).ok())
    assert (
        "1024 bytes; --max-body" in post(daemon, over, headers).problem(413, "too_large")["detail"]
    )
    assert daemon.get("/playground/reference.json").json()["max_body_bytes"] == 1024


def test_a_table_may_have_4_mib_and_no_more(cpu_daemon):
    rows = b"0,1\n9,1\n#"
    cpu_daemon.render("width=4", multipart={"table": rows.ljust(4 << 20, b"a")}).ok()
    refusal = cpu_daemon.render("width=4", multipart={"table": rows.ljust((4 << 20) + 1, b"a")})
    assert "4 MiB" in refusal.problem(413, "too_large")["detail"]


def test_a_length_that_is_only_announced_takes_no_memory(start_daemon):
    daemon = start_daemon()
    headers = {**FORM, "Content-Length": LIMIT}
    with daemon.connect().send("POST", "/v1/render", bytes(3 << 20), headers):
        wait_for(lambda: daemon.metrics()["radiald_memory_used_bytes"] >= 3 << 20)
        assert daemon.metrics()["radiald_memory_used_bytes"] < 5 << 20


def test_too_great_a_length_is_refused_before_the_body_is_sent(cpu_daemon):
    post(cpu_daemon, None, {**FORM, "Content-Length": 10**12}).problem(413, "too_large")


def test_a_client_that_sends_all_before_it_reads_still_gets_its_refusal(cpu_daemon):
    with cpu_daemon.connect() as connection:
        connection.send("POST", "/v1/render", None, {**FORM, "Content-Length": LIMIT + 1})
        connection.socket.sendall(padded_form(LIMIT + 1))
        connection.receive().problem(413, "too_large")


def test_an_endless_chunked_body_is_cut_off(cpu_daemon):
    chunk = in_chunks(bytes(1 << 20), 1 << 20)[: -len(b"0\r\n\r\n")]
    with cpu_daemon.connect() as connection, pytest.raises(ConnectionError):
        connection.send("POST", "/v1/render", None, CHUNKED)
        for _ in range(20000):
            connection.socket.sendall(chunk)
            if connection.is_closed():
                raise ConnectionAbortedError


def test_a_client_that_expects_100_is_told_to_go_on(cpu_daemon):
    headers = {**FORM, "Expect": "100-continue", "Content-Length": len(SMALL)}
    with cpu_daemon.connect() as connection:
        connection.send("POST", "/v1/render", None, headers)
        assert connection.socket.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.socket.sendall(SMALL.encode())
        check_small(connection.receive().ok())


def test_a_big_upload_arrives_intact(cpu_daemon):
    table = b"".join(b"%d,%d\r\n" % (radius, radius * 7 % 1000) for radius in range(30000))
    query = "width=30000&height=1&center=0,0&format=npy"
    values = pixels_of(cpu_daemon.render(query, multipart={"table": table}).ok())
    assert list(values[0]) == [radius * 7 % 1000 for radius in range(30000)]


def test_an_upload_that_is_broken_off_gives_its_memory_back(start_daemon):
    daemon = start_daemon()
    body, media_type = multipart_body({"table": long_table(20000)})
    with daemon.connect() as connection:
        headers = {"Content-Type": media_type, "Content-Length": len(body)}
        connection.send("POST", "/v1/render", body[:-100], headers)
    daemon.wait_for_gauges(memory_used_bytes=0, connections=1)
