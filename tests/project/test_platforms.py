"""Windows and macOS, as far as they can be imitated: by their names, and the errors they raise."""

import errno
import os
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from armylist.runtime import files
from support.files import everything
from support.paths import ROOT

WORKBOOK = ("xlsx", "game.xlsx", "game.xlsx")
FOLDER = ("csv", "sheets", "sheets/missions.csv")


@pytest.fixture
def windows(monkeypatch, file):
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))


def hold(patch, name, modes):
    """As another program does: the file cannot be replaced, nor opened in these modes."""
    held, moved = Path(name).resolve(), []

    def open_(path, mode="r", *args, original=Path.open, **kwargs):
        if path.resolve() == held and mode in modes:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return original(path, mode, *args, **kwargs)

    def replace(path, target):
        if target == held:
            raise PermissionError(errno.EACCES, "Access is denied", str(path), None, str(target))
        os.replace(path, target)  # noqa: PTH105
        moved.append(target)

    patch.setattr(Path, "open", open_)
    patch.setattr(Path, "replace", replace)
    return moved


@pytest.mark.parametrize(("kind", "output", "held"), [WORKBOOK, FOLDER])
def test_reading_a_file_that_is_open_in_excel(cli, windows, monkeypatch, kind, output, held):
    assert cli("export", "campaign.toml", "--to", kind, "-o", output)[0] == 0
    hold(monkeypatch, held, ["rb"])
    status, _, err = cli("import", output, "-o", "new.toml")
    assert (status, err) == (2, f"{Path(held)}: cannot be read. {files.IN_USE}\n")
    assert not Path("new.toml").exists()


@pytest.mark.parametrize("modes", [["r+b"], []], ids=["open before", "opened during the save"])
@pytest.mark.parametrize(("kind", "output", "held"), [WORKBOOK, FOLDER])
def test_writing_a_file_that_is_open_in_excel(cli, windows, kind, output, held, modes):
    assert cli("export", "campaign.toml", "--to", kind, "-o", output)[0] == 0
    Path("other.toml").write_text(Path("campaign.toml").read_text().replace("Thugs", "Bandits"))
    before = everything()
    with pytest.MonkeyPatch.context() as patch:
        moved = hold(patch, held, modes)
        status, out, err = cli("export", "other.toml", "--to", kind, "-o", output, "--force")
    assert (status, out, err) == (2, "", f"{Path(held)} cannot be written. {files.IN_USE}\n")
    assert everything() == before
    assert bool(moved) == (kind == "csv" and not modes)


def test_excel_is_not_blamed_for_other_errors(windows, monkeypatch):
    denied, path = PermissionError(errno.EACCES, "Permission denied"), Path("campaign.toml")
    assert files.may_be_in_use(path, denied)
    assert not files.may_be_in_use(Path(), denied)  # Windows gives that error for a folder too
    assert not files.may_be_in_use(Path("new.csv"), denied)
    assert not files.may_be_in_use(path, OSError(errno.ENOSPC, "No space left on device"))
    monkeypatch.setattr(files.sys, "platform", "linux")
    assert not files.may_be_in_use(path, denied)


def test_a_spare_file_that_cannot_be_deleted_does_not_fail_a_save(cli, windows, monkeypatch):
    def unlink(path):
        raise PermissionError(errno.EACCES, "It is being used by another process", str(path))

    assert cli("export", "campaign.toml", "--to", "csv", "-o", "sheets")[0] == 0
    monkeypatch.setattr(Path, "unlink", unlink)
    assert cli("export", "campaign.toml", "--to", "csv", "-o", "sheets", "--force")[0] == 0


FAILING_OUTPUT = """
import errno, io, os, sys, types
from armylist import cli

class Pipe(io.FileIO):
    def write(self, data):
        if os.path.sameopenfile(1, real):
            raise OSError({error})
        return super().write(data)

real = os.dup(1)
sys.stdout = io.TextIOWrapper(io.BufferedWriter(Pipe(1, "w", closefd=False)))
cli.sys = types.SimpleNamespace(platform={platform!r}, stdout=sys.stdout, stderr=sys.stderr)
sys.exit(cli.main(["roll", "demo", "--mission", "convoy_raid", "--progress", "35", {form!r}]))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("platform", "error", "form", "result"),
    [
        ("win32", "errno.EINVAL, 'Invalid'", "--json", (1, "")),
        ("win32", "errno.EINVAL, 'Invalid'", "--explain", (1, "")),
        ("win32", "errno.EINVAL, 'Invalid', 'a?.csv'", "--json", (2, "a?.csv: Invalid.\n")),
        ("linux", "errno.EINVAL, 'Invalid'", "--json", (2, "The output: Invalid.\n")),
        ("linux", "errno.EPIPE, 'Broken pipe'", "--json", (1, "")),
    ],
)
def test_only_a_closed_pipe_ends_quietly(platform, error, form, result):
    code = FAILING_OUTPUT.format(platform=platform, error=error, form=form)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == result


@pytest.mark.parametrize(
    ("system", "machine", "build", "version", "refusal"),
    [
        ("win32", "ARM64", "win-arm64", (3, 13), "64-bit"),
        ("win32", "ARM64", "win-amd64", (3, 13), None),
        ("darwin", "x86_64", "macosx-10.15-universal2", (3, 14), "Python 3.13"),
        ("darwin", "x86_64", "macosx-10.13-universal2", (3, 13), None),
        ("darwin", "arm64", "macosx-10.15-universal2", (3, 14), None),
        ("linux", "x86_64", "linux-x86_64", (3, 14), None),
    ],
)
def test_run_py_says_which_python_to_use(system, machine, build, version, refusal):
    said = []
    require_wheels = runpy.run_path(ROOT / "run.py")["require_wheels"]
    require_wheels.__globals__.update(
        sys=SimpleNamespace(platform=system, version_info=version, exit=said.append),
        platform=SimpleNamespace(machine=lambda: machine),
        sysconfig=SimpleNamespace(get_platform=lambda: build),
    )
    require_wheels()
    assert [refusal in message for message in said] == ([True] if refusal else [])


def test_an_intel_mac_is_pinned_to_the_last_numba_with_wheels_for_it():
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    pins = map(Requirement, (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines())
    numba = [pin for pin in pins if pin.name == "numba" and pin.marker.evaluate(mac)]
    assert [str(pin.specifier) for pin in numba] == ["==0.62.1"]
