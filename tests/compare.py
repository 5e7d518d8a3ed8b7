"""Sends the same requests to two builds of radiald, and reports each reply that differs.

    python3 tests/compare.py OLD NEW [--backend cuda] [--count 3000] [--seed 1]

The requests are the playground's recipes and seeded random ones, good and bad. Status, body and
headers must be equal, but for the headers that name a build, a request or a time. Use it to show
that a change of the code is no change of behaviour.
"""

import argparse
import json
import multiprocessing
import os
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "api/support"))

from harness import Connection, Daemon, Reply  # noqa: E402
from random_requests import Request, encode, random_request  # noqa: E402

RECIPES = Path(__file__).parents[1] / "server/playground/recipes.json"
VARYING_HEADERS = {"etag", "date", "x-request-id", "server-timing"}


def ask(port: int, request: Request) -> Reply:
    with Connection("127.0.0.1", port) as connection:
        return connection.send(*request).receive()


def lasting_headers(reply: Reply) -> set[tuple[str, str]]:
    return {pair for pair in reply.headers.items() if pair[0].lower() not in VARYING_HEADERS}


def compare(ports: tuple[int, int], request: Request) -> tuple[str, str | None]:
    """What kind of reply the old program gave, and how the new one's differs."""
    old, new = (ask(port, request) for port in ports)
    kind = f"{old.status} {old.headers['Content-Type']}"
    if (old.status, old.body) != (new.status, new.body):
        sizes = f"{len(old.body)} and {len(new.body)} bytes"
        return kind, f"{request!r:.1500}\n  old: {old!r:.500}\n  new: {new!r:.500}\n  {sizes}"
    headers = lasting_headers(old) ^ lasting_headers(new)
    return kind, f"{request!r:.1500}\n  headers: {sorted(headers)}" if headers else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--count", type=int, default=3000, help="of random requests")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    recipes = json.loads(RECIPES.read_text("utf-8"))
    requests = [
        encode(path, list(recipe["values"].items()), "multipart")
        for recipe in recipes
        for path in ("/v1/render", "/v1/inspect")
    ]
    requests += [random_request(f"{options.seed}/{index}") for index in range(options.count)]

    flags = ["--backend", options.backend, "--log", "off"]
    with Daemon(options.old.resolve(), *flags) as old, Daemon(options.new.resolve(), *flags) as new:
        with multiprocessing.Pool(min(8, len(os.sched_getaffinity(0)))) as pool:
            results = pool.starmap(compare, [((old.port, new.port), each) for each in requests], 8)

    differences = [difference for _, difference in results if difference]
    for difference in differences[:20]:
        print(difference)
    for kind, count in sorted(Counter(kind for kind, _ in results).items()):
        print(f"{count:6} {kind}")
    print(f"{len(differences)} of {len(requests)} replies differ on {options.backend}")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
