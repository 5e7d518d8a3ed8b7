"""Metrics, log lines and request ids."""

import contextlib
import json
import os
import re
import resource
import shutil
import subprocess
from datetime import datetime, timedelta, timezone

import pytest

from harness import HANG_TIMEOUT_S, Connection, environment, wait_for
from service_jobs import SMALL

HOSTILE = b'/caller"s\\text\x1b[2J\xff%0a'


def test_metrics_count_what_happened(start_daemon, backend):
    daemon = start_daemon("--queue", "7", "--memory", "1.5GiB", backend=backend)
    # One connection, so that each request has ended before the next begins.
    with daemon.connect() as connection:
        sizes = [
            len(connection.send("GET", target).receive().body)
            for target in [
                f"/v1/render?{SMALL}",
                "/v1/render?width=10&height=4&frames=3&f=t",
                "/v1/render?width=0",
                "/healthz",
                HOSTILE,
                "/metrics",
            ]
        ]
    metrics = {name.removeprefix("radiald_"): value for name, value in daemon.metrics().items()}
    expected = {
        'requests_total{route="/v1/render",status="200"}': 2,
        'requests_total{route="/v1/render",status="400"}': 1,
        'requests_total{route="/healthz",status="200"}': 1,
        'requests_total{route="other",status="404"}': 1,
        "request_duration_seconds_count": 3,
        'request_duration_seconds_bucket{le="+Inf"}': 3,
        "queue_duration_seconds_count": 2,
        "render_duration_seconds_count": 2,
        "pixels_total": 33 * 33 + 10 * 4 * 3,
        "sent_bytes_total": sizes[0] + sizes[1],
        "queue_depth": 0,
        "queue_capacity": 7,
        "memory_used_bytes": 0,
        "memory_limit_bytes": 3 << 29,
        "ready": 1,
    }
    assert {name: metrics[name] for name in expected} == expected
    assert any(name.startswith(f'info{{backend="{backend}"') for name in metrics)
    assert not any("caller" in name for name in metrics)
    assert 0 < metrics["render_duration_seconds_sum"] < metrics["request_duration_seconds_sum"]


def test_a_duration_falls_in_its_bucket_and_all_above(start_daemon):
    daemon = start_daemon()
    daemon.log_entry(daemon.render(SMALL).headers["X-Request-Id"])
    metrics = daemon.metrics()
    seconds = metrics["radiald_render_duration_seconds_sum"]
    buckets = {
        float(bound[1]): count
        for name, count in metrics.items()
        if (bound := re.fullmatch(r'radiald_render_duration_seconds_bucket{le="(.*)"}', name))
    }
    assert len(buckets) > 10 and buckets == {bound: seconds <= bound for bound in buckets}


@pytest.mark.skipif(not shutil.which("promtool"), reason="tests/run.sh fetches promtool")
def test_promtool_finds_nothing_wrong_with_the_metrics(cpu_daemon):
    cpu_daemon.render(SMALL).ok()
    cpu_daemon.render("width=0").problem(400, "bad_parameter")
    reply = cpu_daemon.get("/metrics")
    assert b"_bucket{" in reply.body
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    check = subprocess.run(["promtool", "check", "metrics"], input=reply.ok(), capture_output=True)
    assert (check.returncode, check.stdout + check.stderr) == (0, b"")


def test_each_request_has_one_line_of_valid_json(start_daemon):
    daemon = start_daemon()
    replies = [
        daemon.render(SMALL),
        daemon.render("width=3&f=2r"),
        daemon.get(HOSTILE + 5000 * b"\xff"),
        daemon.request('GE"T\x7f', "/healthz", None, {"X-Request-Id": '"}\\' + 125 * '"'}),
    ]
    daemon.stop()
    lines = [json.loads(line) for line in daemon.log_text().splitlines()]
    assert all(line["time"] and line["level"] for line in lines)
    requests = {line["status"]: line for line in lines if "request_id" in line}
    assert sorted(requests) == [200, 400, 404, 405] and len(lines) == 2 + len(replies)

    image = requests[200]
    assert image["request_id"] == replies[0].headers["X-Request-Id"]
    assert (image["method"], image["path"], image["sent"]) == ("GET", "/v1/render", True)
    assert (image["bytes"], image["pixels"]) == (len(replies[0].body), 33 * 33)
    assert image["client"].startswith("127.0.0.1:")
    assert image["duration_ms"] > image["render_ms"] > 0
    logged = datetime.fromisoformat(image["time"].replace("Z", "+00:00"))
    assert abs(datetime.now(timezone.utc) - logged) < timedelta(minutes=10)
    assert requests[400]["code"] == "bad_formula"


def test_a_text_log_keeps_a_callers_bytes_from_the_terminal(start_daemon):
    daemon = start_daemon("--log", "text")
    daemon.get(HOSTILE, {"X-Request-Id": "mine"})
    daemon.stop()
    (line,) = [line for line in daemon.log_text().splitlines() if line.endswith("id mine")]
    assert " GET /caller%22s%5Ctext%1B[2J%FF%0a 404 not_found" in line


def test_log_off_leaves_out_the_requests(start_daemon):
    daemon = start_daemon("--log", "off")
    daemon.render(SMALL)
    daemon.stop()
    assert "/v1/render" not in daemon.log_text()


@pytest.mark.parametrize("offered", ["4bf92f35-77b3", "a=b;c/d", 128 * "x"])
def test_a_callers_request_id_is_taken_logged_and_sent_back(cpu_daemon, offered):
    assert cpu_daemon.get("/nothing", {"X-Request-Id": offered}).headers["X-Request-Id"] == offered
    assert cpu_daemon.log_entry(offered)["status"] == 404


def test_a_request_id_is_made_where_none_is_usable(cpu_daemon, start_daemon):
    offers = [{}, {}, *({"X-Request-Id": id} for id in ["", "a b", "é", "\x1b", 129 * "x"])]
    made = [cpu_daemon.get("/healthz", offer).headers["X-Request-Id"] for offer in offers]
    made += [start_daemon().get("/healthz").headers["X-Request-Id"] for _ in range(2)]
    assert all(re.fullmatch("[0-9a-f]{32}", id) for id in made) and len(set(made)) == len(made)


@pytest.mark.service
def test_a_log_that_nobody_reads_costs_lines_and_holds_up_nothing(program):
    command = [program, "--listen", "127.0.0.1:0", "--backend", "cpu"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment(None)) as process:
        try:
            port = int(re.search(rb"http://127.0.0.1:(\d+)", process.stderr.readline())[1])
            connection = Connection("127.0.0.1", port)

            def lines_are_dropped():
                for _ in range(500):
                    connection.send("GET", 300 * "/", None, {"X-Request-Id": 128 * '"'}).receive()
                metrics = connection.send("GET", "/metrics").receive().body
                return b"radiald_log_lines_dropped_total 0" not in metrics

            wait_for(lines_are_dropped)
        finally:
            process.terminate()
        assert all(json.loads(line) for line in process.stderr)
    assert process.returncode == 0


def test_a_log_file_at_its_size_limit_costs_lines_which_are_counted(start_daemon):
    daemon = start_daemon()
    limit = os.path.getsize(daemon.log_file.name) + 1000
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
    for _ in range(20):
        daemon.render(SMALL).ok()
    scrapes = 0

    def all_are_written_or_counted():
        nonlocal scrapes
        dropped = daemon.metrics()["radiald_log_lines_dropped_total"]
        scrapes += 1
        written = len(re.findall(r"request_id.*\n", daemon.log_text()))
        return dropped > 0 and written + dropped == 20 + scrapes - 1

    wait_for(all_are_written_or_counted)

    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, 2 * (resource.RLIM_INFINITY,))
    daemon.get("/healthz", {"X-Request-Id": "afterwards"})
    assert daemon.log_entry("afterwards")["status"] == 200


def test_a_full_disk_costs_lines_which_are_counted(start_daemon):
    daemon = start_daemon()
    daemon.stop()
    command = [daemon.program, "--listen", f"127.0.0.1:{daemon.port}", "--backend", "cpu"]

    def dropped():
        with contextlib.suppress(ConnectionRefusedError):
            return daemon.metrics()["radiald_log_lines_dropped_total"]

    with open("/dev/full", "wb") as full:
        process = subprocess.Popen(command, stderr=full, env=environment(None))
    try:
        wait_for(dropped)
        daemon.render(SMALL).ok()
    finally:
        process.terminate()
    assert process.wait(HANG_TIMEOUT_S) == 0


@pytest.mark.parametrize(
    "env, needed",
    [
        ({}, "no token"),
        ({"RADIALD_TOKEN": "abc"}, "a token"),
        ({"RADIALD_SIGNING_KEY": 16 * "k"}, "a signature"),
        ({"RADIALD_TOKEN": "abc", "RADIALD_SIGNING_KEY": 16 * "k"}, "a token or a signature"),
    ],
)
def test_the_first_line_says_whether_a_token_is_needed(start_daemon, env, needed):
    first_line = start_daemon(env=env).log_text().splitlines()[0]
    assert json.loads(first_line)["message"].endswith(f"/v1 needs {needed}")
