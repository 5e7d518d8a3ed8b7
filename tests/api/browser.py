"""Drives the playground in Chromium, as a user would."""

import base64
import io
import os
import shutil

import numpy as np
import pytest
from harness import wait_for
from PIL import Image

webdriver = pytest.importorskip("selenium.webdriver", reason="python3-selenium is not installed")
Keys = webdriver.Keys

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage""".split()


def start_chromium():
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

    def settle(self):
        """Waits for the answer to the last edit, and returns "drawn" or "failed"."""
        state = "const {state} = document.body.dataset; return state !== 'busy' && state"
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
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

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

    def drop(self, path):
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.devtools("Input.dispatchDragEvent", type=kind, x=300, y=400, data=data)
        wait_for(lambda: any(path.name in text for text in self.texts("#table-file, #problem")))
        return self.settle()

    def pixels(self):
        url = self.run(
            """const image = document.getElementById("picture");
            const canvas = document.createElement("canvas");
            [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
            canvas.getContext("2d").drawImage(image, 0, 0);
            return canvas.toDataURL();"""
        )
        return rgba(base64.b64decode(url.split(",")[1]))

    def point_at(self, column, row):
        """Moves the mouse to a pixel of the picture, and returns the probe's words."""
        place = self.run(
            """const image = document.getElementById("picture");
            const box = image.getBoundingClientRect();
            return {x: box.left + (arguments[0] + 0.5) * box.width / image.naturalWidth,
                    y: box.top + (arguments[1] + 0.5) * box.height / image.naturalHeight};""",
            column,
            row,
        )
        self.devtools("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return wait_for(lambda: self.text("#probe"), "the probe").split()

    def copy(self, way):
        """Presses Copy, and returns what is then on the clipboard."""
        self.devtools(
            "Browser.grantPermissions",
            permissions=["clipboardReadWrite", "clipboardSanitizedWrite"],
        )
        self.click(f"#ways [value={way}]")
        self.click("#copy")
        wait_for(lambda: self.text("#share-status") == "Copied.", "the copy")
        return self.run("return navigator.clipboard.readText()")

    def download(self, folder, name):
        self.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        self.click("#download")
        path = folder / name
        wait_for(lambda: path.exists() and not list(folder.glob("*.crdownload")), name)
        return path.read_bytes()

    def faults(self):
        """Script errors and breaches of the policy since the last call. A refusal is neither."""
        entries = self.driver.get_log("browser")
        return [
            entry for entry in entries if entry["source"] != "network" or "of 404" in str(entry)
        ]
