"""A designer at the workbench: a page in Chromium, and its server on a free loopback port."""

import re
import tomllib
from contextlib import ExitStack
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import uvicorn
from playwright.sync_api import expect

from armylist.authoring.drafts.draft import Draft
from armylist.workbench.app import make_app
from armylist.workbench.server import listen
from armylist.workbench.work import Work

PATIENCE = 30_000  # ms
JOB_PATIENCE = 330_000  # for check, add, tune and the report
expect.set_options(timeout=PATIENCE)


class Designer:
    """A page and its server. `allowed` holds the words of the console errors to be expected."""

    def __init__(self, page):
        self.page, self.dialog = page, page.get_by_role("dialog")
        self.port, self.running = 0, ExitStack()
        self.faults, self.allowed, self.hosts = [], ["status of 409"], set()  # 409: a stale answer
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        page.on("request", lambda request: self.hosts.add(urlsplit(request.url).netloc))

    def serve(self, source):
        work, listener = Work(), self.running.enter_context(listen(self.port))
        self.port = listener.getsockname()[1]
        server = uvicorn.Server(
            uvicorn.Config(make_app(source and Draft(source), work), log_config=None)
        )
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        self.running.callback(thread.join)
        self.running.callback(setattr, server, "should_exit", True)
        self.running.callback(setattr, work, "closing", True)
        work.ready.wait()

    def open(self, route, source="campaign.toml", charts=False):
        """Drawing charts takes most of a test's time, so a test has them only if it asks."""
        if not charts:
            asked = re.compile("/api/(charts|trade)$")
            self.page.route(asked, lambda request: request.fulfill(json={"charts": []}))
            self.page.route(
                "**/vega.js", lambda request: request.fulfill(content_type="text/javascript")
            )
        self.serve(source)
        self.page.goto(f"http://127.0.0.1:{self.port}/#/{route}")

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def click(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def go(self, name):
        self.page.get_by_role("navigation").get_by_role("link", name=name).click()
        self.sees_heading(name)

    def sees_heading(self, text):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(text)

    def job_shows(self, text, within=None):
        """Wait for a check or a solver."""
        expect(within or self.page.locator("body")).to_contain_text(text, timeout=JOB_PATIENCE)

    def sees_status(self, text):
        expect(self.page.get_by_role("banner").get_by_role("status")).to_have_text(text)

    def answer(self, action, fields=()):
        for label, text in dict(fields).items():
            self.dialog.get_by_label(label, exact=True).fill(text)
        self.click(action, self.dialog)
        expect(self.dialog).to_have_count(0)

    def create(self, kind, name):
        self.click(f"Create {kind}")
        self.answer("Create", {"Name": name})
        self.sees_heading(name)

    def chance(self, entry):
        return self.page.locator(f'[data-entry="{entry}"] .meter b')

    def chart(self):
        figure = self.page.locator("[data-chart=supply_share]")
        figure.scroll_into_view_if_needed()
        return figure.locator("svg")

    def hold(self, control, across, down=0):
        """Drag from a control's middle by so many pixels, and keep the button down."""
        control.hover()
        box = control.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.down()
        self.page.mouse.move(x + across, y + down, steps=3)

    def save(self):
        self.click("Review and save")
        self.answer("Save")
        self.sees_status("Saved")
        return tomllib.loads(Path("campaign.toml").read_text(encoding="utf-8"))
