"""Signed URLs, with Python's HMAC as the judge."""

import hmac
import html
import json
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from harness import HANG_TIMEOUT_S, Daemon
from service_jobs import BIG, HOLD_BIG, SMALL, check_small

KEY = "a-key-of-more-than-16-characters"
BEARER = {"Authorization": "Bearer the-token"}
IMAGE = f"/v1/render?{SMALL}"
MANUAL = Path(__file__).resolve().parents[3] / "docs/operating.md"


@pytest.fixture(scope="module")
def guarded(program):
    env = {"RADIALD_SIGNING_KEY": KEY, "RADIALD_TOKEN": "the-token"}
    with Daemon(program, "--backend", "cpu", env=env) as daemon:
        yield daemon


def digest(target, key=KEY):
    return hmac.new(key.encode(), target.encode(), "sha256").hexdigest()


def sign(target, key=KEY):
    return f"{target}&sig={digest(target, key)}"


def ending_in(seconds, target=IMAGE):
    return sign(f"{target}&expires={int(time.time()) + seconds}")


def test_a_right_signature_opens_the_api_and_makes_the_image_public(guarded):
    reply = guarded.get(sign(IMAGE))
    check_small(reply.ok())
    assert reply.headers["Cache-Control"] == "public, max-age=86400"
    assert reply.headers["ETag"] == guarded.get(IMAGE, BEARER).headers["ETag"]
    assert guarded.request("HEAD", sign(IMAGE)).status == 200
    assert guarded.get(sign(f"/v1/inspect?{SMALL}")).json()["width"] == 33
    check_small(guarded.get(guarded.url + sign(IMAGE)).ok())


WRONG = {
    "none": IMAGE,
    "changed": sign(IMAGE).replace("width=33", "width=34"),
    "escaped afterwards": sign(IMAGE).replace("<", "%3C"),
    "another route": sign(IMAGE).replace("render", "inspect"),
    "added before": sign(IMAGE).replace("&sig", "&depth=16&sig"),
    "added after": sign(IMAGE) + "&depth=16",
    "an ampersand after": sign(IMAGE) + "&",
    "reordered": f"/v1/render?f=r<10&width=33&sig={digest(IMAGE)}",
    "first": f"/v1/render?sig={digest(IMAGE)}&{SMALL}",
    "twice": f"{sign(IMAGE)}&sig={digest(IMAGE)}",
    "empty": f"{IMAGE}&sig=",
    "cut short": sign(IMAGE)[:-1],
    "too long": sign(IMAGE) + "0",
    "upper case": f"{IMAGE}&sig={digest(IMAGE).upper()}",
    "another key": sign(IMAGE, KEY + "x"),
    "expired": sign(f"{IMAGE}&expires=1700000000"),
    "expired at 0": sign(f"/v1/render?EXPIRES=0&{SMALL}"),
    "extended": sign(f"{IMAGE}&expires=1700000000").replace("=17", "=47"),
    "expiry taken out": f"{IMAGE}&sig={digest(f'{IMAGE}&expires=1700000000')}",
}


@pytest.mark.parametrize("target", WRONG.values(), ids=WRONG)
def test_any_other_url_gets_401_even_for_a_cached_image(guarded, target):
    reply = guarded.get(target, {"If-None-Match": "*"})
    detail = reply.problem(401, "unauthorized")["detail"]
    assert not re.search("[0-9a-f]{64}", detail) and reply.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("name", ["none", "empty", "cut short", "another key", "expired"])
def test_the_token_makes_up_for_a_bad_signature_and_keeps_the_image_private(guarded, name):
    reply = guarded.get(WRONG[name], BEARER)
    check_small(reply.ok())
    assert reply.headers["Cache-Control"] == "private, max-age=86400"


def test_a_right_signature_makes_up_for_a_wrong_token(guarded):
    check_small(guarded.get(sign(IMAGE), {"Authorization": "Bearer other"}).ok())


@pytest.mark.parametrize(
    "method, body, headers",
    [
        ("POST", b"depth=16", {}),
        ("POST", b"", {}),
        ("GET", b"depth=16", {}),
        ("GET", b"0\r\n\r\n", {"Transfer-Encoding": "chunked"}),
    ],
)
def test_a_signature_does_not_cover_a_post_or_a_body(guarded, method, body, headers):
    headers = {"Content-Type": "application/x-www-form-urlencoded", **headers}
    reply = guarded.request(method, sign(IMAGE), body, headers)
    assert "no body" in reply.problem(401, "unauthorized")["detail"]


@pytest.mark.parametrize(
    "expiry", ["", "-1", "1e12", "4700000000.5", "soon", "4700000000&expires=1"]
)
def test_an_expiry_that_cannot_be_read_is_refused(guarded, expiry):
    problem = guarded.get(sign(f"{IMAGE}&expires={expiry}")).problem(400, "bad_parameter")
    assert problem["parameter"] == "expires"


def max_age(reply):
    return int(
        re.fullmatch(r"public, max-age=(\d+)(, must-revalidate)?", reply.headers["Cache-Control"])[
            1
        ]
    )


def test_a_reply_is_not_cached_past_its_expiry(guarded):
    target = ending_in(1000)
    reply = guarded.get(target)
    check_small(reply.ok())
    assert 900 < max_age(reply) <= 998
    unchanged = guarded.get(target, {"If-None-Match": reply.headers["ETag"]})
    assert unchanged.status == 304 and 900 < max_age(unchanged) <= 998
    for expiry in [4700000000, 10**30]:
        assert max_age(guarded.get(sign(f"/v1/render?expires={expiry}&{SMALL}"))) == 86400
    guarded.get(ending_in(0)).problem(401, "unauthorized")


def test_the_time_of_drawing_is_taken_off_the_time_in_caches(start_seam, faults):
    daemon = start_seam(env={**faults.env, "RADIALD_SIGNING_KEY": KEY})
    faults.arm(HOLD_BIG)
    expires = int(time.time()) + 3
    connection = daemon.connect().send("GET", sign(f"/v1/render?{BIG}&expires={expires}"))
    time.sleep(max(0, expires - 1.9 - time.time()))
    faults.clear(HOLD_BIG)
    reply = connection.receive()
    assert (reply.status, reply.headers["Cache-Control"]) == (200, "no-store")


def test_a_key_alone_closes_the_api_and_is_never_shown(start_daemon, tmp_path):
    (tmp_path / "key").write_text(f"{KEY}\n")
    daemon = start_daemon("--signing-key-file", str(tmp_path / "key"))
    check_small(daemon.get(sign(IMAGE)).ok())
    replies = [daemon.get(IMAGE, headers) for headers in [{}, {"Authorization": "Bearer "}]]
    replies += [daemon.get(WRONG["changed"], {"Authorization": f"Bearer {KEY}"})]
    for reply in replies:
        assert KEY not in reply.problem(401, "unauthorized")["detail"]
    assert KEY.encode() not in daemon.get("/metrics").ok()
    daemon.stop()
    assert KEY not in daemon.log_text() and digest(IMAGE) not in daemon.log_text()


def test_a_key_has_at_least_16_characters(radiald, start_daemon):
    result = radiald(env={"RADIALD_SIGNING_KEY": "secretsecretsec"})
    assert result.returncode == 2 and b"16" in result.stderr and b"secret" not in result.stderr
    for key in [16 * "k", 1023 * "k"]:
        check_small(start_daemon(env={"RADIALD_SIGNING_KEY": key}).get(sign(IMAGE, key)).ok())


def test_a_daemon_with_no_key_knows_no_signatures(cpu_daemon):
    assert cpu_daemon.get(sign(IMAGE, "")).problem(400, "bad_parameter")["parameter"] == "sig"


def signed_by_the_manual(language, parameters):
    code = re.search(f"```{language}\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    assert len(code.splitlines()) <= 10
    if language == "python":
        exec(code, names := {})
        return names["signed"](KEY, parameters)
    if not shutil.which("node"):
        pytest.skip("node is not installed")
    code += f"process.stdout.write(signed({json.dumps(KEY)}, {json.dumps(parameters)}));"
    command = ["node", "--input-type=module", "-e", code]
    return subprocess.check_output(command, text=True, timeout=HANG_TIMEOUT_S)


@pytest.mark.parametrize("language", ["python", "js"])
def test_a_url_from_the_manuals_code_opens_in_a_browsers_img(guarded, chromium, tmp_path, language):
    awkward = {"width": 33, "f": "a = 4 + 6; r < a ? 1 : 0*2^2", "_": "'\"é #&%~!*()[]{}|\\"}
    target = signed_by_the_manual(language, awkward)
    check_small(guarded.get(target).ok())
    sources = [guarded.url + target, guarded.url + target.replace("width=33", "width=34")]
    page = tmp_path / "page.html"
    page.write_text("".join(f'<img src="{html.escape(source)}">' for source in sources))
    chromium.get(page.as_uri())
    assert chromium.execute_script("return [...document.images].map(i => i.naturalWidth)") == [
        33,
        0,
    ]
