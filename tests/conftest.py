import itertools
import os
import shutil
import tempfile

import pytest
import tomlkit

import armylist
from armylist.authoring.drafts import store
from support.tools import need

NOT_QUICK = ("slow", "browser", "engine")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out slow, browser, engine tests.")
    parser.addoption("--fuzz", type=int, default=60, help="How many mangled inputs a reader gets.")
    parser.addoption("--sampled", type=int, default=50_000, help="Forces checked for broken rules.")
    group = parser.getgroup("the differential run of the runtimes")
    group.addoption("--campaign", help="Your own campaign, in place of random ones.")
    group.addoption("--campaigns", type=int, default=20, help="How many random campaigns.")
    group.addoption("--forces", type=int, default=3000, help="How many rolls in all.")


def pytest_configure(config):
    """For what outlives one test, such as a module's server."""
    folder = tempfile.TemporaryDirectory()
    os.environ["ARMYLIST_CACHE_DIR"] = folder.name
    config.add_cleanup(folder.cleanup)


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("browser")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        left_out = {item for item in items if any(map(item.get_closest_marker, NOT_QUICK))}
        config.hook.pytest_deselected(items=list(left_out))
        items[:] = [item for item in items if item not in left_out]


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Each test starts with an empty disk cache of its own."""
    folder = tmp_path_factory.mktemp("cache")
    for name in ("XDG_CONFIG_HOME", "APPDATA"):  # where the list of recent campaigns goes
        monkeypatch.setenv(name, str(folder.with_name(f"{folder.name}-settings")))
    monkeypatch.setenv("ARMYLIST_CACHE_DIR", str(folder))
    return folder


def no_skip_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        *_, reason = report.longrepr
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI. {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return no_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return no_skip_in_ci((yield))


@pytest.fixture(scope="module")
def browser():
    chromium = need(shutil.which("chromium"), "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def load(tmp_path):
    """`load(campaign, mods=[...])` loads dicts or TOML texts by way of real files."""
    numbers = itertools.count(1)

    def write(source):
        path = tmp_path / f"campaign-{next(numbers)}.toml"
        text = source if isinstance(source, str) else tomlkit.dumps(source)
        path.write_bytes(text.encode())
        return path

    def load(source, mods=()):
        return armylist.load(write(source), mods=[write(mod) for mod in mods])

    return load


@pytest.fixture
def cli(capsys):
    """`cli(*args)` runs the command line in this process and gives (status, stdout, stderr)."""
    from armylist.cli import main

    def cli(*args):
        capsys.readouterr()
        status = main([str(arg) for arg in args])
        return status, *capsys.readouterr()

    return cli


@pytest.fixture
def file(tmp_path, monkeypatch, cli):
    """The starter campaign in the current folder, with the workbench's drafts kept beside it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(store, "get_app_dir", lambda name: tmp_path / "settings")
    assert cli("init", ".")[0] == 0
    return tmp_path / "campaign.toml"


@pytest.fixture
def me(browser, file):
    """A designer at the workbench."""
    from support.designer import Designer

    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        me = Designer(context.new_page())
        yield me
    me.running.close()
    assert [fault for fault in me.faults if not any(ok in fault for ok in me.allowed)] == []
    assert me.hosts <= {f"127.0.0.1:{me.port}", ""}
