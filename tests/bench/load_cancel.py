"""How long heavy jobs keep the back end once nobody waits for them."""

import time
from typing import Any

JOBS = 8
BESSEL = "a=r;" + "a=jn(60,a+50);" * 200 + "a"
HEAVY_QUERIES = [
    f"width=256&samples=32&f={BESSEL}",
    f"width=4096&f=a=x;{'a=jn(64,a+60);' * 280}a",
    # A remainder of such numbers takes far longer than the daemon estimates.
    f"width=8192&f=a=x;{'a=mod(a*1e290+1e290,3e-290);' * 140}a",
]


def seconds_until_free(daemon: Any, query: str, hang_up: bool) -> float:
    """From the last 504 or hang-up until no job runs and a small one has been drawn."""
    connections = [daemon.connect().send("GET", f"/v1/render?{query}") for _ in range(JOBS)]
    if hang_up:
        time.sleep(0.5)
    for connection in connections:
        if not hang_up:
            connection.receive().problem(504, "timeout")
        connection.close()
    start = time.monotonic()
    while daemon.metrics()["radiald_jobs_running"] > 0:
        time.sleep(0.002)
    daemon.render("width=64&f=1-u").ok()
    return time.monotonic() - start
