"""How the playground's files and the OpenAPI description are served."""

from pathlib import Path

import pytest

SERVER = Path(__file__).resolve().parents[3] / "server"
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
PAGE = set(SERVER.glob("playground/**/[!.]*.*")) - set(SERVER.glob("playground/assets.*"))
FILES = {f"/{path.relative_to(SERVER)}": path for path in sorted(PAGE)}
FILES["/"] = FILES.pop("/playground/index.html")


def test_each_file_is_served_as_it_is_with_its_type_and_needs_no_token(start_daemon):
    daemon = start_daemon(env={"RADIALD_TOKEN": "secret"})
    daemon.render("width=1&f=r").problem(401, "unauthorized")
    daemon.get("/playground/reference.json").ok()
    for target, path in FILES.items():
        reply = daemon.get(target)
        assert reply.ok() == path.read_bytes(), target
        assert reply.headers["Content-Type"] == MEDIA_TYPES[path.suffix]
    reply = daemon.get("/openapi.json")
    assert reply.json()["openapi"] == "3.1.0"
    assert reply.headers["Content-Type"] == MEDIA_TYPES[".json"]


def test_a_file_is_sent_again_only_to_a_client_that_lacks_its_tag(cpu_daemon):
    tags = {target: cpu_daemon.get(target).headers["ETag"] for target in [*FILES, "/openapi.json"]}
    assert len(set(tags.values())) == len(FILES) + 1
    for offered in (tags["/"], f'"other", W/{tags["/"]}', "*"):
        reply = cpu_daemon.get("/", {"If-None-Match": offered})
        assert (reply.status, reply.body, reply.headers["ETag"]) == (304, b"", tags["/"])
    reply = cpu_daemon.get("/", {"If-None-Match": tags["/openapi.json"]})
    assert reply.ok() and reply.headers["Cache-Control"] == "no-cache"


def test_the_policy_allows_nothing_inline_and_no_other_host(cpu_daemon):
    directives = cpu_daemon.get("/").headers["Content-Security-Policy"].split(";")
    policy = {name: sources for name, *sources in map(str.split, directives)}
    for name in ("default-src", "base-uri", "form-action", "frame-ancestors"):
        assert policy[name] == ["'none'"]
    assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == ["'self'"]
    assert policy["img-src"] == ["'self'", "blob:"]


@pytest.mark.parametrize(
    "target", ["/playground/", "/playground/none.js", "/playground/../openapi.json", "/main.js"]
)
def test_only_the_embedded_paths_exist(cpu_daemon, target):
    cpu_daemon.get(target).problem(404, "not_found")


def test_the_glossary_explains_built_in_names_that_a_formula_can_use(cpu_daemon):
    names = cpu_daemon.get("/playground/reference.json").json()["names"]
    assert {"r", "theta", "pi"} < {name["usage"] for name in names if name["help"]}
    pixel = cpu_daemon.render("width=1&f=1").ok()
    settings = [{}, {"points": "1,1", "tile": "0/0/0"}, {"labels": pixel}, {"image": pixel}]
    for name in names:
        requests = ({"width": 1, "f": name["usage"], **each} for each in settings)
        assert any(cpu_daemon.render(multipart=each).status == 200 for each in requests), name


def test_a_refusal_lists_as_data_the_settings_that_would_settle_it(cpu_daemon):
    counts = {"width": 4, "table": "0,900\n9,0\n"}
    [choice] = cpu_daemon.render(json=counts).problem(400, "bad_table")["choices"]
    cpu_daemon.render(json=counts | {choice["parameter"]: choice["value"]}).ok()
    assert "choices" not in cpu_daemon.render("width=4&f=2r").json()
