"""The bearer token and CORS."""

import pytest

from harness import Daemon
from service_jobs import SMALL, check_small

TOKEN = "correct-horse-battery"
ORIGIN = "https://app.example"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def guarded(program):
    flags = ["--backend", "cpu", "--cors", f"{ORIGIN}/"]
    with Daemon(program, *flags, env={"RADIALD_TOKEN": TOKEN}) as daemon:
        yield daemon


@pytest.mark.parametrize("scheme", ["Bearer ", "bearer ", "Bearer  "])
def test_the_token_opens_the_api_and_makes_images_private(guarded, scheme):
    reply = guarded.render(SMALL, headers={"Authorization": scheme + TOKEN})
    check_small(reply.ok())
    assert reply.headers["Cache-Control"].startswith("private")


@pytest.mark.parametrize(
    "offer",
    [
        TOKEN,
        f"Basic {TOKEN}",
        "Bearer",
        "Bearer ",
        f"Bearer {TOKEN[:-1]}",
        f"Bearer {TOKEN}x",
        f"Bearer {TOKEN.upper()}",
        f"Bearer {100 * TOKEN}",
    ],
    ids=range(8),
)
def test_anything_but_the_token_gets_401(guarded, offer):
    reply = guarded.render(SMALL, headers={"Authorization": offer})
    reply.problem(401, "unauthorized")
    assert reply.headers["WWW-Authenticate"].startswith("Bearer")


def test_everything_under_v1_is_guarded_before_it_is_looked_at(guarded):
    for reply in [
        guarded.inspect(SMALL),
        guarded.get("/v1/nothing"),
        guarded.render(SMALL, headers={"If-None-Match": "*"}),
        guarded.render(json=b"not JSON"),
        guarded.get(f"{guarded.url}/v1/render?{SMALL}"),
    ]:
        reply.problem(401, "unauthorized")


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/metrics"])
def test_probes_and_metrics_need_no_token(guarded, path):
    assert guarded.get(path).status == 200


def test_the_token_is_never_logged(guarded):
    guarded.render(SMALL, headers={"Authorization": f"Bearer {TOKEN}x"})
    reply = guarded.render(f"{SMALL}&access_token={TOKEN}", headers=BEARER)
    guarded.log_entry(reply.headers["X-Request-Id"])
    assert TOKEN not in guarded.log_text() and TOKEN.encode() not in guarded.get("/metrics").body


def test_a_token_file_is_trimmed_and_wins_over_the_variable(start_daemon, tmp_path):
    (tmp_path / "token").write_text(f" {TOKEN}\r\n")
    daemon = start_daemon("--token-file", str(tmp_path / "token"), env={"RADIALD_TOKEN": "other"})
    assert daemon.render(SMALL, headers=BEARER).status == 200
    assert daemon.render(SMALL, headers={"Authorization": "Bearer other"}).status == 401


@pytest.mark.parametrize("token", ["", "\n", "secret words", "secret" * 200])
def test_an_unusable_token_stops_the_start_and_is_not_shown(radiald, tmp_path, token):
    (tmp_path / "token").write_text(token)
    for result in [
        radiald(env={"RADIALD_TOKEN": token}),
        radiald("--token-file", tmp_path / "token"),
    ]:
        assert result.returncode == 2
        assert b"token must be" in result.stderr and b"secret" not in result.stderr


@pytest.mark.parametrize("variable", ["RADIALD_TOKEN_FILE", "RADIALD_SIGNING_KEY_FILE"])
def test_an_empty_name_for_a_secrets_file_stops_the_start(radiald, variable):
    result = radiald("--listen", "127.0.0.1:0", env={variable: ""})
    assert result.returncode == 2
    assert f'{variable} is "", but must name the file'.encode() in result.stderr


def test_a_preflight_needs_no_token(guarded):
    asking = {"Origin": ORIGIN, "Access-Control-Request-Method": "POST"}
    reply = guarded.request("OPTIONS", "/v1/render", None, asking)
    assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (204, ORIGIN)
    assert "POST" in reply.headers["Access-Control-Allow-Methods"]
    allowed = reply.headers["Access-Control-Allow-Headers"]
    assert "Authorization" in allowed and "Content-Type" in allowed


@pytest.mark.parametrize("credentials", [BEARER, {}], ids=["an image", "a refusal"])
def test_the_allowed_origin_may_read_replies_and_their_headers(guarded, credentials):
    headers = guarded.render(SMALL, headers={"Origin": ORIGIN, **credentials}).headers
    assert (headers["Access-Control-Allow-Origin"], headers["Vary"]) == (ORIGIN, "Origin")
    exposed = headers["Access-Control-Expose-Headers"].split(", ")
    assert "Server-Timing" in exposed and "Radial-Range" in exposed


@pytest.mark.parametrize("origin", [f"{ORIGIN}.example", "http://app.example", "null"])
def test_another_origin_is_allowed_nothing(guarded, origin):
    headers = guarded.render(SMALL, headers={"Origin": origin, **BEARER}).headers
    assert (headers["Access-Control-Allow-Origin"], headers["Vary"]) == (None, "Origin")


def test_a_star_allows_every_origin_and_the_default_none(start_daemon, cpu_daemon):
    for daemon, allowed in [(start_daemon("--cors", "*"), "*"), (cpu_daemon, None)]:
        reply = daemon.render(SMALL, headers={"Origin": ORIGIN})
        assert reply.headers["Access-Control-Allow-Origin"] == allowed
