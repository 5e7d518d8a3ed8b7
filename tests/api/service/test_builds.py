"""What tells one build from another, and which versions of its libraries it builds against."""

import shutil
import subprocess
from pathlib import Path

import pytest

from service_jobs import SMALL, check_small

ROOT = Path(__file__).resolve().parents[3]


def test_replicas_of_one_build_share_etags_and_another_build_does_not(
    cpu_daemon, start_daemon, start_seam, program, tmp_path
):
    known = {"If-None-Match": cpu_daemon.render(SMALL).headers["ETag"]}
    replica = start_daemon("--workers", "1", program=shutil.copy(program, tmp_path / "copy"))
    assert replica.render(SMALL, headers=known).status == 304

    other_build = start_seam()
    assert other_build.get("/readyz").json() == cpu_daemon.get("/readyz").json()
    check_small(other_build.render(SMALL, headers=known).ok())
