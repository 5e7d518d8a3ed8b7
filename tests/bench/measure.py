"""Clocks, memory gauges and a lean HTTP client for the benchmarks."""

import contextlib
import multiprocessing
import re
import socket
import statistics
import time
from pathlib import Path
from typing import Any, Callable, Iterator


def median_ms(action: Callable[[], Any], seconds: float) -> float:
    """Of as many runs as fit in `seconds`, and at least three."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < seconds:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def memory_mib(pid: int, field: str) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+) kB", status)[0]) / 1024


def peak_growth_mib(pid: int, action: Callable[[], Any]) -> float:
    """How far a process's resident memory rises while `action` runs."""
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    before = memory_mib(pid, "VmRSS")
    action()
    return memory_mib(pid, "VmHWM") - before


class Client:
    """One keep-alive connection, which reads every reply into the same buffer."""

    def __init__(self, address: tuple[str, int]) -> None:
        self.socket = socket.create_connection(address, timeout=120)
        self.socket.settimeout(None)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.buffer = bytearray(1 << 20)

    def get(self, target: str) -> memoryview:
        self.socket.sendall(f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        return self.reply(target)

    def post(self, target: str, body: bytes, media_type: str) -> memoryview:
        fields = f"Host: localhost\r\nContent-Type: {media_type}\r\nContent-Length: {len(body)}"
        self.socket.sendall(f"POST {target} HTTP/1.1\r\n{fields}\r\n\r\n".encode())
        self.socket.sendall(body)
        return self.reply(target)

    def server_timing(self) -> dict[str, float]:
        """The last reply's milliseconds, by phase."""
        head = self.buffer[: self.buffer.find(b"\r\n\r\n")].decode()
        return {name: float(ms) for name, ms in re.findall(r"(\w+);dur=([\d.]+)", head)}

    def reply(self, target: str) -> memoryview:
        have = 0
        while (head := self.buffer.find(b"\r\n\r\n", 0, have) + 4) < 4:
            have += self.receive(have, len(self.buffer), 0)
        length = re.search(rb"^HTTP/1.1 200 .*Content-Length: (\d+)", self.buffer[:head], re.S)
        if length is None:
            raise RuntimeError(f"{target}: {self.buffer[:min(have, 1000)]!r}")
        end = head + int(length[1])
        if end > len(self.buffer):
            self.buffer = self.buffer[:have] + bytearray(end + 1024 - have)
        while have < end:
            have += self.receive(have, end, socket.MSG_WAITALL)
        return memoryview(self.buffer)[head:end]

    def receive(self, start: int, end: int, flags: int) -> int:
        count = self.socket.recv_into(memoryview(self.buffer)[start:end], 0, flags)
        if count == 0:
            raise ConnectionError("the server closed the connection")
        return count


def serve_bytes(listener: socket.socket) -> None:
    connection = listener.accept()[0]
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # As the daemon tunes its connections over loopback.
    connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, "TCP_CONGESTION"), b"reno")
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 512 << 10)
    replies: dict[bytes, bytes] = {}
    while request := connection.recv(1024):
        if request not in replies:
            size = int(request.split()[1][1:])
            replies = {
                request: b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % size + b"x" * size
            }
        connection.sendall(replies[request])


@contextlib.contextmanager
def bare_server() -> Iterator[Client]:
    """Answers GET /N with N ready bytes: the least that the socket can take."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = multiprocessing.Process(target=serve_bytes, args=(listener,), daemon=True)
        server.start()
        client = Client(listener.getsockname())
        with client.socket:
            yield client
        server.join()
