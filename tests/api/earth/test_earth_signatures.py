"""One signature for every tile of a layer."""

import hmac
import time

import pytest
from harness import Daemon

KEY = "0123456789abcdef"
TEMPLATE = "{z}/{x}/{y}"
REST = "points=10,60&width=4&range=0,9e6"


@pytest.fixture(scope="module")
def guarded(program):
    with Daemon(program, "--backend", "cpu", env={"RADIALD_SIGNING_KEY": KEY}) as daemon:
        yield daemon


def signed(query):
    target = f"/v1/render?{query}"
    return f"{target}&sig={hmac.new(KEY.encode(), target.encode(), 'sha256').hexdigest()}"


@pytest.mark.parametrize("query", [f"tile={TEMPLATE}&{REST}", f"{REST}&tile={TEMPLATE}"])
def test_it_opens_every_tile_and_each_is_its_own(guarded, cpu_daemon, query):
    tags = set()
    for tile in "0/0/0", "5/16/9", "24/16777215/0":
        reply = guarded.get(signed(query).replace(TEMPLATE, tile))
        assert reply.ok() == cpu_daemon.render(f"tile={tile}&{REST}").ok()
        tags.add(reply.headers["ETag"])
    assert len(tags) == 3
    guarded.get(signed(query).replace(TEMPLATE, "1/2/0")).problem(400, "bad_parameter")


def test_it_opens_nothing_else(guarded):
    layer = signed(f"tile={TEMPLATE}&{REST}")
    for target in (
        layer.replace(TEMPLATE, "0/0/0&samples=32"),
        layer.replace(TEMPLATE, "0/0/0%26samples=32"),
        layer.replace(TEMPLATE, ""),
        layer.replace(TEMPLATE, "0/0/0").replace("width=4", "width=5"),
        signed(f"tile=0/0/0&{REST}").replace("0/0/0", "1/0/0"),
        signed(f"tile=%7Bz%7D/%7Bx%7D/%7By%7D&{REST}").replace("%7Bz%7D/%7Bx%7D/%7By%7D", "0/0/0"),
        signed(f"{REST}&tile=0/0/0&_={TEMPLATE}").replace(TEMPLATE, "1/0/0"),
        signed(f"tile={TEMPLATE}&{REST}&expires=1700000000").replace(TEMPLATE, "0/0/0"),
    ):
        guarded.get(target).problem(401, "unauthorized")
    guarded.get(signed(f"tile=0/0/0&{REST}")).ok()


def test_the_sign_command_makes_one_and_checks_it(radiald, guarded, cpu_daemon):
    words = ["sign", f"tile={TEMPLATE}", f"expires={int(time.time()) + 1000}", *REST.split("&")]
    url = radiald(*words, env={"RADIALD_SIGNING_KEY": KEY}).stdout.decode().strip()
    assert url.startswith(f"/v1/render?tile={TEMPLATE}&")
    expected = cpu_daemon.render(f"tile=3/4/2&{REST}").ok()
    assert guarded.get(url.replace(TEMPLATE, "3/4/2")).ok() == expected
    refused = radiald(*words[:-1], env={"RADIALD_SIGNING_KEY": KEY})
    assert (refused.returncode, refused.stdout) == (2, b"") and b"range" in refused.stderr
