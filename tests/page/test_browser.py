"""Opens a page in headless Chromium, and uses it as a reader does."""

import os
import shutil
import unittest

from made_up import HOSTILE, step, store
from program import ProgramTest

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.by import By
    from selenium.webdriver.common.keys import Keys
except ImportError:
    webdriver = None

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
         "--window-size=1280,900"]


@unittest.skipUnless(webdriver and shutil.which("chromium") and shutil.which("chromedriver"),
                     "it needs chromium, chromium-driver and python3-selenium")
class Browser(ProgramTest):
    def open_page(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        # Chromium does not start as root with its sandbox.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                        options=options)
        self.addCleanup(self.browser.quit)
        # Alone in a folder, the page can lean on no other file.
        page = (self.folder / "out" / "index.html").rename(self.folder / "alone.html")
        self.browser.get(page.as_uri())

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.text for element in self.find(selector)]

    def check_sorting(self):
        heading = self.find("#ranking th button")[2]
        heading.click()
        self.assertEqual(self.texts("#ranking td:nth-child(3)"), ["2.00e-5", "9", "10", "-"])
        heading.send_keys(Keys.ENTER)
        self.assertEqual(self.texts("#ranking td:nth-child(3)"), ["10", "9", "2.00e-5", "-"])
        self.assertEqual(self.texts("#ranking td:nth-child(2)"), HOSTILE + ["fallen"])

    def check_slider(self):
        def shown():
            return (self.texts(".player-time"),
                    self.browser.execute_script("return arguments[0].toDataURL()", canvas))
        canvas = self.find(".player canvas")[0]
        slider, = self.find(".player input[type=range]")
        slider.send_keys(Keys.HOME)
        start = shown()
        slider.send_keys(Keys.END)
        self.browser.execute_async_script("requestAnimationFrame(arguments[0])")
        for before, after in zip(start, shown()):
            self.assertNotEqual(before, after)

    def test_a_reader_sorts_a_table_and_moves_the_slider(self):
        records = [step(label, drift, replay="replay.json")
                   for label, drift in zip(HOSTILE, [10, 9, 2e-5])]
        store(self.folder / "out", records + [step("fallen", 0, status="collapsed")],
              name=HOSTILE[1])
        (self.folder / "study.yaml").write_text(
            "{format: 1, name: real, scenes: [bounce], solvers: [si], steps: 30, repeats: 1}")
        self.call("suite", "study.yaml", "--out", "real", path="")
        next(self.folder.glob("real/replays/*.json")).rename(self.folder / "out" / "replay.json")
        self.call("report", "out")
        self.open_page()
        self.assertEqual(self.texts("h1"), [HOSTILE[1]])
        self.check_sorting()
        self.check_slider()
        widths = [image.get_property("naturalWidth") for image in self.find("img")]
        self.assertEqual([width > 0 for width in widths], [True] * bool(shutil.which("gnuplot")))
        self.assertEqual(self.browser.get_log("browser"), [])
