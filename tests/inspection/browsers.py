"""Real browsers, used as a reader would use them."""

import base64
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.select import Select

LAPTOP, PHONE = (1280, 800), (375, 667)


def _program(*names):
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Install {names[0]}.")
    return path


def start(name):
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = _program("firefox-esr", "firefox")
        options.add_argument("-headless")
        service = webdriver.FirefoxService(_program("geckodriver"))
    else:
        options = webdriver.ChromeOptions()
        options.binary_location = _program("chromium", "chromium-browser")
        options.add_argument("--headless")
        options.add_argument("--disable-component-update")
        options.add_argument("--disable-dev-shm-usage")
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        service = webdriver.ChromeService(_program("chromedriver"))
    options.enable_bidi = True
    return Page(
        (webdriver.Firefox if name == "firefox" else webdriver.Chrome)(options, service)
    )


class Page:
    """One tab. ``problems`` collects script errors and all that the console shows."""

    def __init__(self, driver):
        self.driver, self.problems = driver, []
        self.run = driver.execute_script
        driver.script.add_javascript_error_handler(self.problems.append)
        driver.script.add_console_message_handler(self.problems.append)

    def open(self, path, size=LAPTOP):
        self.driver.get("about:blank")
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle,
            viewport={"width": size[0], "height": size[1]},
        )
        self.driver.get(path.as_uri())
        return self.settle()

    def settle(self):
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )
        return self

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def _each(self, selector, expression):
        found = "[...document.querySelectorAll(arguments[0])]"
        return self.run(f"return {found}.map((node) => {expression})", selector)

    def texts(self, selector):
        return [" ".join(t.split()) for t in self._each(selector, "node.textContent")]

    def text(self, selector):
        return self.texts(selector)[0]

    def boxes(self, selector):
        return self._each(selector, "node.getBoundingClientRect().toJSON()")

    def attributes(self, selector, name):
        return self._each(selector, f"node.getAttribute({name!r})")

    def scroll_to(self, selector):
        self.run("arguments[0].scrollIntoView({block: 'center'})", self.find(selector))
        self.settle()

    def is_seen(self, selector):
        """Tell whether an element's start is on the screen, and nothing covers it."""
        return self.run(
            """const {x, y} = arguments[0].getClientRects()[0];
            return arguments[0].contains(document.elementFromPoint(x + 4, y + 6))""",
            self.find(selector),
        )

    def point(self, x, y, kind="touch", press=True):
        actions = ActionBuilder(self.driver, mouse=PointerInput(kind, kind), duration=0)
        actions.pointer_action.move_to_location(round(x), round(y))
        if press:
            actions.pointer_action.pointer_down().pointer_up()
        actions.perform()
        self.settle()

    def pinch(self, x, y):
        """Spread two fingers from a point."""
        actions = ActionBuilder(self.driver)
        for side in (-1, 1):
            finger = actions.add_pointer_input("touch", f"finger {side}")
            finger.create_pointer_move(0, round(x) + 20 * side, round(y), "viewport")
            finger.create_pointer_down(button=0)
            for reach in (40, 60, 80):
                finger.create_pointer_move(
                    0, round(x) + reach * side, round(y), "viewport"
                )
            finger.create_pointer_up(0)
        actions.perform()
        actions.clear_actions()
        self.settle()

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()
        self.settle()

    def select(self, selector, label):
        self.scroll_to(selector)
        labels = [text.partition(":")[0] for text in self.texts(f"{selector} option")]
        Select(self.find(selector)).select_by_index(labels.index(label))

    def search(self, query):
        """Type a query, and return the titles of the results."""
        box = self.find("#search input")
        box.clear()
        box.click()
        self.press(query)
        return self.texts("#results a bdi")

    def pdf(self):
        return base64.b64decode(self.driver.print_page())
