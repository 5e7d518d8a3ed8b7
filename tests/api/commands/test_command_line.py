"""Flags, their forms in the environment, and `radiald health`."""

import re
import socket

import pytest

from service_jobs import SMALL

SERVE_FLAGS = (
    "listen backend device workers queue memory cache sources timeout max-pixels max-work "
    "max-body token-file signing-key-file cors log"
).split()


@pytest.mark.parametrize("words", [["--help"], ["-h"], ["serve", "--queue", "x", "--help"]])
def test_help_lists_every_flag(radiald, words):
    result = radiald(*words)
    assert (result.returncode, result.stderr) == (0, b"")
    assert re.findall(r"^  --([\w-]+)", result.stdout.decode(), re.MULTILINE) == SERVE_FLAGS
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_the_help_of_render_lists_the_parameters(radiald):
    text = radiald("render", "--help").stdout.decode()
    assert {"width", "f", "wrap", "table", "window"} <= set(re.findall(r"\n  (\w+)=", text))
    assert "-o, --output" in text and "--workers" not in text


@pytest.mark.parametrize(
    "flag, value",
    [
        ("listen", "8080"),
        ("listen", ":8080"),
        ("listen", "127.0.0.1:65536"),
        ("listen", "::1:8080"),
        ("backend", "gpu"),
        ("device", "-1"),
        ("workers", "0"),
        ("workers", "2x"),
        ("queue", "-1"),
        ("memory", "512"),
        ("memory", "2Q"),
        ("memory", "nan"),
        ("timeout", "0"),
        ("timeout", "5m"),
        ("max-pixels", "99999999999999999999"),
        ("max-work", "0"),
        ("max-body", "0"),
        ("max-body", "2G"),
        ("signing-key-file", "/dev/null"),
        ("token-file", "/"),
        ("cors", "example.com"),
        ("cors", "https://a.example/path"),
        ("cors", "https://a.example,https://b.example"),
        ("log", "loud"),
    ],
)
def test_a_bad_value_is_named_where_it_was_given(radiald, flag, value):
    variable = "RADIALD_" + flag.upper().replace("-", "_")
    for name, result in [
        (f"--{flag}", radiald(f"--{flag}", value)),
        (variable, radiald(env={variable: value})),
    ]:
        assert result.returncode == 2
        assert result.stderr.decode().startswith(f'radiald: {name} is "{value}", but ')


@pytest.mark.parametrize(
    "words, message",
    [
        (["--port", "80"], "takes no --port"),
        (["--token=secret"], "takes no --token."),
        (["rendr"], "takes no rendr"),
        (["--queue"], "--queue needs a value"),
        (["width=5", "f=r"], "after `radiald render`"),
        (["health", "--queue", "1"], "radiald health takes no --queue"),
    ],
)
def test_a_wrong_word_gets_a_hint_and_status_2(radiald, words, message):
    result = radiald(*words)
    assert result.returncode == 2 and message in result.stderr.decode()


@pytest.mark.parametrize(
    "text, size", [("512M", 512 << 20), ("2g", 2 << 30), ("64Mi", 64 << 20), ("3000000", 3000000)]
)
def test_memory_takes_units(start_daemon, text, size):
    assert start_daemon(f"--memory={text}").metrics()["radiald_memory_limit_bytes"] == size


def test_a_flag_wins_over_its_variable_and_other_variables_are_ignored(start_daemon):
    env = {
        "RADIALD_MAX_PIXELS": "100",
        "RADIALD_QUEUE": "not read",
        "RADIALD_WORKERS": "",
        "RADIALD_PORT": "tcp://10.0.0.1:8080",
    }
    daemon = start_daemon("serve", "--queue", "5", "--max-work", "1000", env=env)
    assert daemon.metrics()["radiald_queue_capacity"] == 5
    assert daemon.render("width=10&f=r").status == 200
    assert "100" in daemon.render("width=101&height=1&f=r").problem(413, "too_large")["detail"]
    daemon.render("width=10&samples=4&f=sin(r)").problem(413, "too_large")


def test_the_defaults_are_as_documented(cpu_daemon, radiald):
    metrics = cpu_daemon.metrics()
    assert metrics["radiald_queue_capacity"] == 256
    assert metrics["radiald_memory_limit_bytes"] <= 4 << 30
    assert "(default: 127.0.0.1:8080)" in " ".join(radiald("--help").stdout.decode().split())


def test_the_first_log_line_shows_the_port(cpu_daemon):
    assert f"http://127.0.0.1:{cpu_daemon.port} " in cpu_daemon.log_text().splitlines()[0]


def test_it_listens_on_ipv6(start_daemon, radiald):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("there is no IPv6 loopback")
    daemon = start_daemon("--listen", "[::1]:0")
    assert daemon.render(SMALL).status == 200
    assert radiald("health", "--listen", f"[::1]:{daemon.port}").returncode == 0


def test_a_port_in_use_is_a_failure_that_names_it(cpu_daemon, radiald):
    result = radiald("--listen", f"127.0.0.1:{cpu_daemon.port}")
    assert result.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{cpu_daemon.port}" in result.stderr.decode()


def test_without_a_gpu_cuda_refuses_to_start_and_auto_says_why(start_daemon, radiald):
    no_gpu = {"CUDA_VISIBLE_DEVICES": ""}
    refusal = radiald("--backend", "cuda", "--listen", "127.0.0.1:0", env=no_gpu)
    assert refusal.returncode == 1 and re.search(rb"CUDA|GPU", refusal.stderr)
    daemon = start_daemon(backend="auto", env=no_gpu)
    daemon.stop()
    assert daemon.backend == "cpu" and "Chose the cpu back end: " in daemon.log_text()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "0.0.0.0"])
def test_health_prints_what_a_ready_daemon_says(cpu_daemon, radiald, host):
    result = radiald("health", env={"RADIALD_LISTEN": f"{host}:{cpu_daemon.port}"})
    assert (result.returncode, result.stdout) == (0, cpu_daemon.get("/readyz").body)


def test_health_fails_where_nothing_listens(radiald):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = radiald("health", "--listen", f"127.0.0.1:{unused.getsockname()[1]}")
    assert result.returncode == 1 and b"Connection refused" in result.stderr
