"""What tells one build from another, and which versions of its libraries it builds against."""

import re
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


@pytest.mark.skipif(not Path("/usr/include/nettle").exists(), reason="no headers of Nettle")
def test_the_source_compiles_against_the_digest_calls_of_nettle_4(tmp_path):
    """The installed headers stand in, with the length taken out of each such call."""
    shutil.copytree("/usr/include/nettle", tmp_path / "nettle")
    for header in (tmp_path / "nettle").glob("*.h"):
        text = re.sub(
            r"(_digest\s*\([^,()]+,)\s*size_t length,", r"\1", header.read_text("latin-1")
        )
        header.write_text(text, "latin-1")
    (tmp_path / "nettle/version.h").write_text("#define NETTLE_VERSION_MAJOR 4\n")
    compile = ["cc", "-fsyntax-only", "-Werror", "-D_GNU_SOURCE", '-DRADIALD_VERSION=""']
    compile += [f"-I{folder}" for folder in (tmp_path, ROOT / "include", ROOT / "server")]

    users = [
        path for path in ROOT.glob("server/**/*.c") if re.search("nettle/|sha256", path.read_text())
    ]
    assert users
    subprocess.run([*compile, *users], check=True)
    old_call = b"#include <nettle/hmac.h>\nvoid f(void) { hmac_sha256_digest(0, 32, 0); }"
    refused = subprocess.run([*compile, "-xc", "-"], input=old_call, capture_output=True)
    assert b"too many arguments" in refused.stderr
