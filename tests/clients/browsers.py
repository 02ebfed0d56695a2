"""Stock Chromium and Firefox through WebDriver, with the caches on which Back depends left as they ship."""

import shutil
from contextlib import contextmanager

from selenium import webdriver
from selenium.common.exceptions import ElementClickInterceptedException, WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

# Found before a test clears the environment. Given no driver, Selenium would download one.
PROGRAMS = {
    name: shutil.which(name) for name in ("chromium", "chromedriver", "firefox-esr", "firefox", "geckodriver")
}


def program(*names):
    found = next(filter(None, map(PROGRAMS.get, names)), None)
    assert found, f"{names[0]} is not on PATH. `.ci/run` installs it."
    return found


def chromium(env, keeps_pages):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in ("--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(flag)
    if not keeps_pages:
        options.add_argument("--disable-features=BackForwardCache")
    driver = webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"), env=env))
    if not keeps_pages:
        driver.execute_cdp_cmd("Network.enable", {})
        driver.execute_cdp_cmd("Network.setCacheDisabled", {"cacheDisabled": True})
    return driver


def firefox(env, keeps_pages):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    if not keeps_pages:
        options.set_preference("browser.sessionhistory.max_total_viewers", 0)
        options.set_preference("browser.cache.disk.enable", False)
        options.set_preference("browser.cache.memory.enable", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"), env=env))


class Tab:
    """What a person does and sees."""

    def __init__(self, driver):
        self.driver = driver

    def wait(self, condition, ignoring=()):
        return WebDriverWait(self.driver, 30, 0.05, ignoring).until(lambda _: condition())

    @contextmanager
    def loading(self):
        """Waits for another page than the one that is shown, and until its buttons take clicks."""
        self.driver.execute_script("window.wasLeft = true")
        yield
        has_loaded = "return !window.wasLeft && document.readyState == 'complete'"
        self.wait(lambda: self.driver.execute_script(has_loaded), [WebDriverException])
        self.settle()

    def settle(self):
        is_still = "return !document.getAnimations().some(each => each.effect.target.checkVisibility())"
        self.wait(lambda: self.driver.execute_script(is_still))

    def open(self, address):
        self.driver.get(address)
        self.settle()

    def back(self):
        self.driver.back()
        self.settle()

    def reload(self):
        with self.loading():
            self.driver.execute_script("location.reload()")

    def named(self, label, index=0):
        is_named = f'normalize-space() = "{label}" or span = "{label}"'
        path = f"//*[self::a or self::button or self::summary][{is_named}]"
        return self.driver.find_elements(By.XPATH, path)[index]

    def unfold(self, label):
        self.named(label).click()
        self.settle()

    def click(self, label, index=0):
        with self.loading():
            self.wait(lambda: self.named(label, index).click() or True, [ElementClickInterceptedException])

    def double_click(self, label, gap):
        """Two clicks on one spot, whatever is there by the second."""
        button = self.named(label)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'nearest'})", button)
        with self.loading():
            clicks = webdriver.ActionChains(self.driver, duration=0)
            try:
                clicks.move_to_element(button).click().pause(gap).click().perform()
            except WebDriverException as error:
                # Firefox's driver says this when the page is replaced during the second click.
                if "reply cannot be cloned" not in str(error):
                    raise

    def fields(self, name):
        return self.driver.find_elements(By.CSS_SELECTOR, f'main [name="{name}"]:not([type="hidden"])')

    def values(self, name):
        return [field.get_property("value") for field in self.fields(name)]

    def type(self, name, text, index=0):
        field = self.fields(name)[index]
        field.clear()
        field.send_keys(text)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def is_in_view(self, selector):
        box = self.driver.execute_script("return arguments[0].getBoundingClientRect()", self.find(selector))
        return box["top"] >= 0 and box["bottom"] <= self.driver.execute_script("return innerHeight")

    @property
    def text(self):
        return self.find("main").text
