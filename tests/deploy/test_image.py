"""The real Dockerfile, built on a minimal Debian and this machine's CUDA toolkit."""

import json
import re
import shutil
from pathlib import Path

import pytest
from harness import Daemon
from tools import DEPLOY, RINGS, ROOT, assert_rings, output, run

NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")


def toolkit_folder():
    """nvcc may be a wrapper outside the toolkit, so only it can say where that is."""
    settings = run(NVCC, "--dryrun", "-E", "-x", "cu", "/dev/null").stderr.decode()
    return Path(re.search(r"^#\$ TOP=(.*)", settings, re.MULTILINE)[1]).resolve()


def make_toolkit_image(buildah):
    """Laid out as NVIDIA's, behind two links, but without the gigabytes of maths libraries."""
    names = "cublas cudnn cufft cupti curand cusolver cusparse nccl npp nvJitLink nvperf nvrtc"
    unused = shutil.ignore_patterns(*(f"lib{name}*" for name in names.split()))
    with buildah.container("bare") as container:
        toolkit = toolkit_folder()
        shutil.copytree(toolkit, container.root / "usr/local/cuda-x", symlinks=True, ignore=unused)
        (container.root / "etc/alternatives/cuda").symlink_to("/usr/local/cuda-x")
        (container.root / "usr/local/cuda").symlink_to("/etc/alternatives/cuda")
        buildah("commit", container.name, "toolkit")
    return "toolkit"


@pytest.fixture(scope="module")
def image(buildah):
    toolkit = make_toolkit_image(buildah) if NVCC else "bare"
    buildah(
        *("bud", "--isolation=chroot", "--pull-never", "--format=docker", "--tag=radiald"),
        *("--build-arg=BASE_IMAGE=bare", f"--build-arg=CUDA_IMAGE={toolkit}"),
        *("--file", DEPLOY / "Dockerfile", ROOT),
    )
    with buildah.container("radiald") as container:
        yield container


@pytest.fixture(scope="module")
def settings(buildah, image):
    return json.loads(buildah("inspect", "--type=image", "radiald"))["Docker"]["config"]


def test_the_image_is_under_150_mb_and_holds_no_toolkit(buildah, image, record_property):
    def megabytes(name):
        manifest = json.loads(json.loads(buildah("inspect", "--type=image", name))["Manifest"])
        return sum(layer["size"] for layer in manifest["layers"]) / 1e6

    assert 50 < megabytes("radiald") < 150
    names = ["-name", "libcud*", "-or", "-name", "nvcc", "-or", "-name", "cc1"]
    assert output("find", image.root, *names) == ""
    record_property("image, MB", f"{megabytes('radiald'):.1f}, base {megabytes('bare'):.1f}")
    record_property("its program, kB", (image.root / "usr/bin/radiald").stat().st_size // 1000)


def test_the_image_serves_as_a_user_and_its_health_check_tells(image, settings, own_network):
    check = settings["Healthcheck"]["Test"][1:]
    image.run(*check, status=1)
    with Daemon(*image.command(*settings["Entrypoint"], *settings["Cmd"])) as daemon:
        assert (daemon.host, daemon.port) == ("0.0.0.0", 8080)
        assert Path(f"/proc/{daemon.pid}").stat().st_uid == 10001
        image.run(*check)
        assert_rings(daemon.render("&".join(RINGS)).ok())
        # iconv loads its UTF-16 converter from a file, which an image could lack.
        table = "0,0\n9,1\n"
        wide = daemon.render(multipart={"width": 9, "table": table.encode("utf-16")})
        assert wide.ok() == daemon.render(multipart={"width": 9, "table": table.encode()}).ok()


@pytest.mark.skipif(not NVCC, reason="no CUDA toolkit")
def test_the_image_has_the_cuda_back_end_and_takes_no_gpu_unasked(image, settings):
    assert ".nv_fatbin" in output("readelf", "--sections", "--wide", image.root / "usr/bin/radiald")
    refusal = run(*image.command("radiald", "render", *RINGS, "--backend", "cuda"), status=1)
    assert b"driver" in refusal.stderr
    assert "NVIDIA_DRIVER_CAPABILITIES=compute,utility" in settings["Env"]
    assert not any(name.startswith("NVIDIA_VISIBLE_DEVICES") for name in settings["Env"])


@pytest.mark.skipif(not NVCC, reason="no CUDA toolkit")
def test_the_image_looks_for_the_driver_where_gke_mounts_it(image):
    words = ["env", "LD_DEBUG=libs", "radiald", "render", *RINGS, "--backend", "cuda"]
    (image.root / "usr/local/nvidia/lib64").mkdir(parents=True)
    assert b"file=/usr/local/nvidia/lib64/libcuda.so.1" in image.run(*words, status=1).stderr
