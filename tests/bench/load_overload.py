"""A crowd of clients for load.py: mixed sizes, every reply kept for checking, some never read."""

import asyncio
import collections
import random
import re
import socket
import time
import zlib
from dataclasses import dataclass, field

from workloads import THE_FOUR, Workload

Picture = tuple[Workload, int]  # and its width
PICTURES = [(each, width) for width in [256] * 6 + [1024] * 3 + [2048, 4096] for each in THE_FOUR]

# These ask for the zone plate, whose file is the largest.
UNREAD_PICTURE = (THE_FOUR[2], 4096)
NEVER_READING_ONE_IN = 20


@dataclass
class Outcome:
    statuses: collections.Counter[str] = field(default_factory=collections.Counter)
    # One copy of each different file that came for a picture, by the picture and its checksum.
    files: dict[tuple[Picture, int], bytearray] = field(default_factory=dict)


def request_for(picture: Picture) -> bytes:
    workload, width = picture
    return f"GET /v1/render?{workload.query(width)} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


async def receive(connection: socket.socket) -> tuple[str, bytearray]:
    loop = asyncio.get_running_loop()
    start = b""
    while b"\r\n\r\n" not in start:
        start += (part := await loop.sock_recv(connection, 4096))
        if not part:
            raise ConnectionAbortedError
    head, rest = start.split(b"\r\n\r\n", 1)
    body = bytearray(int(re.findall(rb"Content-Length: (\d+)", head)[0]))
    body[: len(rest)] = rest
    unfilled = memoryview(body)[len(rest) :]
    while unfilled:
        count = await loop.sock_recv_into(connection, unfilled)
        if count == 0:
            raise ConnectionAbortedError
        unfilled = unfilled[count:]
    return head.split()[1].decode(), body


async def client(number: int, connection: socket.socket, end: float, outcome: Outcome) -> None:
    loop = asyncio.get_running_loop()
    chance = random.Random(number)
    if number % NEVER_READING_ONE_IN == 0:
        await loop.sock_sendall(connection, request_for(UNREAD_PICTURE))
        return
    while time.monotonic() < end:
        picture = chance.choice(PICTURES)
        try:
            await loop.sock_sendall(connection, request_for(picture))
            status, body = await receive(connection)
        except ConnectionError:
            outcome.statuses["lost"] += 1
            return
        outcome.statuses[status] += 1
        if status == "200":
            outcome.files.setdefault((picture, zlib.crc32(body)), body)
        else:
            await asyncio.sleep(chance.uniform(0.5, 1.5))  # about what Retry-After asks


def crowd(address: tuple[str, int], clients: int, seconds: float) -> Outcome:
    outcome = Outcome()
    connections = [socket.create_connection(address) for _ in range(clients)]
    for connection in connections:
        connection.setblocking(False)

    async def everyone() -> None:
        end = time.monotonic() + seconds
        await asyncio.gather(*(client(n, each, end, outcome) for n, each in enumerate(connections)))

    asyncio.run(everyone())
    for connection in connections:
        connection.close()
    return outcome
