"""The lint checks on includes and on tags, tried on small trees."""

import subprocess
import sys
from pathlib import Path

import pytest

LINT = Path(__file__).resolve().parents[2] / "lint"
SOUND_TREE = {
    "include/radial/job.h": "#include <stdio.h>",
    "server/base/text.h": '#include "radial/job.h"',
    "server/base/text.c": '#include "base/text.h"',
    "server/cpu/band.h": "",
    "server/http/reply.h": '#include "base/text.h"',
    "server/http/routes.h": '#include "http/reply.h"',
    "server/http/loop.h": '#include "routes.h"',
}


def check(root, files, script="layers.py"):
    for name, text in {**SOUND_TREE, **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")
    result = subprocess.run([sys.executable, LINT / script, root], capture_output=True, text=True)
    return result.returncode, result.stderr


def test_includes_that_point_down_pass(tmp_path):
    assert check(tmp_path, {}) == (0, "")


@pytest.mark.parametrize(
    "name, line, finding",
    [
        ("server/base/clock.c", '#include "http/reply.h"', "server/http is not below server/base"),
        ("server/base/clock.c", '# include "../http/reply.h"', "clock.c:1: includes server/http"),
        ("include/radial/tape.h", "#include <base/text.h>", "not below include/radial"),
        ("cuda/field.cu", '#include "cpu/band.h"', "server/cpu is not below cuda"),
        ("server/misc/x.c", "", "server/misc has no place"),
        ("server/http/reply.c", '#include "http/routes.h"', "a circle of modules"),
        ("server/http/reply.c", '#include "http/loop.h"', "http/loop -> server/http/routes"),
    ],
)
def test_an_include_that_points_up_or_closes_a_circle_fails(tmp_path, name, line, finding):
    status, messages = check(tmp_path, {name: line})
    assert status == 1 and finding in messages


@pytest.mark.parametrize(
    "text, clashes",
    [
        ("struct node {", True),
        ("template <int N> class node\n{", True),
        ("enum node { LEAF };", True),
        ("struct node;\nstruct node first(void)\n{ /* struct node { */", False),
    ],
)
def test_a_tag_may_be_used_anywhere_but_defined_only_once(tmp_path, text, clashes):
    files = {"server/base/tree.h": "struct node {", "cuda/walk.cu": text}
    status, messages = check(tmp_path, files, "tags.py")
    assert (status, "'node' has several meanings" in messages) == (clashes, clashes)
