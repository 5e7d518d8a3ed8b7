"""What the build makes of each toolkit and GPU, with scripts for nvcc and nvidia-smi."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
KNOWN = {
    "11.5": "35 37 50 52 53 60 61 62 70 72 75 80 86 87",
    "11.8": "35 37 50 52 53 60 61 62 70 72 75 80 86 87 89 90",
    "12.6": "50 52 53 60 61 62 70 72 75 80 86 87 89 90",
    "13.0": "75 80 86 87 88 89 90 100 110 103 120 121",
}

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="no cmake")


def cmake(folder, release, gpus, *words, compiling="true"):
    scripts = {
        "nvcc": f"""case $1 in
            --version) echo 'Cuda compilation tools, release {release}, V{release}.1' ;;
            --list-gpu-arch) printf 'compute_%s\\n' {KNOWN[release]} ;;
            *) {compiling} ;; esac""",
        "nvidia-smi": f"printf '%s\\n' {gpus}" if gpus else "echo 'NVML 580.65 failed'; exit 9",
    }
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    env = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}
    result = subprocess.run(["cmake", *words], cwd=folder, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return " ".join(result.stderr.split())


@pytest.mark.parametrize(
    "release, gpus, all_gpus, machine_code",
    [
        ("13.0", "8.9", "OFF", [89]),
        ("13.0", "9.0 9.0 7.5", "OFF", [90, 75]),
        ("13.0", "10.3", "OFF", [103]),
        ("12.6", "8.8", "OFF", [87]),
        ("12.6", "12.0", "OFF", []),
        ("12.6", "6.1", "OFF", []),
        ("13.0", "", "OFF", [75, 80, 90, 100, 120]),
        ("13.0", "8.9", "ON", [75, 80, 90, 100, 120]),
        ("12.6", "", "ON", [75, 80, 90]),
        ("11.8", "", "ON", [75, 80, 90]),
    ],
)
def test_the_targets_are_those_that_nvcc_knows_for_the_gpus_there(
    tmp_path, release, gpus, all_gpus, machine_code
):
    script = tmp_path / "ask.cmake"
    script.write_text(
        f'cmake_minimum_required(VERSION 3.22)\ninclude("{ROOT}/cuda/toolkit.cmake")\n'
        f"cuda_toolkit_problem(nvcc problem)\ncuda_architectures(nvcc {all_gpus} targets)\n"
        'message("${problem}${targets}")\n'
    )
    expected = [f"{number}-real" for number in machine_code] + ["75-virtual"]
    assert cmake(tmp_path, release, gpus, "-P", script).split(";") == expected


@pytest.mark.parametrize(
    "release, compiling, reason",
    [
        ("11.5", "true", "is release 11.5, and 11.8 or later is needed"),
        ("11.8", "echo unsupported GNU version >&2; exit 1", "unsupported GNU version"),
        ("12.6", 'case " $* " in *" -E "*) ;; *) echo cospi clashes >&2; exit 2 ;; esac', "cospi"),
    ],
)
def test_a_toolkit_that_cannot_compile_gives_a_cpu_build_and_says_why(
    tmp_path, release, compiling, reason
):
    words = ["-C", ROOT / "deploy/release.cmake", "-S", ROOT, "-B", tmp_path / "build", "-GNinja"]
    warning = cmake(tmp_path, release, "8.0", *words, compiling=compiling)
    assert "for the CPU alone" in warning and reason in warning
    assert ".cu" not in (tmp_path / "build/compile_commands.json").read_text()
