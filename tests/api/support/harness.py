"""Runs the real program, and speaks HTTP to it without encoding or tidying anything."""

from __future__ import annotations

import http.client
import json as json_module
import os
import re
import select
import signal
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, TypeVar

T = TypeVar("T")

# Only a hang takes this long, even under a sanitizer on a busy machine.
HANG_TIMEOUT_S = 120

SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|runtime error:|ERROR SUMMARY: [1-9]")


def wait_for(condition: Callable[[], T | None], what: str = "a condition") -> T:
    """Returns the first true result of `condition`."""
    deadline = time.monotonic() + HANG_TIMEOUT_S
    pause_s = 0.002
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause_s)
        pause_s = min(2 * pause_s, 0.05)
    return result


def as_bytes(value: object) -> bytes:
    return value if isinstance(value, bytes) else str(value).encode()


def multipart_body(
    fields: Mapping[str, object] | Iterable[tuple[str, object]]
) -> tuple[bytes, str]:
    """A body and its media type. Bytes go as an uploaded file, and all else as a plain field."""
    boundary = b"------------------------7e3a91c05d24f6b8"
    body = b""
    for name, value in fields.items() if isinstance(fields, Mapping) else fields:
        body += b'--%s\r\nContent-Disposition: form-data; name="%s"' % (boundary, as_bytes(name))
        if isinstance(value, bytes):
            body += b'; filename="upload"\r\nContent-Type: application/octet-stream'
        body += b"\r\n\r\n%s\r\n" % as_bytes(value)
    return body + b"--%s--\r\n" % boundary, "multipart/form-data; boundary=" + boundary.decode()


@dataclass(repr=False)
class Reply:
    status: int
    headers: http.client.HTTPMessage  # names ignore case
    body: bytes

    def json(self) -> Any:
        return json_module.loads(self.body)

    def ok(self) -> bytes:
        """The body of a reply that has to be a success."""
        assert self.status == 200, self
        return self.body

    def problem(self, status: int, code: str) -> dict[str, Any]:
        """The body of a reply that has to be this refusal."""
        assert self.status == status, self
        assert self.headers["Content-Type"] == "application/problem+json"
        problem: dict[str, Any] = self.json()
        assert (problem["status"], problem["code"]) == (status, code), self
        assert problem["title"] and problem["detail"]
        return problem

    def __repr__(self) -> str:
        return f"Reply({self.status}, {self.body[:800]!r})"


class Connection:
    """One keep-alive connection."""

    def __init__(self, host: str, port: int) -> None:
        self.socket = socket.create_connection((host, port), timeout=HANG_TIMEOUT_S)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.method = "GET"

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.socket.close()

    def send(
        self,
        method: str,
        target: str | bytes,
        body: bytes | None = None,
        headers: Mapping[str, object] | None = None,
    ) -> Connection:
        self.method = method
        fields: dict[str, object] = {"Host": "localhost", **(headers or {})}
        if body is not None and "Transfer-Encoding" not in fields:
            fields.setdefault("Content-Length", len(body))
        lines = [b"%s %s HTTP/1.1" % (method.encode(), as_bytes(target))]
        lines += [b"%s: %s" % (name.encode(), as_bytes(value)) for name, value in fields.items()]
        try:
            self.socket.sendall(b"\r\n".join(lines) + b"\r\n\r\n" + (body or b""))
        except ConnectionError:
            pass  # Refused before its end; the reply is still there to be read.
        return self

    def receive(self) -> Reply:
        with http.client.HTTPResponse(self.socket, method=self.method) as response:
            response.begin()
            return Reply(response.status, response.headers, response.read())

    def is_closed(self) -> bool:
        """Whether the daemon has closed or reset it. Reads nothing, and does not wait."""
        poller = select.poll()
        poller.register(self.socket, select.POLLRDHUP)
        return bool(poller.poll(0))


def environment(extra: Mapping[str, str] | None) -> dict[str, str]:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("RADIALD_")}
    return {**inherited, **(extra or {})}


def run_program(
    program: Path, *words: str | bytes | Path, env: Mapping[str, str] | None = None, **options: Any
) -> subprocess.CompletedProcess[bytes]:
    """Runs a command such as `radiald render` to its end. `options` go to subprocess.run."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    result = subprocess.run(
        [program, *words], env=environment(env), timeout=HANG_TIMEOUT_S, **options
    )
    messages = (result.stderr or b"").decode(errors="replace")
    assert not SANITIZER_REPORT.search(messages), messages
    return result


class Faults:
    """The faults of radiald-seam, which tests/seam lists."""

    def __init__(self, parent: Path) -> None:
        self.directory = parent / "faults"
        self.directory.mkdir()
        self.env = {"RADIALD_SEAM": str(self.directory)}

    def arm(self, name: str, spare: int = 0) -> None:
        """A fault that strikes once lets `spare` calls pass first."""
        draft = self.directory / "draft"
        draft.write_bytes(bytes(spare))
        draft.rename(self.directory / name)

    def clear(self, name: str) -> None:
        (self.directory / name).unlink(missing_ok=True)

    def clear_all(self) -> None:
        for path in self.directory.iterdir():
            self.clear(path.name)

    def has_struck(self, name: str) -> bool:
        return not (self.directory / name).exists()


class RefusedToStart(Exception):
    """The daemon gave a reason, and ended with status 1."""


class Daemon:
    """A daemon on a loopback port of its own choice. `program` may be a wrapper script."""

    def __init__(self, program: Path, *flags: str, env: Mapping[str, str] | None = None) -> None:
        self.program = program
        # A file, since a pipe that nobody reads would fill.
        self.log_file = tempfile.NamedTemporaryFile("ab", prefix="radiald-", suffix=".log")
        self.process = subprocess.Popen(
            [program, *flags],
            env=environment({"RADIALD_LISTEN": "127.0.0.1:0", **(env or {})}),
            stdin=subprocess.DEVNULL,
            stdout=self.log_file,
            stderr=self.log_file,
        )
        try:
            started = wait_for(self._first_line, "the daemon to start")
        except BaseException:
            self.process.kill()
            raise
        self.host, self.port = started["host"].strip("[]"), int(started["port"])
        self.url = f"http://{started['host']}:{self.port}"
        self.backend = started["backend"]
        self.pid = int(started["pid"])  # not the wrapper's, which may keep signals to itself
        self.stopped = False

    def _first_line(self) -> re.Match[str] | None:
        status = self.process.poll()
        log = self.log_text()
        started = re.search(
            r"http://(?P<host>\S+):(?P<port>\d+) with the (?P<backend>\w+) back end"
            r".*process (?P<pid>\d+)",
            log,
        )
        if not started and status == 1 and not SANITIZER_REPORT.search(log):
            raise RefusedToStart(log.strip())
        assert started or status is None, f"the daemon ended with status {status}:\n{log}"
        return started

    def __enter__(self) -> Daemon:
        return self

    def __exit__(self, *_: object) -> None:
        if not self.stopped:
            self.stop()

    def connect(self) -> Connection:
        return Connection(self.host, self.port)

    def request(
        self,
        method: str,
        target: str | bytes,
        body: bytes | None = None,
        headers: Mapping[str, object] | None = None,
    ) -> Reply:
        with self.connect() as connection:
            return connection.send(method, target, body, headers).receive()

    def get(self, target: str | bytes, headers: Mapping[str, object] | None = None) -> Reply:
        return self.request("GET", target, None, headers)

    def call(
        self,
        path: str,
        query: str | bytes = "",
        *,
        form: str | bytes | None = None,
        multipart: Mapping[str, object] | Iterable[tuple[str, object]] | None = None,
        json: object = None,
        headers: Mapping[str, object] | None = None,
    ) -> Reply:
        """GET, or POST if there is a body. `query`, `form` and `json` bytes go as they are."""
        target = as_bytes(path) + (b"?" + as_bytes(query) if query else b"")
        if form is not None:
            body, media_type = as_bytes(form), "application/x-www-form-urlencoded"
        elif multipart is not None:
            body, media_type = multipart_body(multipart)
        elif json is not None:
            body = json if isinstance(json, bytes) else json_module.dumps(json).encode()
            media_type = "application/json"
        else:
            return self.get(target, headers)
        return self.request("POST", target, body, {"Content-Type": media_type, **(headers or {})})

    def render(self, query: str | bytes = "", **options: Any) -> Reply:
        return self.call("/v1/render", query, **options)

    def inspect(self, query: str | bytes = "", **options: Any) -> Reply:
        return self.call("/v1/inspect", query, **options)

    def metrics(self) -> dict[str, float]:
        """Each sample by its name and labels, as the daemon wrote them."""
        lines = self.get("/metrics").ok().decode().splitlines()
        samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in samples}

    def wait_for_gauges(self, **wanted: float) -> None:
        """For example, wait_for_gauges(queue_depth=0, jobs_running=1)."""
        samples = {f"radiald_{name}": value for name, value in wanted.items()}
        wait_for(lambda: samples.items() <= self.metrics().items(), str(wanted))

    def log_entry(self, request_id: str) -> dict[str, Any]:
        """The JSON log line of a request, which is written after its reply."""
        pattern = re.compile(r'^.*"request_id":"%s".*\n' % re.escape(request_id), re.MULTILINE)
        line = wait_for(lambda: pattern.search(self.log_text()), f"the log line of {request_id}")
        entry: dict[str, Any] = json_module.loads(line[0])
        return entry

    def log_text(self) -> str:
        return Path(self.log_file.name).read_text(errors="replace")

    def terminate(self) -> None:
        os.kill(self.pid, signal.SIGTERM)

    def wait(self, status: int = 0) -> None:
        """Waits for the end, which must come with `status` and no sanitizer's report."""
        self.stopped = True
        try:
            self.process.wait(HANG_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            os.kill(self.pid, signal.SIGKILL)
            self.process.wait()
        log = self.log_text()
        report = SANITIZER_REPORT.search(log)
        assert not report, log[report.start() :][:8000]
        assert self.process.returncode == status, f"status {self.process.returncode}: {log[-4000:]}"

    def stop(self) -> None:
        if self.process.poll() is None:
            self.terminate()
        self.wait()
