"""Sends the same requests to two builds of radiald, and reports each reply that differs.

    python3 tests/compare.py OLD NEW [--backend cuda] [--count 3000] [--seed 1]

The requests are the playground's recipes and seeded random ones, good and bad. Use it to show that
a change of the code is no change of behaviour.

Status, body and headers must be equal, but for the headers that name a build, a request or a time.
A JSON reply may gain members. Two kinds of change are listed apart, and do not fail the run: a
refusal that is worded or placed otherwise but keeps its status, code and parameter; and numbers
that differ in their last bits.
"""

import argparse
import io
import json
import math
import multiprocessing
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).parent / "api/support"))

from harness import Connection, Daemon, Reply  # noqa: E402
from random_requests import Request, encode, random_request  # noqa: E402

RECIPES = Path(__file__).parents[1] / "server/playground/recipes.json"
VARYING_HEADERS = {"etag", "date", "x-request-id", "server-timing", "content-length"}
LAST_BITS = 1e-9  # relative or absolute

SAME, REWORDED, ROUNDED, DIFFERENT = "same", "reworded", "last bits", "DIFFERENT"


def ask(port: int, request: Request) -> Reply:
    with Connection("127.0.0.1", port) as connection:
        return connection.send(*request).receive()


def lasting_headers(reply: Reply) -> set[tuple[str, str]]:
    return {pair for pair in reply.headers.items() if pair[0].lower() not in VARYING_HEADERS}


def keeps(old: Any, new: Any, tolerance: float) -> bool:
    """Whether the new JSON value holds all that the old one did."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(name in new and keeps(old[name], new[name], tolerance) for name in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(keeps(*pair, tolerance) for pair in zip(old, new))
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=tolerance, abs_tol=tolerance)
    return bool(old == new)


def judge_arrays(old: Any, new: Any) -> tuple[str, str]:
    if (old.shape, old.dtype) != (new.shape, new.dtype):
        return DIFFERENT, f"{old.shape} and {new.shape}"
    far = ~np.isclose(old, new, LAST_BITS, LAST_BITS, equal_nan=True)
    if not far.any():
        return ROUNDED, ""
    return DIFFERENT, f"{far.sum()} of {far.size} values, by up to {abs(old[far] - new[far]).max()}"


def judge(old: Reply, new: Reply) -> tuple[str, str]:
    """A verdict, and what it rests on."""
    media_type, both = old.headers["Content-Type"], f"old: {old!r:.500}\n  new: {new!r:.500}"
    if old.status != new.status:
        return DIFFERENT, both
    if headers := lasting_headers(old) ^ lasting_headers(new):
        return DIFFERENT, f"headers: {sorted(headers)}"
    if old.body == new.body:
        lengths = {reply.headers["Content-Length"] for reply in (old, new)}
        is_same = len(lengths) == 1 or media_type.endswith("json")
        return SAME if is_same else DIFFERENT, f"the lengths of a HEAD: {lengths}"
    if media_type == "application/x-npy":
        return judge_arrays(*(np.load(io.BytesIO(reply.body)) for reply in (old, new)))
    if not media_type.endswith("json"):
        return DIFFERENT, f"files of {len(old.body)} and {len(new.body)} bytes"
    before, after = old.json(), new.json()
    if keeps(before, after, 0):
        return SAME, ""
    if old.status == 200:
        return ROUNDED if keeps(before, after, LAST_BITS) else DIFFERENT, both
    same_cause = all(before.get(name) == after.get(name) for name in ("code", "parameter"))
    return REWORDED if same_cause else DIFFERENT, both


def compare(ports: tuple[int, int], name: str, request: Request) -> tuple[str, str, str]:
    """What kind of reply the old program gave, the verdict on the new one's, and a report."""
    old, new = (ask(port, request) for port in ports)
    kind = old.json()["code"] if old.status != 200 and old.body else old.headers["Content-Type"]
    verdict, reason = judge(old, new)
    return f"{old.status} {kind}", verdict, f"{verdict}, {name}: {request!r:.1500}\n  {reason}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--count", type=int, default=3000, help="of random requests")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=10, help="reports of each verdict to print")
    options = parser.parse_args()

    requests = {
        f"{recipe['name']} at {path}": encode(path, list(recipe["values"].items()), "multipart")
        for recipe in json.loads(RECIPES.read_text("utf-8"))
        for path in ("/v1/render", "/v1/inspect")
    }
    for seed in (f"{options.seed}/{index}" for index in range(options.count)):
        requests[f"random_request({seed!r})"] = random_request(seed)

    flags = ["--backend", options.backend, "--log", "off"]
    with Daemon(options.old.resolve(), *flags) as old, Daemon(options.new.resolve(), *flags) as new:
        with multiprocessing.Pool(min(8, len(os.sched_getaffinity(0)))) as pool:
            ports = old.port, new.port
            results = pool.starmap(compare, [(ports, *each) for each in requests.items()], 8)

    for shown in (REWORDED, ROUNDED, DIFFERENT):
        for report in [text for _, verdict, text in results if verdict == shown][: options.show]:
            print(report)
    for kind, count in sorted(Counter(kind for kind, _, _ in results).items()):
        print(f"{count:6} {kind}")
    verdicts = Counter(verdict for _, verdict, _ in results)
    counts = ", ".join(f"{verdicts[each]} {each}" for each in (SAME, REWORDED, ROUNDED, DIFFERENT))
    print(f"Of {len(requests)} replies on {options.backend}: {counts}")
    return 1 if verdicts[DIFFERENT] else 0


if __name__ == "__main__":
    sys.exit(main())
