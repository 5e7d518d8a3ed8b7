"""Drives the playground in Chromium, as a user would."""

import base64
import io
import os
import shutil
import subprocess
import sys
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import numpy as np
import pytest
from harness import HANG_TIMEOUT_S, environment, wait_for
from numpy.testing import assert_allclose
from PIL import Image

# The r of each pixel in what link_to() asks for.
RADIUS = np.hypot(*np.ogrid[-16:16, -16:16])


class Keys:
    """WebDriver's codes."""

    NULL, TAB, ENTER, SHIFT, CONTROL = "\ue000\ue004\ue007\ue008\ue009"
    ESCAPE, END, RIGHT, DOWN, DELETE = "\ue00c\ue010\ue014\ue015\ue017"


FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage
    --disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess
    --disable-site-isolation-trials --process-per-site""".split()


def start_chromium():
    webdriver = pytest.importorskip("selenium.webdriver", reason="selenium is not installed")
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        pytest.skip("chromium and chromium-driver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    # Chromium will not start as root with its sandbox.
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=webdriver.chrome.service.Service(driver), options=options)


def rgba(file):
    return np.asarray(Image.open(io.BytesIO(file)).convert("RGBA"))


def link_to(daemon, **values):
    return f"{daemon.url}/#{urlencode({'width': 32, **values}, quote_via=quote)}"


def made_by(command, folder):
    """Calls `command`, and returns the one file that it makes."""
    before = set(folder.iterdir())
    command()
    [made] = set(folder.iterdir()) - before
    file = made.read_bytes()
    made.unlink()
    return file


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.run = driver.execute_script

    def devtools(self, command, **arguments):
        return self.driver.execute_cdp_cmd(command, arguments)

    def emulate(self, width=1400, height=900, scheme="light"):
        metrics = dict(width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.devtools("Emulation.setDeviceMetricsOverride", **metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.devtools("Emulation.setEmulatedMedia", features=features)

    def open(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)
        return self.settle()

    def follow(self, url):
        """As open(), but in the page that is there if it can, since loading one is slow."""
        if not self.driver.current_url.startswith(url.split("#")[0] + "#"):
            return self.open(url)
        tidy = """for (const each of document.querySelectorAll("details")) each.open = false;
            for (const each of document.querySelectorAll("#caption :checked")) each.click();
            document.querySelector("#ways input").click();
            document.activeElement.blur();
            scrollTo(0, 0);
            // An address that stays the same would not be followed.
            history.replaceState(null, "", "#");
            location = arguments[0];"""
        return self.travel(lambda: self.run(tidy, url))

    def reload(self):
        self.driver.refresh()
        return self.settle()

    def travel(self, action):
        """Does what moves through the history, which the page hears of only later."""
        self.run("window.moved = false; onpopstate = () => setTimeout(() => moved = true, 20)")
        action()
        wait_for(lambda: self.run("return moved"), "the history to move")
        return self.settle()

    def undo(self):
        return self.travel(lambda: self.press(Keys.CONTROL, "z"))

    def linked(self):
        """The parameters in the address, once it has caught up with the page."""
        self.find("#ways [value=link]").click()
        wait_for(lambda: self.run("return command.textContent === location.href"), "the address")
        return dict(parse_qsl(urlsplit(self.driver.current_url).fragment))

    def settle(self):
        """Waits for the answer to the last edit, and returns "drawn" or "failed"."""
        state = """const {dataset: {state}, ariaBusy} = document.body;
            return state !== "busy" && ariaBusy !== "true" && state"""
        return wait_for(lambda: self.run(state), "the page to settle")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        """What can be seen of it."""
        return self.find(selector).text

    def shows(self, selector):
        """Selenium's own answer overlooks a folded <details>."""
        return self.run("return arguments[0].checkVisibility()", self.find(selector))

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def value(self, name):
        return self.find(f"#{name}").get_property("value")

    def press(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)

    def click(self, selector):
        self.find(selector).click()
        return self.settle()

    def type(self, name, text):
        """Replaces a field's text, key by key."""
        self.find(f"#{name}").send_keys(Keys.CONTROL, "a", Keys.NULL, text or Keys.DELETE)
        return self.settle()

    def paste(self, name, text):
        self.run("arguments[0].focus(); arguments[0].select()", self.find(f"#{name}"))
        self.devtools("Input.insertText", text=text)
        return self.settle()

    def paste_on(self, selector, text):
        """Through the clipboard, with the focus on that element."""
        self.allow_clipboard()
        self.run("arguments[0].focus()", self.find(selector))
        self.run("return navigator.clipboard.writeText(arguments[0])", text)
        self.press(Keys.CONTROL, "v")
        return self.settle()

    def drop(self, path, *others):
        files = [str(each) for each in (path, *others)]
        data = {"items": [], "files": files, "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.devtools("Input.dispatchDragEvent", type=kind, x=300, y=400, data=data)
        wait_for(lambda: any(path.name in text for text in self.texts("#settings, #intake")))
        return self.settle()

    def choose(self, label):
        """Presses the button that has this label."""
        self.driver.find_element("xpath", f"//button[normalize-space()='{label}']").click()
        return self.settle()

    def values(self, *names):
        return self.run("return arguments[0].map(id => document.getElementById(id).value)", names)

    def is_in_view(self, selector):
        script = """const {top, bottom} = arguments[0].getBoundingClientRect();
            return top >= 0 && bottom <= innerHeight && bottom > top"""
        return self.run(script, self.find(selector))

    def pixels(self):
        url = self.run(
            """const image = document.getElementById("picture");
            const canvas = document.createElement("canvas");
            [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
            canvas.getContext("2d").drawImage(image, 0, 0);
            return canvas.toDataURL();"""
        )
        return rgba(base64.b64decode(url.split(",")[1]))

    def assert_shows(self, values):
        assert_allclose(self.pixels()[..., 0], 255 * np.clip(values, 0, 1), atol=0.501)

    def place(self, column, row):
        """Where a pixel of the picture is on the screen."""
        return self.run(
            """const image = document.getElementById("picture");
            const box = image.getBoundingClientRect();
            return {x: box.left + (arguments[0] + 0.5) * box.width / image.naturalWidth,
                    y: box.top + (arguments[1] + 0.5) * box.height / image.naturalHeight};""",
            column,
            row,
        )

    def point_at(self, column, row):
        """Moves the mouse to a pixel of the picture, and returns the read-out."""
        self.devtools("Input.dispatchMouseEvent", type="mouseMoved", **self.place(column, row))
        pixel = "return value.textContent && probe.textContent + ' ' + value.textContent"
        return " ".join(wait_for(lambda: self.run(pixel), "the read-out").split())

    def drag(self, *pixels, by="mouse"):
        """Presses at the first pixel, and lets go at the last. So one pixel is a click or a tap."""
        first, *rest = (self.place(*pixel) for pixel in pixels)
        if by == "touch":
            steps = [("touchStart", [first]), *(("touchMove", [each]) for each in rest)]
            for kind, points in [*steps, ("touchEnd", [])]:
                self.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=points)
        else:
            steps = [("mousePressed", first), *(("mouseMoved", each) for each in rest)]
            for kind, place in [*steps, ("mouseReleased", steps[-1][1])]:
                self.devtools(
                    "Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place
                )
        return self.settle()

    def allow_clipboard(self):
        self.devtools(
            "Browser.grantPermissions",
            permissions=["clipboardReadWrite", "clipboardSanitizedWrite"],
        )

    def copy(self, way):
        """Presses Copy, and returns what is then on the clipboard."""
        self.allow_clipboard()
        self.click(f"#ways [value={way}]")
        self.click("#copy")
        wait_for(lambda: "Copied." in self.text("#share-status"), "the copy")
        return self.run("return navigator.clipboard.readText()")

    def run_copied(self, way, folder, **variables):
        """Runs what Copy gives, and returns the file that it makes."""
        if way == "python":
            pytest.importorskip("requests")
        program = ["sh", "-c"] if way == "curl" else [sys.executable, "-c"]
        command, env = [*program, self.copy(way)], environment({"no_proxy": "*", **variables})
        return made_by(
            lambda: subprocess.run(
                command, cwd=folder, env=env, check=True, timeout=HANG_TIMEOUT_S
            ),
            folder,
        )

    def download(self, folder, button="#download", pattern="radial-*"):
        self.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))

        def save():
            self.click(button)
            wait_for(
                lambda: list(folder.glob(pattern)) and not list(folder.glob("*.crdownload")),
                "the download",
            )

        return made_by(save, folder)

    def faults(self):
        """Script errors and breaches of the policy since the last call. A refusal is neither."""
        entries = self.driver.get_log("browser")
        return [
            entry for entry in entries if entry["source"] != "network" or "of 404" in str(entry)
        ]
