"""/openapi.json agrees with the code, and its examples work. tests/web/lint.sh validates it."""

import json
import re
from urllib.parse import urlencode

import pytest
from asking import png_of
from readers import decode


def resolved(node, root):
    if isinstance(node, list):
        return [resolved(each, root) for each in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        return resolved(root["components"][kind][name], root)
    return {key: resolved(value, root) for key, value in node.items()}


@pytest.fixture(scope="module")
def api(cpu_daemon):
    served = cpu_daemon.get("/openapi.json").json()
    return resolved(served, served)


@pytest.fixture(scope="module")
def render(api):
    return api["paths"]["/v1/render"]


@pytest.fixture(scope="module")
def schemas(render):
    given = render["get"]["parameters"]
    return {each["name"]: each["schema"] for each in given if each["in"] == "query"}


@pytest.fixture(scope="module")
def problems(api):
    return {
        code: example["value"]
        for response in api["components"]["responses"].values()
        for media_type, content in response.get("content", {}).items()
        if media_type == "application/problem+json"
        for code, example in content["examples"].items()
    }


# What else a request needs for a parameter, or for one value of it, to have an effect.
TABLE = {"f": "table(r)", "table": "r,value\n0,1\n9,0"}
POINTS = {"points": "1,2"}
MASK = {"mask": png_of([[(0, 0), (255, 255)]]), "width": 2}
COMPANIONS = {
    **dict.fromkeys(("view", "xy", "combine", "periodic"), POINTS),
    **dict.fromkeys(("crs", "tile"), {**POINTS, "f": "r"}),
    **dict.fromkeys(("edge", "border", "channel", "threshold", "invert"), MASK),
    **dict.fromkeys(("only", "ignore"), {"labels": MASK["mask"]}),
    "margin": {**POINTS, "view": "fit", "width": 1 << 24, "window": "0,0,1,1"},
    "image": {"width": 2, "f": "image"},
    "reach": {**POINTS, "combine": "sum"},
    "antimeridian": {"shape": '{"type": "Point", "coordinates": [1, 2]}'},
    "background": {"shape": '<svg><circle r="1"/></svg>'},
    "fill": {"shape": "M2 2H9V9Z"},
    "quality": {"format": "jpeg"},
    "levels": {"wrap": "1", "depth": 16},
    "unit": {"format": "fits"},
    "fps": {"frames": 2},
    "table": TABLE,
    "columns": TABLE,
    "interp": TABLE,
    "width": {"height": 16, "window": "0,0,1,1"},
    "height": {"window": "0,0,1,1"},
    "frames": {"width": 1, "format": "npy"},
    ("depth", 32): {"format": "npy"},
    ("depth", 64): {"format": "npy"},
}


def as_text(value):
    return value if isinstance(value, (str, bytes)) else json.dumps(value)


def render_with(daemon, name, value):
    companions = COMPANIONS.get((name, value), COMPANIONS.get(name, {}))
    if name == "cells":
        return daemon.inspect(f"width=1&points=1,2&cells={as_text(value)}")
    return daemon.render(urlencode({"width": 16, "f": "u", **companions, name: as_text(value)}))


@pytest.fixture(scope="module")
def parameter_table(cpu_daemon):
    rows = cpu_daemon.get("/playground/reference.json").json()["parameters"]
    return {row["name"]: row for row in rows}


@pytest.fixture(scope="module")
def validate():
    jsonschema = pytest.importorskip("jsonschema")
    return lambda value, schema: jsonschema.Draft202012Validator(schema).validate(value)


@pytest.fixture(scope="module")
def conforms(validate):
    def check(reply, operation):
        response = operation["responses"][str(reply.status)]
        # Only a reply whose range was auto has Radial-Range.
        assert {name for name in response.get("headers", {}) if name not in reply.headers} <= {
            "Radial-Range"
        }
        if reply.body and "*/*" not in response["content"]:
            media_type = reply.headers.get_content_type()
            schema = response["content"][media_type]["schema"]
            if media_type.endswith("json"):
                validate(reply.json(), schema)

    return check


def test_every_query_and_body_has_just_the_parameters_of_the_table(parameter_table, api):
    helps = {name: row["help"] for name, row in parameter_table.items()}
    for path in ("/v1/render", "/v1/inspect"):
        for method, operation in api["paths"][path].items():
            if method == "post":
                bodies = operation["requestBody"]["content"].values()
                assert [set(body["schema"]["properties"]) for body in bodies] == 3 * [set(helps)]
            else:
                query = [each for each in operation["parameters"] if each["in"] == "query"]
                assert {each["name"]: each["description"] for each in query} == helps


def test_defaults_and_keywords_are_those_of_the_table(parameter_table, schemas):
    for name, row in parameter_table.items():
        schema = schemas[name]
        stated = as_text(schema["default"]) if "default" in schema else None
        # Sent unasked, frames=1 would give an array one more axis, and range=0,1 clip a distance.
        assert stated == (None if name in ("frames", "range") else row["default"]), name
        if schema["type"] != "boolean" and (row["keyword"] or "enum" in schema):
            assert "|".join(map(str, schema["enum"])) == row["forms"], name


def test_a_client_may_send_every_default(cpu_daemon, schemas):
    defaults = {name: schema["default"] for name, schema in schemas.items() if "default" in schema}
    for file_format in schemas["format"]["enum"]:
        asked = {"width": 8, "f": "u", "format": file_format}
        assert cpu_daemon.render(json=defaults | asked).ok() == cpu_daemon.render(json=asked).ok()


def test_examples_keywords_and_bounds_are_accepted_and_nothing_past_the_bounds(cpu_daemon, schemas):
    for name, schema in schemas.items():
        good = schema.get("examples", []) + schema.get("enum", [])
        good += [MASK["mask"]] if name in ("mask", "labels", "image") else []
        for bound, beyond in (("minimum", -1), ("maximum", 1)):
            if bound in schema:
                good.append(schema[bound])
                refusal = render_with(cpu_daemon, name, schema[bound] + beyond)
                assert refusal.status in (400, 413) and refusal.json()["parameter"] == name
        for value in good or [True, False]:
            render_with(cpu_daemon, name, value).ok()


def test_the_routes_and_methods_are_the_daemons(cpu_daemon, api):
    routes = cpu_daemon.get("/playground/reference.json").json()["routes"]
    described = {re.sub("^/playground/.*", "/playground/{file}", route) for route in routes}
    assert set(api["paths"]) == described
    for path, item in api["paths"].items():
        allowed = set(cpu_daemon.request("PUT", path).headers["Allow"].lower().split(", "))
        assert set(item) - {"parameters", "head"} == allowed - {"head"}, path
    assert api["info"]["version"] == cpu_daemon.get("/readyz").json()["version"]


def test_each_route_answers_its_example_as_described(start_daemon, conforms, api):
    daemon = start_daemon(env={"RADIALD_TOKEN": "secret"})
    for path, item in api["paths"].items():
        target = path.format(**{p["name"]: p["example"] for p in item.get("parameters", [])})
        for method in {"get", "head"} & set(item):
            operation = item[method]
            given = operation.get("parameters", [])
            query = urlencode({p["name"]: p["example"] for p in given if "example" in p})
            request = (method.upper(), f"{target}?{query}", None)
            is_open = operation.get("security") == []
            assert daemon.request(*request).status == (200 if is_open else 401), path
            reply = daemon.request(*request, {"Authorization": "Bearer secret"})
            assert reply.status == 200
            conforms(reply, operation)


def test_a_reply_with_an_automatic_range_has_every_described_header(cpu_daemon, render):
    described = render["get"]["responses"]["200"]["headers"]
    reply = cpu_daemon.render("width=4&f=r&range=auto")
    assert "Radial-Range" in described and all(name in reply.headers for name in described)


def test_the_media_types_are_those_of_the_formats(cpu_daemon, render, schemas):
    replies = [render_with(cpu_daemon, "format", name) for name in schemas["format"]["enum"]]
    described = list(render["get"]["responses"]["200"]["content"])
    assert [reply.headers["Content-Type"] for reply in replies] == described


def test_each_example_of_a_body_is_drawn_and_inspected(cpu_daemon, conforms, validate, api, render):
    bodies = render["post"]["requestBody"]["content"]
    examples = [(kind, each) for kind in bodies for each in bodies[kind]["examples"].values()]
    for media_type, example in examples:
        value = example["value"]
        validate(value, bodies[media_type]["schema"])
        body = {
            "application/json": {"json": value},
            "application/x-www-form-urlencoded": {"form": urlencode(value)},
            "multipart/form-data": {"multipart": value},
        }[media_type]
        image, inspection = cpu_daemon.render(**body), cpu_daemon.inspect(**body)
        shape = decode(image.ok(), value.get("format", "png")).shape
        assert shape[:2] == (inspection.json()["height"], inspection.json()["width"])
        conforms(image, render["post"])
        conforms(inspection, api["paths"]["/v1/inspect"]["post"])


def test_the_example_of_an_inspection_is_the_real_reply(cpu_daemon, api):
    response = api["components"]["responses"]["Inspection"]
    real = cpu_daemon.inspect(re.search("`(.+)`", response["description"])[1]).json()
    assert response["content"]["application/json"]["example"] == real
    assert set(response["content"]["application/json"]["schema"]["properties"]) == set(real)


def test_every_error_code_has_an_example_under_its_status(cpu_daemon, api, render, problems):
    rows = cpu_daemon.get("/playground/reference.json").json()["problems"]
    assert {(p["status"], p["code"], p["title"]) for p in problems.values()} == set(
        map(tuple, rows)
    )
    assert set(api["components"]["schemas"]["Problem"]["properties"]["code"]["enum"]) == {
        code for _, code, _ in rows
    }
    for status, response in render["post"]["responses"].items():
        if int(status) >= 400:
            examples = response["content"]["application/problem+json"]["examples"].values()
            assert {example["value"]["status"] for example in examples} == {int(status)}


def test_the_examples_of_refusals_are_real_replies_but_for_their_wording(
    cpu_daemon, conforms, render, problems
):
    for reply in (
        cpu_daemon.render("widht=8&f=r"),
        cpu_daemon.render("width=8&f=2r"),
        cpu_daemon.render(json={"width": 8, "table": "0,1\n1,0.5\n1,0.4\n"}),
        cpu_daemon.render(json=b"[]"),
        cpu_daemon.render("width=70000&f=r"),
        cpu_daemon.render("width=8&f=0&normalize=sum"),
        cpu_daemon.request("POST", "/v1/render", b"x", {"Content-Type": "text/xml"}),
    ):
        conforms(reply, render["post"])
        assert reply.json() | {"detail": ""} == problems[reply.json()["code"]] | {"detail": ""}
