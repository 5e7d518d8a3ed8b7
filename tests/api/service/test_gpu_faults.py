"""A GPU that fails, hangs or is kept busy, through the faults of tests/seam."""

import itertools
import time

import numpy as np
import pytest

from service_jobs import BIG, HOLD_BIG, SMALL, check_small, disc, pixels_of, submit
from test_faults import begin_upload, check_ends_as_broken, check_unavailable

pytestmark = pytest.mark.service


@pytest.fixture
def gpu_seam(cuda_daemon, start_seam):
    return start_seam("--workers", "1", backend="cuda")


@pytest.mark.parametrize(
    "fault, status, code",
    [
        ("device-allocation", 503, "overloaded"),
        ("pinned-allocation", 503, "overloaded"),
        ("launch", 500, "internal"),
    ],
)
def test_a_cuda_call_that_fails_fails_that_request_alone(gpu_seam, faults, fault, status, code):
    # Big enough that a new worker has to grow its scratch and the pool of blocks.
    query = "width=4096&f=r<2000&dither=true"
    faults.arm(fault)
    gpu_seam.render(query).problem(status, code)
    assert faults.has_struck(fault)
    assert np.array_equal(pixels_of(gpu_seam.render(query).ok()), disc(4096, 2000))
    assert gpu_seam.get("/healthz").status == 200


def test_whichever_launch_fails_the_reply_is_an_error_and_never_a_picture(gpu_seam, faults):
    for spared in itertools.count():
        faults.arm("launch", spared)
        reply = gpu_seam.render("width=700&f=r<200&range=auto")
        if not faults.has_struck("launch"):
            break
        reply.problem(500, "internal")
    assert spared >= 2 and np.array_equal(pixels_of(reply.ok()), disc(700, 200))


def test_a_kernel_that_traps_fails_the_probes_and_the_jobs_and_ends_the_process(gpu_seam, faults):
    check_small(gpu_seam.render(SMALL).ok())
    faults.arm(HOLD_BIG)
    jobs = [submit(gpu_seam, BIG) for _ in range(2)]
    gpu_seam.wait_for_gauges(jobs_running=1, queue_depth=1)
    uploading = begin_upload(gpu_seam)
    faults.arm("trap")
    check_ends_as_broken(gpu_seam, [submit(gpu_seam, SMALL), *jobs], uploading)


@pytest.mark.parametrize("fault", ["error-46", "error-220", "error-709", "error-999", "hang"])
def test_an_error_that_lasts_or_a_hang_is_a_lost_gpu(gpu_seam, faults, fault):
    check_small(gpu_seam.render(SMALL).ok())
    faults.arm(fault)
    check_unavailable(gpu_seam.render(SMALL), "lost its GPU")
    gpu_seam.wait(1)


@pytest.mark.parametrize("fault", ["error-999", "trap", "hang"])
def test_an_idle_daemon_notices_that_its_gpu_is_lost(gpu_seam, faults, fault):
    faults.arm(fault)
    gpu_seam.wait(1)
    assert "The GPU is lost" in gpu_seam.log_text()


def lattice(shift=0):
    """Points on every other pixel, which are enough to be kept on the GPU."""
    rows = (f"{x + shift},{y}\n" for x in range(0, 400, 2) for y in range(0, 400, 2))
    return {"points": "".join(rows).encode()}


def draw_lattice(daemon, shift=0):
    file = daemon.render("width=400&f=r==0", multipart=lattice(shift)).ok()
    y, x = np.mgrid[:400, :400]
    assert np.array_equal(pixels_of(file) > 0, (x >= shift) & ((x - shift) % 2 == 0) & (y % 2 == 0))
    return gpu_bytes(daemon)


def gpu_bytes(daemon):
    return daemon.metrics()["radiald_gpu_memory_bytes"]


def test_a_gpu_that_is_lost_with_sources_on_it_ends_the_process(gpu_seam, faults):
    once = draw_lattice(gpu_seam)
    assert draw_lattice(gpu_seam) > once
    faults.arm("trap")
    check_unavailable(gpu_seam.render("width=400&f=r", multipart=lattice()), "lost its GPU")
    gpu_seam.wait(1)


def test_a_full_gpu_gives_up_its_kept_sources_and_the_job_is_drawn(gpu_seam, faults):
    for _ in range(2):
        draw_lattice(gpu_seam)
    faults.arm("device-allocation")
    assert np.array_equal(pixels_of(gpu_seam.render("width=4096&f=r<2000").ok()), disc(4096, 2000))
    assert faults.has_struck("device-allocation")
    for _ in range(2):
        draw_lattice(gpu_seam)


def test_after_a_burst_the_gpu_holds_no_more_than_the_cache(cuda_daemon, start_daemon):
    """Small jobs keep coming meanwhile, and they need a few buffers of 1 MiB."""
    daemon = start_daemon("--cache", "8M", backend="cuda")
    for shift in range(12):
        draw_lattice(daemon, shift), draw_lattice(daemon, shift)
    daemon.render("width=3000&range=auto&points=9,9%20700,20&f=r").ok()
    assert gpu_bytes(daemon) > 200 << 20
    deadline = time.monotonic() + 60
    while gpu_bytes(daemon) > 12 << 20:
        assert time.monotonic() < deadline
        check_small(daemon.render(SMALL).ok())
        time.sleep(0.2)


def test_a_gpu_that_is_busy_for_long_is_not_lost_and_is_free_after_the_deadline(
    cuda_daemon, start_daemon
):
    daemon = start_daemon("--timeout", "13", "--max-work", str(1 << 60), backend="cuda")
    heavy = "width=4096&samples=32&f=a=x;" + "a=jn(64,a+60);" * 280 + "a"
    for connection in [submit(daemon, heavy) for _ in range(4)]:
        connection.receive().problem(504, "timeout")
    daemon.wait_for_gauges(jobs_running=0)
    check_small(daemon.render(SMALL).ok())
    assert daemon.get("/healthz").status == 200


def test_no_http_thread_frees_pinned_memory(cuda_daemon, start_seam):
    """The file is more than the pool keeps, and the seam aborts if an HTTP thread frees it."""
    daemon = start_seam("--memory", "64M", backend="cuda")
    for _ in range(3):
        assert len(daemon.render("width=3000&f=r&format=npy").ok()) == 128 + 4 * 3000**2
    daemon.wait_for_gauges(memory_used_bytes=0)
