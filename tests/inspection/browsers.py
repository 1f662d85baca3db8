"""Real browsers, used as a reader would use them."""

import base64
import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.select import Select

LAPTOP, PHONE = (1280, 800), (390, 700)
AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def _lack(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Install {what}.")


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or _lack(names[0])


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


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Page:
    """One tab. ``problems`` collects script errors and all that the console shows."""

    def __init__(self, driver):
        self.driver, self.problems = driver, []
        #: On a phone, it is worked by keyboard.
        self.size = LAPTOP
        self.run = driver.execute_script
        driver.script.add_javascript_error_handler(self.problems.append)
        driver.script.add_console_message_handler(self.problems.append)

    def open(self, path, address="", size=None):
        width, height = size or self.size
        self.driver.get("about:blank")
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle,
            viewport={"width": width, "height": height},
        )
        self.driver.get(path.as_uri() + address)
        return self.settle()

    def settle(self):
        self.driver.execute_async_script(
            """const done = arguments[0];
            const last = () => requestAnimationFrame(done);
            const wait = () =>
                requestAnimationFrame(document.querySelector(".open") ? last : wait);
            wait()"""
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

    def use(self, selector):
        """Follow a link or press a button: by mouse, or on a phone by keyboard."""
        if self.size == PHONE:
            self.find(selector).send_keys(Keys.ENTER)
        else:
            self.scroll_to(selector)
            self.find(selector).click()
        return self.settle()

    def unfold(self):
        """Open what a phone folds away above the texts."""
        if self.size == PHONE:
            self.use(".open .about > summary")

    def back(self):
        self.driver.back()
        return self.settle()

    def select(self, name, label):
        menu = f".open select[name={name}]"
        self.scroll_to(menu)
        Select(self.find(menu)).select_by_index(
            self.texts(f"{menu} option").index(label)
        )
        return self.settle()

    def search(self, query):
        """Type a query, and return what the page says of the result."""
        self.find("#search input").clear()
        self.find("#search input").send_keys(query, Keys.ENTER)
        return self.text("#status")

    def is_focus_seen(self):
        """Tell whether the middle of what has the focus is on screen, and uncovered."""
        return self.run(
            """const node = document.activeElement;
            const {x, y, width, height} = node.getClientRects()[0];
            const onTop = document.elementFromPoint(x + width / 2, y + height / 2);
            return node.contains(onTop)"""
        )

    def fits(self):
        root = "document.documentElement"
        return self.run(f"return {root}.scrollWidth <= {root}.clientWidth")

    def broken_words(self, selector):
        """Return the words in these elements that run over two lines."""
        return self.run(
            """const range = new Range(), broken = [];
            for (const holder of document.querySelectorAll(arguments[0])) {
                const nodes = document.createNodeIterator(holder, NodeFilter.SHOW_TEXT);
                for (let node; (node = nodes.nextNode()); )
                    for (const word of node.data.matchAll(/[a-z]+/gi)) {
                        range.setStart(node, word.index);
                        range.setEnd(node, word.index + word[0].length);
                        if (range.getClientRects().length > 1) broken.push(word[0]);
                    }
            }
            return broken""",
            selector,
        )

    def paste(self):
        """Return the clipboard's rows, as a spreadsheet would get them."""
        box = self.run(
            "return document.body.appendChild(document.createElement('textarea'))"
        )
        box.send_keys(Keys.CONTROL, "v")
        text = self.run("arguments[0].remove(); return arguments[0].value", box)
        return [line.split("\t") for line in text.splitlines()]

    def violations(self):
        """Return what axe-core finds serious or critical in the open view."""
        if not AXE.exists():
            _lack("axe-core: make node_modules")
        if not self.run("return 'axe' in window"):
            self.run(f"{AXE.read_text('utf-8')}; window.axe ??= this.axe")
        return self.driver.execute_async_script(
            """axe.run(["#bar", "h1", ".open"], {resultTypes: ["violations"]})
            .then(({violations}) => arguments[0](violations
                .filter(({impact}) => ["serious", "critical"].includes(impact))
                .map(({id, nodes}) => [id, nodes[0].html, nodes[0].failureSummary])))"""
        )

    def pdf(self):
        return base64.b64decode(self.driver.print_page())
