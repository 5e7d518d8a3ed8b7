#!/usr/bin/env python3
"""Times a daemon on loopback while something tries to hold it up, and prints a Markdown table."""

import argparse
import json
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable

from costly_uploads import COSTLY_UPLOADS, scribble, stroked
from measure import memory_mib, peak_growth_mib

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "api/support"))
from harness import Connection, Daemon, environment, multipart_body  # noqa: E402

THUMBNAIL = "width=64&f=1-u"
ENDLESS = "width=16384&samples=8&f=jn(60,x*y)"
NOISE = "width=8192&f=fract(sin(x*y)*1e4)"
JSON = {"Content-Type": "application/json"}
BIG_TABLE = "".join(f"{row},{row % 997 / 997:.30f}\n" for row in range(100_000)).encode()

# A method, a target, a body and headers.
Request = tuple[str, str, bytes, dict[str, str]]


def start(program: Path, *flags: str) -> Daemon:
    return Daemon(program, "--backend", "cpu", *flags)


def submit(daemon: Daemon, query: str) -> Connection:
    return daemon.connect().send("GET", f"/v1/render?{query}")


def post_of(name: str, upload: bytes) -> Request:
    body, media_type = multipart_body({name: upload})
    formula = "table(r)" if name == "table" else "r/9"
    return "POST", f"/v1/render?width=64&height=64&f={formula}", body, {"Content-Type": media_type}


def timed(action: Callable[[], object]) -> float:
    begin = time.monotonic()
    action()
    return time.monotonic() - begin


def misjudged(program: Path) -> str:
    """A thumbnail's longest wait behind a busy worker and 13 jobs that are slower than they look"""
    tall, cheap = "width=2&height=30000&samples=14&f=y", "width=1&height=900&samples=32&f="
    slow = [*12 * [tall], cheap + "mod(y*1e290,1e-290)"]
    waits = []
    for queries in slow, slow[::-1]:
        with start(program, "--workers", "1") as daemon:
            clients = [submit(daemon, query) for query in [ENDLESS, *queries]]
            time.sleep(0.05)
            waits += [timed(lambda: daemon.render(THUMBNAIL).ok()) for _ in range(3)]
            for client in clients:
                client.close()
    return f"{max(waits):.2f} s"


def crowd_of_uploads(program: Path) -> str:
    """The slowest of 20 icons, while 48 clients send SVG files of 22 kB that count as small"""
    icon = post_of("shape", stroked("M100 100L900 500L100 900"))
    done = threading.Event()

    def keep_sending(client: int) -> None:
        for turn in range(1000):
            padding = f"<!-- {client} {turn} -->".encode().ljust(20_000)  # a new file each time
            daemon.request(*post_of("shape", stroked(scribble(130)) + padding)).ok()
            if done.is_set():
                return

    with start(program) as daemon, ThreadPoolExecutor(48) as pool:
        clients = pool.map(keep_sending, range(48))
        try:
            time.sleep(0.5)
            wait_s = max(timed(lambda: daemon.request(*icon).ok()) for _ in range(20))
        finally:
            done.set()
        list(clients)
    return f"{wait_s:.2f} s"


def misjudged_uploads(program: Path) -> str:
    """The slowest of ten thumbnails behind 30 SVG files of 7 kB that are slow to read"""
    with start(program) as daemon:
        request = post_of("shape", stroked(scribble(800)))
        clients = [daemon.connect().send(*request) for _ in range(30)]
        wait_s = max(timed(lambda: daemon.render(THUMBNAIL).ok()) for _ in range(10))
        for client in clients:
            client.close()
    return f"{wait_s:.2f} s"


def abandoned(program: Path) -> str:
    """The next job's wait after a client leaves `encoder=small`; after it half-closed first"""
    waits = []
    for half_close in [False, True]:
        with start(program, "--workers", "1") as daemon:
            with submit(daemon, f"{NOISE}&encoder=small") as client:
                if half_close:
                    client.socket.shutdown(socket.SHUT_WR)
                time.sleep(1)
                if half_close:
                    client.socket.recv(4096)
            timing = daemon.render("width=300&samples=16&f=cos(r)").headers["Server-Timing"]
            waits.append(float(re.findall(r"queue;dur=([\d.]+)", timing)[0]) / 1000)
    return "; ".join(f"{wait_s:.2f} s" for wait_s in waits)


def json_burst(program: Path) -> str:
    """The slowest `/healthz` during 500 JSON tables of 16 kB"""
    body = json.dumps({"width": 64, "table": [[row, 0.5] for row in range(1300)]}).encode()
    with start(program) as daemon:
        clients = [daemon.connect() for _ in range(500)]
        for client in clients:
            client.send("POST", "/v1/render", body, JSON)
        wait_s = max(timed(lambda: daemon.get("/healthz").ok()) for _ in range(50))
        statuses = Counter(client.receive().status for client in clients)
    return f"{wait_s:.3f} s; " + ", ".join(f"{n} x {status}" for status, n in statuses.items())


def big_tables(program: Path) -> str:
    """A 4 MB table's reply under `--timeout 0.02`; a small table's behind eight of them"""
    request = post_of("table", BIG_TABLE)
    with start(program, "--timeout", "0.02") as daemon:
        deadline_s = timed(lambda: daemon.request(*request).problem(504, "timeout"))
    with start(program) as daemon:
        clients = [daemon.connect().send(*request) for _ in range(8)]
        wait_s = timed(lambda: daemon.render("width=8", multipart={"table": b"0,1\n9,0\n"}).ok())
        for client in clients:
            client.receive().ok()
    return f"{deadline_s:.3f} s; {wait_s:.3f} s"


def growth_for(program: Path, memory: str, request: Request) -> str:
    statuses = []
    with start(program, "--memory", memory) as daemon:
        growth = peak_growth_mib(
            daemon.pid, lambda: statuses.append(daemon.request(*request).status)
        )
    return f"{growth:.0f} MiB, {statuses[0]}"


def swelling(program: Path) -> str:
    """Peak memory for 4 MB of JSON under `--memory 32M`; for 4 MB of commas under 16M"""
    rows = json.dumps({"width": 8, "table": 660_000 * [[0, 1]]}, separators=(",", ":")).encode()
    as_json = growth_for(program, "32M", ("POST", "/v1/render", rows, JSON))
    return f"{as_json}; {growth_for(program, '16M', post_of('table', 4_000_000 * b','))}"


def overrun_s(program: Path, request: Request) -> float:
    """The longest that a worker goes on after the 504, for deadlines all through the reading."""
    with start(program) as daemon:
        read_ms = re.findall(
            r"read;dur=([\d.]+)", daemon.request(*request).headers["Server-Timing"]
        )
    overruns = []
    for share in [0.1, 0.4, 0.7]:
        with start(
            program, "--timeout", f"{share * float(read_ms[0]) / 1000 + 0.001:.3f}"
        ) as daemon:
            if daemon.request(*request).status == 504:
                overruns.append(timed(lambda: daemon.wait_for_gauges(jobs_running=0)))
    return max(overruns, default=0)


def costly_uploads(program: Path) -> str:
    """Points, masks and shapes: a worker's longest time past the deadline; peak under 24M"""
    lines = []
    for title, (name, make) in COSTLY_UPLOADS.items():
        request = post_of(name, make())
        growth = growth_for(program, "24M", request)
        lines.append(f"{title}: {overrun_s(program, request):.3f} s; {growth}")
    return "<br>".join(lines)


def many_workers(program: Path) -> str:
    """Memory that 64 workers keep after wide jobs, under `--memory 256M`"""
    with start(program, "--workers", "64", "--memory", "256M") as daemon:
        idle = memory_mib(daemon.pid, "VmRSS")
        query = "width=65535&height=16&samples=4&f=cos(r/9+x)"
        for client in [submit(daemon, query) for _ in range(128)]:
            client.receive()
        time.sleep(0.2)
        return f"{memory_mib(daemon.pid, 'VmRSS') - idle:.0f} MiB"


def big_body(program: Path) -> str:
    """A multipart body of 32 MiB, sent, collected and split"""
    body, media_type = multipart_body({"_": bytes(range(256)) * (2**17 - 2)})
    with start(program) as daemon, daemon.connect() as client:

        def post() -> None:
            headers = {"Content-Type": media_type, "Content-Length": len(body)}
            client.send("POST", f"/v1/render?{THUMBNAIL}", None, headers).socket.sendall(body)
            client.receive().ok()

        return f"{min(timed(post) for _ in range(15)) * 1000:.0f} ms"


def big_bodies(program: Path) -> str:
    """The slowest `/healthz` during eight bodies of 32 MiB: of one part; of 500,000; of JSON"""
    part = b'--b\r\nContent-Disposition: form-data; name="_"\r\n\r\n%s\r\n'
    multipart = {"Content-Type": "multipart/form-data; boundary=b"}
    bodies = [
        (part % bytes(2**25 - 100) + b"--b--", multipart),
        (500_000 * (part % bytes(16)) + b"--b--", multipart),
        (b'{"_": "%s"}' % (b"a" * (2**25 - 100)), JSON),
    ]
    waits = []
    with start(program) as daemon, ThreadPoolExecutor(8) as clients:
        for body, headers in bodies:
            request = ("POST", f"/v1/render?{THUMBNAIL}", body, headers)
            replies = [clients.submit(daemon.request, *request) for _ in range(8)]
            wait_s = 0.0
            while not all(reply.done() for reply in replies):
                wait_s = max(wait_s, timed(lambda: daemon.get("/healthz").ok()))
                time.sleep(0.005)
            for reply in replies:
                reply.result().ok()
            waits.append(wait_s)
    return "; ".join(f"{wait_s:.3f} s" for wait_s in waits)


def second_signal(program: Path) -> str:
    """From a second signal to the exit, with `encoder=small` running and the log blocked"""
    command = [str(program), "--listen", "127.0.0.1:0", "--backend", "cpu"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment(None)) as process:
        assert process.stderr is not None
        port = int(re.findall(rb"127.0.0.1:(\d+)", process.stderr.readline())[0])
        with Connection("127.0.0.1", port) as client:
            for _ in range(1000):
                client.send("GET", "/healthz").receive()
            client.send("GET", f"/v1/render?{NOISE}&encoder=small")
            time.sleep(1)
            process.send_signal(signal.SIGTERM)
            time.sleep(0.1)
            process.send_signal(signal.SIGTERM)
            return f"{timed(process.wait):.2f} s"


TRIALS = {
    trial.__name__: trial
    for trial in [
        misjudged,
        misjudged_uploads,
        crowd_of_uploads,
        abandoned,
        json_burst,
        big_tables,
        swelling,
        costly_uploads,
        many_workers,
        big_body,
        big_bodies,
        second_signal,
    ]
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build" / "radiald")
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=list(TRIALS))
    options = parser.parse_args()
    print("| trial | measured |\n|---|---|")
    for name in options.trials:
        trial = TRIALS[name]
        print(f"| {trial.__doc__} | {trial(options.program.resolve())} |", flush=True)


if __name__ == "__main__":
    main()
