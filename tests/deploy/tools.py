"""What the deployment checks share: commands, containers, and a picture that numpy can judge."""

import contextlib
import io
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
CACHE = Path(os.environ["DEPLOY_CACHE"])
CONDA = CACHE / "tools/bin"

RINGS = ["width=257", "f=0.5+0.5*cos(r/4)"]


def assert_rings(png, width=257):
    offsets = np.arange(width) - width // 2
    levels = 255 * (0.5 + 0.5 * np.cos(np.hypot(offsets, offsets[:, None]) / 4))
    pixels = np.asarray(Image.open(io.BytesIO(png)))
    assert pixels.shape == levels.shape
    assert np.abs(pixels - levels).max() <= 0.5 + 1e-6


def run(*words, status=0, **options):
    """Runs a command, which has to end with `status`."""
    result = subprocess.run([str(word) for word in words], capture_output=True, **options)
    messages = (result.stdout + result.stderr)[-6000:].decode(errors="replace")
    assert result.returncode == status, f"status {result.returncode}:\n{messages}"
    return result


def output(*words, **options):
    return run(*words, **options).stdout.decode().strip()


@contextlib.contextmanager
def server(log, *words):
    """Keeps a program running, with its output in the file `log`."""
    with open(log, "ab") as file:
        process = subprocess.Popen([str(word) for word in words], stdout=file, stderr=file)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


class Buildah:
    """buildah with a store of its own, and no need of an engine or a registry."""

    def __init__(self, store):
        self.words = ["buildah", "--storage-driver=vfs", f"--root={store}/root"]
        self.words += [f"--runroot={store}/run"]

    def __call__(self, *words, **options):
        return output(*self.words, *words, **options)

    @contextlib.contextmanager
    def container(self, image):
        name = self("from", "--pull-never", image)
        try:
            yield Container(self, name)
        finally:
            self("rm", name)


class Container:
    def __init__(self, buildah, name):
        self.name = name
        self.root = Path(buildah("mount", name))
        self.prefix = [*buildah.words, "run", "--isolation=chroot"]

    def command(self, *words, user=None):
        return [*self.prefix, *([f"--user={user}"] if user else []), self.name, "--", *words]

    def run(self, *words, user=None, **options):
        return run(*self.command(*words, user=user), **options)

    def install(self, *packages):
        self.run("apt-get", "update")
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
        self.run(*apt, "install", "--yes", "--no-install-recommends", *packages)
