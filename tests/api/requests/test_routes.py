"""Routes, methods and the headers of replies."""

import contextlib
import re
import socket

import numpy as np
import pytest

from service_jobs import SMALL, check_small, pixels_of


def test_readyz_names_the_back_end_the_device_and_the_version(daemon, radiald):
    ready = daemon.get("/readyz")
    assert ready.headers["Content-Type"] == "application/json"
    assert set(ready.json()) == {"backend", "device", "version"}
    assert ready.json()["backend"] == daemon.backend and ready.json()["device"]
    assert radiald("--version").stdout.decode() == f"radiald {ready.json()['version']}\n"
    assert daemon.get("/healthz").status == 200


def test_an_image_comes_with_its_headers(daemon):
    reply = daemon.render(SMALL)
    check_small(reply.ok())
    headers = reply.headers
    assert headers["Content-Type"] == "image/png"
    assert headers["Content-Length"] == str(len(reply.body))
    assert headers["Content-Disposition"] == 'inline; filename="radial-33x33.png"'
    assert re.fullmatch(r'W/"\w+"', headers["ETag"])
    assert headers["Cache-Control"].startswith("public, max-age=")
    assert headers["Radial-Backend"] == daemon.backend
    assert re.fullmatch(r"queue;dur=[\d.]+, render;dur=[\d.]+", headers["Server-Timing"])


def test_head_has_the_headers_of_get_and_no_body(daemon):
    with daemon.connect() as connection:
        head = connection.send("HEAD", f"/v1/render?{SMALL}").receive()
        # A stray body would be taken for the start of this reply.
        get = connection.send("GET", f"/v1/render?{SMALL}").receive()
    check_small(get.ok())
    for name in ["Content-Length", "Content-Type", "ETag"]:
        assert head.headers[name] == get.headers[name]


def test_one_connection_serves_every_kind_of_reply_in_turn(cpu_daemon):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    with cpu_daemon.connect() as connection:
        for request, status in 2 * [
            (("GET", "/healthz"), 200),
            (("GET", "/nothing"), 404),
            (("DELETE", "/v1/render"), 405),
            (("GET", "/v1/render?width=0&f=r"), 400),
            (("POST", "/v1/render", SMALL.encode(), form), 200),
            (("GET", f"/v1/inspect?{SMALL}"), 200),
            (("GET", "/metrics"), 200),
        ]:
            reply = connection.send(*request).receive()
            assert (reply.status, reply.headers["Connection"]) == (status, None)
            assert reply.headers["X-Content-Type-Options"] == "nosniff"


def test_pipelined_requests_are_answered_in_order(cpu_daemon):
    with cpu_daemon.connect() as connection:
        line = "GET /v1/render?width={}&f=1 HTTP/1.1\r\nHost: localhost\r\n\r\n"
        connection.socket.sendall("".join(line.format(n) for n in [3, 300, 4]).encode())
        connection.socket.shutdown(socket.SHUT_WR)
        replies = b""
        while replies.count(b"IEND") < 3:
            replies += (part := connection.socket.recv(49152))
            assert part
    assert re.findall(rb"radial-(\d+)x", replies) == [b"3", b"300", b"4"]


def test_the_etag_follows_the_parameters_and_not_how_they_came(cpu_daemon):
    tag = cpu_daemon.render(SMALL).headers["ETag"]
    assert cpu_daemon.render("f=r<10&_=7&width=33").headers["ETag"] == tag
    assert cpu_daemon.render("width=33", multipart={"f": "r<10"}).headers["ETag"] == tag
    assert cpu_daemon.render("width=33", multipart={"f": "r<11"}).headers["ETag"] != tag


@pytest.mark.parametrize("offer", ["{}", '"other", {}', "*"])
def test_a_matching_etag_gets_304_without_rendering(cpu_daemon, offer):
    image = cpu_daemon.render(SMALL)
    reply = cpu_daemon.render(SMALL, headers={"If-None-Match": offer.format(image.headers["ETag"])})
    assert (reply.status, reply.body) == (304, b"")
    for name in ["ETag", "Cache-Control"]:
        assert reply.headers[name] == image.headers[name]
    # A cache would take either of these for the length of its own copy.
    assert "Content-Length" not in reply.headers and "Transfer-Encoding" not in reply.headers
    assert "render_ms" not in cpu_daemon.log_entry(reply.headers["X-Request-Id"])


def test_a_stale_etag_gets_the_image_and_a_bad_request_its_error(cpu_daemon):
    other = cpu_daemon.render("width=2&f=r").headers["ETag"]
    check_small(cpu_daemon.render(SMALL, headers={"If-None-Match": other}).ok())
    cpu_daemon.render("width=0&f=r", headers={"If-None-Match": "*"}).problem(400, "bad_parameter")


@pytest.mark.parametrize("path", ["/v1", "/v1/", "/v1/render/", "/V1/render", b'/\xff"<b>', "*"])
def test_an_unknown_path_gets_404_with_the_way_to_an_image(cpu_daemon, path):
    assert "/v1/render?" in cpu_daemon.get(path).problem(404, "not_found")["detail"]


@pytest.mark.parametrize(
    "method, path, allowed",
    [
        ("PUT", "/v1/render", "GET, HEAD, POST"),
        ("OPTIONS", "/v1/inspect", "GET, HEAD, POST"),
        ("POST", "/healthz", "GET, HEAD"),
    ],
)
def test_a_wrong_method_gets_405_with_the_right_ones(cpu_daemon, method, path, allowed):
    reply = cpu_daemon.request(method, path)
    reply.problem(405, "bad_method")
    assert reply.headers["Allow"] == allowed


def test_a_whole_url_is_taken_as_proxies_send_it(cpu_daemon):
    check_small(cpu_daemon.get(f"{cpu_daemon.url}/v1/render?{SMALL}").ok())


def test_a_problem_has_only_the_places_that_apply(cpu_daemon):
    usual = {"status", "title", "detail", "code"}
    formula = cpu_daemon.render("width=3&f=r*)").problem(400, "bad_formula")
    assert {k: formula[k] for k in set(formula) - usual} == {"parameter": "f", "column": 3}
    table = cpu_daemon.render("width=3", multipart={"table": b"0,1\n1,x\n2,0\n"})
    assert table.problem(400, "bad_table")["line"] == 2
    assert table.headers["Cache-Control"] == "no-store"
    assert set(cpu_daemon.get("/nothing").json()) == usual


def test_inspect_writes_null_for_what_is_not_finite(daemon):
    facts = daemon.inspect("width=3&height=2&f=sqrt(-1-r)").json()
    assert (facts["min"], facts["max"], facts["sum"], facts["nan"]) == (None, None, 0, 6)
    assert (facts["width"], facts["height"], facts["center"]) == (3, 2, [1, 1])
    assert set(facts["profile"]["value"]) == {None}


def test_the_query_is_read_before_the_library_has_changed_it(cpu_daemon):
    assert cpu_daemon.inspect("width=1&f=1+2").json()["max"] == 3
    assert cpu_daemon.inspect(form="width=1&f=r<=5").json()["max"] == 1
    cpu_daemon.render("width=1&f=1%00+2").problem(400, "bad_formula")


@pytest.mark.parametrize("target", [b"/v1/render?width=1&f=1\0+2", "/v1/render%00x?width=1&f=1"])
def test_a_url_is_never_read_as_ending_at_a_nul(cpu_daemon, target):
    # From version 1.0 the library may refuse these itself, with a 400 or by closing.
    with contextlib.suppress(ConnectionError):
        assert cpu_daemon.get(target).status in {400, 404}
    assert cpu_daemon.get("/healthz").status == 200


def test_a_query_of_thousands_of_arguments_is_answered(cpu_daemon):
    check_small(cpu_daemon.render(SMALL + 4000 * "&_=1").ok())


def test_16_kib_of_request_line_and_headers_are_accepted(cpu_daemon):
    check_small(cpu_daemon.render(f"{SMALL}&_={16300 * 'a'}").ok())
    headers = {f"X-Padding-{n}": 140 * "a" for n in range(100)}
    check_small(cpu_daemon.render(SMALL, headers=headers).ok())
    cookies = "; ".join(f"c{n}={800 * 'a'}" for n in range(20))
    check_small(cpu_daemon.render(SMALL, headers={"Cookie": cookies}).ok())


@pytest.mark.parametrize("cookies, others", [(145, 0), (198, 0), (100, 98), (1, 197)])
def test_16_kib_are_accepted_in_as_many_as_200_headers_and_cookies(cpu_daemon, cookies, others):
    headers = {f"X-{n}": 1 for n in range(others)}
    headers["Cookie"] = "; ".join(f"c{n}=1" for n in range(cookies))
    lines = [f"GET /v1/render?{SMALL} HTTP/1.1", "Host: localhost", "", ""]
    head = "\r\n".join(lines + [f"{name}: {value}" for name, value in headers.items()])
    headers["Cookie"] += (16384 - len(head)) * "a"
    with cpu_daemon.connect() as connection:
        for _ in range(2):
            check_small(connection.send("GET", f"/v1/render?{SMALL}", None, headers).receive().ok())


def test_a_longer_head_is_served_or_refused_but_never_left_unanswered(cpu_daemon):
    # The library's buffer ends at 48 KiB, and it misbehaves just short of that.
    for size in [*range(17000, 46000, 3000), *range(46000, 49400, 40), 100_000, 2_000_000]:
        padding = size * "a"
        in_url = cpu_daemon.render(f"{SMALL}&_={padding}").status
        in_header = cpu_daemon.render(SMALL, headers={"X-Padding": padding}).status
        assert {in_url, in_header} <= ({200, 414, 431} if size < 65536 else {414, 431}), size
    for count in range(560, 760, 5):
        headers = {f"X-{n}": 1 for n in range(count)}
        assert cpu_daemon.render(SMALL, headers=headers).status in {200, 431}, count


def test_a_file_of_more_spans_than_one_system_call_takes_arrives_whole(daemon):
    # Each row fills just over half a block, and so is a span of its own. The limit is 1,024.
    width, height = 32769, 1030
    query = f"width={width}&height={height}&center=0,0&format=npy&depth=64&f=x+w*y"
    assert np.array_equal(pixels_of(daemon.render(query).ok()).ravel(), np.arange(width * height))


def test_thousands_of_small_frames_arrive_whole(daemon):
    stack = pixels_of(daemon.render("width=2&frames=3000&format=npy&depth=64&f=t").ok())
    assert np.array_equal(stack[:, 0, 0], np.arange(3000) / 3000)
    animation = daemon.render("width=24&frames=3000&f=fract(r*r*t*77)").ok()
    assert animation.count(b"fcTL") >= 3000 and animation[-8:-4] == b"IEND"
