"""The shipped nginx.conf, unchanged, before two real daemons and a stand-in for Docker's DNS."""

import collections
import contextlib
import http.client
import json
import os
import re
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import parsedate_to_datetime

import pytest
from harness import Connection, Daemon, wait_for
from tools import CONDA, DEPLOY, RINGS, assert_rings, output, run, server

RENDER = "/v1/render?" + "&".join(RINGS)
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
KEY = {"RADIALD_SIGNING_KEY": "0123456789abcdef"}


def request(method, target, body=None, headers=None):
    with Connection("127.0.0.1", 8000) as connection:
        return connection.send(method, target, body, headers).receive()


def get(target, **headers):
    return request("GET", target, None, {k.replace("_", "-"): v for k, v in headers.items()})


def proxy_is_ready():
    with contextlib.suppress(ConnectionRefusedError):
        return get("/readyz").status == 200


class Stack(contextlib.ExitStack):
    """What compose.yaml starts, on addresses of the loopback."""

    def __init__(self, program, folder):
        super().__init__()
        self.program, self.folder = program, folder
        self.replicas = {}

    def start(self, **env):
        self.add_replica("127.0.0.2", **env)
        self.add_replica("127.0.0.3", **env)
        self.write_hosts()
        self.dns = self.serve(
            *("dnsmasq", "--keep-in-foreground", "--conf-file=/dev/null", "--pid-file"),
            *("--user=root", "--no-resolv", "--no-hosts", f"--addn-hosts={self.folder}/hosts"),
            *("--bind-interfaces", "--listen-address=127.0.0.11", "--log-facility=-"),
        )
        wait_for(lambda: "read " in (self.folder / "dnsmasq.log").read_text(), "the name server")
        # The workers stay root, since only root may enter pytest's folders.
        settings = [f"PATH={CONDA}:{os.environ['PATH']}", *map("=".join, env.items())]
        words = ["env", *settings, DEPLOY / "proxy.sh", self.folder, "-g", "user root;"]
        self.enter_context(server(self.folder / "nginx.log", *words))
        wait_for(proxy_is_ready, "nginx")
        return list(self.replicas.values())

    def serve(self, *words):
        log = self.folder / f"{os.path.basename(words[0])}.log"
        return self.enter_context(server(log, *words))

    def add_replica(self, address, **env):
        daemon = Daemon(self.program, "--listen", f"{address}:8080", env=env)
        self.replicas[address] = self.enter_context(daemon)
        return daemon

    def write_hosts(self):
        (self.folder / "hosts").write_text("".join(f"{host} radiald\n" for host in self.replicas))

    def log(self):
        lines = (self.folder / "nginx.log").read_text().splitlines(keepends=True)
        return [json.loads(line) for line in lines if line[0] == "{" and line[-1] == "\n"]


@pytest.fixture
def stack(program, own_network, tmp_path):
    with Stack(program, tmp_path) as stack:
        yield stack


class Load:
    """Sixteen keep-alive clients, with GETs and POSTs of three sizes that no cache can answer."""

    WIDTHS = (64, 257, 1024)
    CLIENTS = 16
    MOST_REQUESTS = 2000  # for each client

    def __init__(self):
        self.expected = {}
        for width in self.WIDTHS:
            self.expected[width] = get(f"/v1/render?width={width}&{RINGS[1]}").ok()
            assert_rings(self.expected[width], width)
        self.outcomes = []
        self.done = threading.Event()

    def ask(self, connection, name, number):
        width = self.WIDTHS[number % 3]
        query = f"width={width}&{RINGS[1]}&_={name}-{number}"
        if number % 2:
            connection.send("POST", "/v1/render", query.encode(), FORM)
        else:
            connection.send("GET", f"/v1/render?{query}")
        reply = connection.receive()
        if reply.headers["Connection"] == "close":
            connection.close()
        return "right" if reply.body == self.expected[width] else f"wrong, {reply.status}"

    def client(self, name):
        connection = Connection("127.0.0.1", 8000)
        for number in range(self.MOST_REQUESTS):
            if self.done.is_set():
                break
            if connection.socket.fileno() < 0:
                connection = Connection("127.0.0.1", 8000)
            try:
                self.outcomes.append(self.ask(connection, name, number))
            except http.client.IncompleteRead:
                self.outcomes.append("half sent")
                connection.close()
        connection.close()

    def around(self, event):
        """The outcomes of 1,500 requests before `event`, all during it, and 1,500 after."""
        with ThreadPoolExecutor(self.CLIENTS) as pool:
            clients = [pool.submit(self.client, name) for name in range(self.CLIENTS)]
            try:
                wait_for(lambda: len(self.outcomes) >= 1500, "the load to build")
                event()
                so_far = len(self.outcomes)
                wait_for(lambda: len(self.outcomes) >= so_far + 1500, "the load to go on")
            finally:
                self.done.set()
        for client in clients:
            client.result()
        return collections.Counter(self.outcomes)


def test_no_request_is_lost_when_a_replica_is_stopped(stack, record_property):
    stopped, _ = stack.start()
    outcomes = Load().around(stopped.stop)
    assert set(outcomes) == {"right"}
    assert stopped.log_text().count("/v1/render") > 100
    record_property("SIGTERM", dict(outcomes))


def test_only_half_sent_replies_are_lost_when_a_replica_is_killed(stack, record_property):
    killed, _ = stack.start()

    def kill():
        os.kill(killed.pid, signal.SIGKILL)
        killed.wait(-signal.SIGKILL)

    outcomes = Load().around(kill)
    assert set(outcomes) <= {"right", "half sent"} and outcomes["half sent"] <= Load.CLIENTS
    assert killed.log_text().count("/v1/render") > 100
    record_property("SIGKILL", dict(outcomes))


def test_a_request_that_one_replica_refuses_with_503_goes_to_the_other(stack):
    full, _ = stack.start()
    full.stop()
    with socket.create_server(("127.0.0.2", 8080)) as listener, ThreadPoolExecutor(1) as pool:

        def refuse_once():
            with listener.accept()[0] as connection:
                connection.recv(65536)
                connection.sendall(b"HTTP/1.1 503 Full\r\nContent-Length: 0\r\n\r\n")

        def post():
            assert_rings(request("POST", "/v1/render", "&".join(RINGS).encode(), FORM).ok())
            return refusal.done()

        listener.settimeout(60)
        refusal = pool.submit(refuse_once)
        wait_for(post, "the full replica's turn")
    wait_for(lambda: any(line["answers"] == "503, 200" for line in stack.log()), "the log")


def test_a_new_replica_gets_requests_with_no_reload(stack):
    stack.start()
    new = stack.add_replica("127.0.0.4")
    stack.write_hosts()
    stack.dns.send_signal(signal.SIGHUP)
    wait_for(lambda: get("/v1/inspect?width=4&f=r").ok() and "/v1/inspect" in new.log_text())


def test_with_no_replica_left_the_answer_is_a_503_problem(stack):
    for replica in stack.start():
        replica.stop()
    for reply in get(RENDER), request("POST", RENDER, b"depth=16", FORM):
        reply.problem(503, "unavailable")
        assert reply.headers.get_all("Retry-After") == ["1"]


def test_an_image_is_cached_but_its_request_id_is_not(stack):
    stack.start()
    first, second = get(RENDER, X_Request_Id="first"), get(RENDER, X_Request_Id="second")
    assert (first.headers["X-Cache"], second.headers["X-Cache"]) == ("MISS", "HIT")
    assert second.headers.get_all("X-Request-Id") == ["second"]
    assert_rings(second.ok())
    assert get(RENDER, If_None_Match=first.headers["ETag"]).status == 304
    assert request("POST", RENDER, b"depth=16", FORM).ok() != first.body


def test_what_took_a_token_is_not_served_without_it(stack):
    stack.start(RADIALD_TOKEN="secret")
    reply = get(RENDER, Authorization="Bearer secret")
    assert_rings(reply.ok())
    get(RENDER).problem(401, "unauthorized")
    get(RENDER, Authorization="Bearer wrong").problem(401, "unauthorized")
    again = get(RENDER, Authorization="Bearer secret", If_None_Match=reply.headers["ETag"])
    assert again.status == 304
    assert not any(path.is_file() for path in (stack.folder / "cache").rglob("*"))


@pytest.mark.parametrize("token", [{}, {"RADIALD_TOKEN": "secret"}])
def test_a_signed_reply_is_cached_for_its_own_url_alone(stack, program, token):
    stack.start(**KEY, **token)
    signed = output(program, "sign", *RINGS, env=KEY)
    replies = [get(signed), get(signed)]
    assert [reply.headers["X-Cache"] for reply in replies] == ["MISS", "HIT"]
    assert_rings(replies[1].ok())
    unsigned = signed.split("&sig=")[0]
    forged = f"{unsigned}&sig={'0' * 64}"
    assert get(forged, Authorization="Bearer secret").status == (200 if token else 401)
    for target in unsigned, forged, f"{unsigned}&sig=", f"{signed}&depth=16":
        get(target).problem(401, "unauthorized")


def test_neither_the_cache_nor_a_browser_keeps_a_signed_reply_past_its_end(stack, program):
    stack.start(**KEY)
    expires = int(time.time()) + 6
    signed = output(program, "sign", *RINGS, f"expires={expires}", env=KEY)
    hits = 0
    while (asked := time.time()) < expires + 2:
        reply = get(signed)
        if reply.status == 200:
            hits += reply.headers["X-Cache"] == "HIT"
            max_age = re.search(r"max-age=(\d+)|$", reply.headers["Cache-Control"])[1] or 0
            date = parsedate_to_datetime(reply.headers["Date"]).timestamp()
            assert asked < expires and date + int(max_age) <= expires
        time.sleep(0.05)
    assert hits > 20
    reply.problem(401, "unauthorized")


def test_no_log_holds_a_signature_when_requests_fail(stack, program):
    first, second = stack.start(**KEY)
    signed = output(program, "sign", *RINGS, env=KEY)
    signature = signed.split("&sig=")[1]
    first.stop()
    for _ in range(4):
        get(signed.replace("render", "inspect"), Referer=signed)
    request("POST", signed, None, {**FORM, "Content-Length": 1 << 30}).problem(413, "too_large")
    second.stop()
    get(signed, X_Request_Id="last").problem(503, "unavailable")
    (last,) = wait_for(lambda: [line for line in stack.log() if line["id"] == "last"], "the log")
    assert "502" in last["answers"] and "127.0.0.2" in last["replicas"]
    for log in (stack.folder / "nginx.log").read_text(), first.log_text(), second.log_text():
        assert signature not in log


def test_the_proxy_has_the_limits_of_the_daemon(stack):
    stack.start()
    assert_rings(get(f"{RENDER}&_=".ljust(16 * 1024 - 64, "x")).ok())
    get(f"{RENDER}&_=".ljust(64 * 1024, "x")).problem(414, "too_large")
    body = b"_=".ljust(32 << 20, b"x")
    assert_rings(request("POST", RENDER, body, FORM).ok())
    request("POST", RENDER, body + b"x", FORM).problem(413, "too_large")


@pytest.mark.parametrize(
    "setting, allowed",
    [("", None), ("*", ["*"]), ("https://Page.example/", ["https://page.example"])],
)
def test_the_proxys_own_refusals_follow_the_cors_setting(stack, setting, allowed):
    replicas = stack.start(RADIALD_CORS=setting)
    origin = {"Origin": "https://page.example"}
    replies = [
        get(RENDER, **origin),
        request("POST", RENDER, None, {**origin, **FORM, "Content-Length": 1 << 30}),
        get(f"{RENDER}&_=".ljust(17 << 10, "x"), **origin),
        get(RENDER, **origin, Cookie="x" * (17 << 10)),
    ]
    for replica in replicas:
        replica.stop()
    replies.append(get(f"{RENDER}&depth=16", **origin))
    assert [reply.status for reply in replies] == [200, 413, 414, 431, 503]
    for reply in replies:
        assert reply.headers.get_all("Access-Control-Allow-Origin") == allowed
        exposed = reply.headers.get("Access-Control-Expose-Headers", "")
        assert ("Retry-After" in exposed) == bool(allowed)


def test_an_origin_never_becomes_nginx_configuration(tmp_path):
    env = {**os.environ, "RADIALD_CORS": 'https://a"; ~. "b'}
    assert b"one origin" in run(DEPLOY / "proxy.sh", tmp_path, env=env, status=2).stderr


def test_the_proxy_passes_on_the_daemons_errors_and_keeps_metrics_inside(stack):
    stack.start()
    assert get("/v1/render?width=4&f=2r").problem(400, "bad_formula")["column"]
    get("/v1/render?width=65535&f=r").problem(413, "too_large")
    get("/metrics").problem(404, "not_found")
