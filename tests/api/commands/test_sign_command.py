"""`radiald sign`, judged by Python's HMAC and by a daemon that has the key."""

import functools
import hmac
import re
import time
from urllib.parse import parse_qsl

import pytest
from harness import Daemon

KEY = "0123456789abcdef"


@pytest.fixture
def sign(radiald):
    return functools.partial(radiald, "sign", env={"RADIALD_SIGNING_KEY": KEY})


@pytest.fixture(scope="module")
def guarded(program):
    with Daemon(program, "--backend", "cpu", env={"RADIALD_SIGNING_KEY": KEY}) as daemon:
        yield daemon


@pytest.mark.parametrize(
    "fields",
    [
        {"width": "8", "f": "1-u"},
        {"f": "λ = 1e+1; r<2 && r>0 ? +r/λ : 0.5 + r^2", "width": "9", "colors": "#f80,red@1"},
        {"width": "8", "table": '# it\'s "100%"\r\nr;v\r\n0;1\r\n4;0,5\r\n', "_": "&sig=0"},
    ],
)
def test_the_url_holds_the_words_escaped_and_opens_their_image(sign, radiald, guarded, fields):
    words = [f"{name}={value}" for name, value in fields.items()]
    expires = str(int(time.time()) + 1000)
    result = sign(f"expires={expires}", *words)
    url = re.fullmatch(r"(/v1/render\?([\w.~%&=-]+))&sig=(\w+)\n", result.stdout.decode(), re.A)
    assert url[3] == hmac.new(KEY.encode(), url[1].encode(), "sha256").hexdigest()
    assert parse_qsl(url[2]) == [*fields.items(), ("expires", expires)]
    assert guarded.get(url[0].strip()).ok() == radiald("render", *words, "--backend=cpu").stdout


def test_a_url_may_be_endless_or_over(sign, guarded):
    assert guarded.get(sign("width=2", "f=r").stdout.strip()).status == 200
    guarded.get(sign("width=2", "f=r", "expires=1").stdout.strip()).problem(401, "unauthorized")


def test_the_key_file_wins_and_a_file_goes_into_the_url(sign, radiald, guarded, tmp_path):
    (tmp_path / "key").write_text(KEY + "\n")
    words = ["width=5", "table=@-", "--signing-key-file", tmp_path / "key"]
    table = "0,1\n3,0\n".encode("utf-16")
    url = radiald("sign", *words, input=table, env={"RADIALD_SIGNING_KEY": "other" * 4}).stdout
    image = radiald("render", *words[:2], "--backend=cpu", input=table).stdout
    assert guarded.get(url.strip()).ok() == image


def test_the_longest_url_opens(sign, guarded):
    room = 15 * 1024 - len(sign("width=2", "f=r", "_=x").stdout.strip()) + 1
    assert guarded.get(sign("width=2", "f=r", "_=" + "x" * room).stdout.strip()).status == 200
    assert b"over the limit" in sign("width=2", "f=r", "_=x" + "x" * room).stderr


@pytest.mark.parametrize(
    "words, message",
    [
        (["f=2r"], "column 2"),
        (["f=r", "sig=00"], "sig"),
        (["table=none"], "table"),
        (["f=r", "expires=1h"], "seconds since 1970"),
        (["f=r", "expires="], "seconds since 1970"),
        (["f=r", "expires=1800000000000"], "seconds since 1970"),
        (["f=r", "expires=1", "Expires=2"], "repeated"),
    ],
)
def test_what_would_not_draw_is_not_signed(sign, words, message):
    result = sign("width=2", *words)
    assert (result.returncode, result.stdout) == (2, b"") and message in result.stderr.decode()


@pytest.mark.parametrize("command", [["sign", "width=2", "f=r"], ["serve"]])
@pytest.mark.parametrize("key", ["", KEY[:15], "with a space in it"])
def test_a_weak_key_is_refused_and_not_shown(radiald, command, key):
    result = radiald(*command, env={"RADIALD_SIGNING_KEY": key, "RADIALD_LISTEN": "127.0.0.1:0"})
    assert result.returncode == 2 and b"must be 16 to" in result.stderr
    assert not key or key.encode() not in result.stderr


def test_signing_needs_a_key(radiald):
    result = radiald("sign", "width=2", "f=r")
    assert result.returncode == 2 and b"RADIALD_SIGNING_KEY" in result.stderr
