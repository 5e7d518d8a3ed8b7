"""The manual's commands work, its links lead somewhere, and its recipes are the playground's."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from harness import HANG_TIMEOUT_S, SANITIZER_REPORT, environment
from readers import decode

ROOT = Path(__file__).resolve().parents[3]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
RECIPE_PAGES = ["docs/recipes.md", "docs/recipes-distance.md", "docs/recipes-earth.md"]
# Their recipes stand among other examples, so each preset's file is sought among those written.
MIXED_PAGES = ["docs/labels.md", "docs/images.md", "docs/msdf.md"]
RECIPES = json.loads((ROOT / "server/playground/recipes.json").read_text(encoding="utf-8"))

FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"(?<![\w-])(curl|radiald render) ")
IMAGE_NAME = re.compile(r"(?:-\w*o |>)\s*(\S+\.(?:png|jpe?g|tga|bmp|npy|tiff?|fits))\b")
SERIES_NAME = re.compile(r"--each (\S*)%\d*d(\S+)")
# These need an installed service or a container, which tests/deploy sees to.
DEPLOYED = re.compile(r"\b(docker|kubectl|systemctl|sudo)\b")


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples(page):
    """The shell blocks that have an example, or that write a file for a later one."""
    blocks = [code for language, code in FENCED.findall(read(page)) if language == "sh"]
    wanted = [code for code in blocks if EXAMPLE.search(code) or re.match("cat |printf ", code)]
    return [code for code in wanted if not DEPLOYED.search(code)]


def pictures(page):
    return re.findall(r"pictures/(\w+)\.png", read(page))


def request_of(daemon, recipe):
    """A preset's parameters, with the uploads that it has the daemon draw."""
    drawn = recipe.keys() & {"mask", "labels", "image"}
    return recipe["values"] | {name: daemon.render(json=recipe[name]).ok() for name in drawn}


@pytest.fixture
def written():
    """The files that the examples of one test have made."""
    return []


@pytest.fixture
def run_example(daemon, program, tmp_path, written):
    """Runs a block in a folder that starts empty, and returns its last reply's headers."""
    folder, home = tmp_path / "work", tmp_path / "home"
    folder.mkdir()
    home.mkdir()
    (home / "radiald").symlink_to(program)
    address, headers = f"{daemon.host}:{daemon.port}", home / "headers"
    # Whatever host an example names, curl reaches only this daemon.
    settings = ["fail-with-body", "silent", "show-error", 'noproxy = "*"']
    settings += [f'connect-to = "::{address}"', f'dump-header = "{headers}"']
    (home / ".curlrc").write_text("\n".join(settings) + "\n")
    variables = {
        "CURL_HOME": str(home),
        "PATH": f"{home}:{os.environ['PATH']}",
        "RADIALD_BACKEND": daemon.backend,
    }

    def run(code):
        script = code.replace("localhost:8080", address).replace("build/radiald", "radiald")
        headers.write_text("")
        result = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=folder,
            env=environment(variables),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=HANG_TIMEOUT_S,
        )
        messages = result.stderr.decode(errors="replace")
        assert result.returncode == 0, f"{code}\n{messages}\n{result.stdout[:800]}"
        assert not SANITIZER_REPORT.search(messages), messages

        names = IMAGE_NAME.findall(code)
        for before, after in SERIES_NAME.findall(code):
            names += [path.name for path in folder.glob(f"{before}[0-9]*{after}")]
        for path in (folder / name for name in names):
            assert decode(path.read_bytes(), path.suffix[1:]).size > 0, code
            written.append(path.read_bytes())
            path.unlink()
        assert names or result.stdout or not EXAMPLE.search(code), f"nothing came of {code}"
        return headers.read_text()

    return run


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page) and page not in RECIPE_PAGES]
)
def test_every_example_succeeds_and_gives_a_readable_file(run_example, written, daemon, page):
    for code in examples(page):
        run_example(code)
    for name in pictures(page) if page in MIXED_PAGES else []:
        [recipe] = [recipe for recipe in RECIPES if recipe["name"] == name]
        assert daemon.render(multipart=request_of(daemon, recipe)).ok() in written, name


def test_each_recipe_works_and_asks_for_just_what_its_preset_does(run_example, daemon):
    tags = {}
    for page in RECIPE_PAGES:
        text = read(page)
        for code in examples(page):
            picture = re.findall(r"pictures/(\w+)\.png", text[: text.index(code)])[-1]
            tags[picture] = re.findall(r"^ETag: (.+)$", run_example(code), re.MULTILINE)
    others = [name for page in MIXED_PAGES for name in pictures(page)]
    assert sorted([*tags, *others]) == sorted(recipe["name"] for recipe in RECIPES)
    for recipe in (each for each in RECIPES if each["name"] in tags):
        # The tag is a digest of the parameters.
        known = {"If-None-Match": tags[recipe["name"]][-1]}
        reply = daemon.render(multipart=request_of(daemon, recipe), headers=known)
        assert reply.status == 304, recipe["name"]


def test_no_example_hides_in_a_block_that_is_not_run():
    for page in PAGES:
        for language, code in FENCED.findall(read(page)):
            assert language == "sh" or not re.search(
                r"^\W*(curl|radiald render) ", code, re.M
            ), page


def anchors(path):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)$", FENCED.sub("", read(path)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", read(page)))
    targets = re.findall(r'(?:\]\(|src="|href=")([^)"\s]+)', prose)
    return [target for target in targets if not re.match("[a-z]+:", target)]


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_lead_to_files_and_headings(page):
    broken = []
    for link in links(page):
        name, _, anchor = link.partition("#")
        path = (ROOT / page).parent / name if name else ROOT / page
        if not path.exists() or (anchor and anchor not in anchors(path)):
            broken.append(link)
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - set(links("README.md")) == {"README.md"}


def test_the_pictures_are_what_the_script_draws_and_stay_small(program, tmp_path):
    script = [sys.executable, ROOT / "docs/pictures/make.py", "--program", program]
    subprocess.run([*script, "--folder", tmp_path], check=True, timeout=HANG_TIMEOUT_S)
    kept = sorted(ROOT.glob("docs/pictures/*.png"))
    assert [path.name for path in kept] == sorted(os.listdir(tmp_path))
    assert sum(path.stat().st_size for path in kept) < 600_000
    for path in kept:
        old, new = (decode(each.read_bytes(), frames=True) for each in (path, tmp_path / path.name))
        # Another processor may round the odd pixel the other way, which in a mask is a whole turn.
        assert old.shape == new.shape, path.name
        assert (old != new).mean() < 0.01, path.name
