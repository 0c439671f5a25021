"""Opens a page in headless Chromium, to use it as a reader does."""

import os
import pathlib
import shutil
import tempfile
import unittest

from program import PATIENCE, ProgramTest

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.by import By
    from selenium.webdriver.common.keys import Keys
    from selenium.webdriver.support.wait import WebDriverWait
except ImportError:
    webdriver = Keys = None

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
         "--window-size=1280,1100"]
PHONE = 375  # pixels
UNPACKED = """return !document.querySelector("a.file:not([href])") &&
    [...document.querySelectorAll("figure.plot:has(a[download$='.svg'])")].every(
        figure => figure.querySelector("svg"))"""


@unittest.skipUnless(webdriver and shutil.which("chromium") and shutil.which("chromedriver"),
                     "it needs chromium, chromium-driver and python3-selenium")
class BrowserTest(ProgramTest):
    """The tests of a class share one browser. Each fails if its page logs an error."""

    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        # Chromium does not start as root with its sandbox.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def empty_folder(self):
        return pathlib.Path(tempfile.mkdtemp(dir=self.folder))

    def wait_for(self, condition):
        return WebDriverWait(self.browser, PATIENCE / 4, 0.02).until(lambda _: condition())

    def open_alone(self, path, width=1280):
        """Opens a copy of a page, which can lean on no other file, and waits for its plots."""
        page = pathlib.Path(shutil.copy(self.folder / path, self.empty_folder()))
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
        self.browser.get(page.as_uri())
        self.wait_for(lambda: self.browser.execute_script(UNPACKED))

    def find(self, selector, within=None):
        return (within or self.browser).find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector, within=None):
        return [element.text for element in self.find(selector, within)]

    def download(self, link):
        """Clicks a link, and returns the bytes that the browser saves under the link's name."""
        folder = self.empty_folder()
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior",
                                     {"behavior": "allow", "downloadPath": str(folder)})
        file = folder / link.get_attribute("download")
        link.click()
        self.wait_for(lambda: list(folder.iterdir()) == [file] and file.stat().st_size)
        return file.read_bytes()
