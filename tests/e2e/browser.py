"""Drives headless Chromium through its DevTools pipe, with real key presses and clicks."""

import json
import os
import select
import shutil
import subprocess
import tempfile
import unittest

from harness import Case

NAMES = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first starts far sooner
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
PATIENCE = 120


class Browser:
    """One tab. `events` holds what the browser has reported since the page was opened."""

    def __init__(self):
        self.folder = tempfile.TemporaryDirectory(prefix="sct-chromium-")
        # Chromium reads commands from descriptor 3 and answers on 4.
        redirect = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self.process = subprocess.Popen(
            [*redirect, CHROMIUM, *FLAGS, f"--user-data-dir={self.folder.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread, self.events, self.sent, self.tab = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.tab = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.stdout.close()
            shutil.rmtree(self.folder.name, ignore_errors=True)
            self.folder.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            ready, _, _ = select.select([self.process.stdout], [], [], PATIENCE)
            more = os.read(self.process.stdout.fileno(), 1 << 20) if ready else b""
            if not more:
                raise RuntimeError("Chromium does not answer")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": params, **self.tab}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.sent:
            self.events.append(message)
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def reported(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, url, scheme="light", width=1280):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **screen)
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.reported("Page.loadEventFired"):
            self.events.append(self.receive())

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result']}")
        return answer["result"].get("value")

    def each(self, selector, expression):
        """Evaluates `expression` for each visible element `e` that matches."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.filter(e => e.checkVisibility()).map(e => {expression})")

    def texts(self, selector):
        return [text.replace("\xa0", " ") for text in self.each(selector, "e.textContent")]

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def rows(self, selector):
        cells = "[...e.cells].map(cell => cell.textContent.replaceAll('\\xa0', ' '))"
        return self.each(f"{selector} tr", cells)

    def table(self, key):
        """By the label of each row, its cells by their headings."""
        headings, *rows = self.rows(f"[data-table={key}]") or [[]]
        return {row[0]: dict(zip(headings[1:], row[1:])) for row in rows}

    def column(self, key, heading):
        return {label: cells[heading] for label, cells in self.table(key).items()}

    def in_view(self, selector):
        """For each match, whether its middle can be seen, and nothing covers it."""
        middle = (
            "(box => [box.x + box.width / 2, box.y + box.height / 2])(e.getBoundingClientRect())"
        )
        return self.each(selector, f"e.contains(document.elementFromPoint(...{middle}))")

    def click(self, selector, text=""):
        """Clicks the middle of the first match that holds `text`."""
        x, y = self.value(f"""{{
            const e = [...document.querySelectorAll({json.dumps(selector)})]
                .find(e => e.textContent.includes({json.dumps(text)}));
            e.scrollIntoView({{block: "center"}});
            const box = e.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2];
        }}""")
        for step in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=step, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys, shift=False):
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            code = {"Tab": 9, "Enter": 13, "ArrowDown": 40}.get(key, 0)
            for step, typed in (("keyDown", text), ("keyUp", "")):
                self.call(
                    "Input.dispatchKeyEvent",
                    type=step,
                    key=key,
                    text=typed,
                    windowsVirtualKeyCode=code,
                    modifiers=8 * shift,
                )


@unittest.skipUnless(CHROMIUM, "there is no chromium-headless-shell or chromium on PATH")
class PageCase(Case):
    """Every test also fails on an error in the script, or on a request for anything else."""

    @classmethod
    def setUpClass(cls):
        cls.page = Browser()
        cls.addClassCleanup(cls.page.close)

    def show(self, name, **options):
        self.page.open((self.dir / name).as_uri(), **options)
        self.addCleanup(self.assert_quiet)
        self.assert_quiet()

    def assert_quiet(self):
        self.assertEqual(self.page.reported("Runtime.exceptionThrown"), [])
        self.assertEqual(self.page.reported("Log.entryAdded"), [])
        self.assertEqual(len(self.page.reported("Network.requestWillBeSent")), 1)
        self.assertNotRegex(
            self.page.value("document.body.innerText"), r"NaN|undefined|Infinity|null"
        )
