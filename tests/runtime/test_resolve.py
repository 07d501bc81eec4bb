"""Resolving: equal problems, reasons, wrongly typed requests, and the runtime as a package."""

import json
import random
import subprocess
import sys
from decimal import Decimal

import pytest

import armylist
from armylist.authoring.load.merge import expand
from armylist.authoring.load.tables import lookup
from armylist.runtime import format as compiled
from armylist.runtime.request import make_request
from armylist.runtime.resolve import resolve
from support import campaigns

DEMO = armylist.load("demo")
WRONG = [
    *({"mission": value} for value in (7, ["convoy_raid"], {})),
    {"mission": None, "army": ["raid"], "budget": 100},
    *({"progress": value} for value in ("35", None, [1], float("nan"), Decimal("NaN"))),
    *({"budget": value} for value in ("900", [900], float("inf"))),
    *({"fill": value} for value in (1, ["close"])),
    *({"tries": value} for value in ("2", [2])),
    *({"include": value} for value in (["captain"], "captain", 1, {1: 1}, {"captain": "1"})),
    {"include": {"captain": 1, (1, 2): 1}},
    *({"exclude": value} for value in (1, None, [1], [["captain"]], ["captain", None])),
    *({"inputs": value} for value in (1, "number", ["number"], {1: 1}, {"number": "2"})),
    *({"inputs": {"number": value}} for value in (None, True, [2], float("nan"))),
    *({"at_most": value} for value in (1, "captain", ["captain"], {1: 1}, {"captain": "1"})),
    *({"recent": value} for value in (1, None, [1], [["raid"]])),
]


@pytest.mark.parametrize("wrong", WRONG, ids=str)
def test_a_wrongly_typed_argument_is_a_request_error(wrong):
    for call in (armylist.Campaign.roll, armylist.explain, armylist.odds, armylist.simulate):
        with pytest.raises(armylist.RequestError):
            call(DEMO, **{"mission": "convoy_raid"} | wrong)


@pytest.mark.parametrize(
    "call",
    [
        lambda: DEMO.roll("convoy_raid", seed=[7]),
        lambda: DEMO.unit(["captain"]),
        lambda: DEMO.entry("force", "captain"),
        lambda: armylist.load(7),
        lambda: armylist.load("demo", 7),
        lambda: armylist.load("demo", [None]),
        lambda: armylist.odds("demo", "convoy_raid"),
        lambda: armylist.odds(DEMO, "convoy_raid", samples="9"),
        lambda: armylist.explain(None, "convoy_raid"),
    ],
)
def test_so_is_one_of_any_other_call(call):
    with pytest.raises(armylist.RequestError):
        call()


def test_requests_that_resolve_alike_give_the_same_picks(load):
    shared = 0
    for number in range(20):
        campaign, first = load(campaigns.campaign(random.Random(number))), {}
        for progress in range(0, 101, 5):
            resolved = resolve(campaign, make_request({}, "battle", progress=progress))
            if resolved.candidates and (other := first.setdefault(resolved, progress)) != progress:
                shared += 1
                for seed in range(3):
                    a, b = (
                        campaign.roll("battle", progress=p, seed=seed) for p in (progress, other)
                    )
                    assert (a.army, a.picks) == (b.army, b.picks)
    assert shared > 20


def test_a_reason_leads_to_a_key_that_is_in_the_file(load):
    codes = set()
    for number in range(150):
        made, request = campaigns.case(number)
        resolved = resolve(load(made), make_request({}, **request))
        pools = (army.pool.out for army in resolved.armies.values())
        for reason in (reason for out in (resolved.out, *pools) for reason in out.values()):
            codes.add(reason.code)
            assert lookup(expand(made), reason.path) is not None, reason
            assert "{" not in str(reason)
    assert len(codes) >= 15


def test_a_field_raises_the_format_only_where_it_is_used(load, monkeypatch):
    monkeypatch.setattr(compiled, "FIELD_FORMATS", {"extra": 7})
    made = campaigns.campaign(random.Random(0))
    assert load(made).data["format"] == 1
    made["armies"]["raid"]["units"]["apc"] = {"weight": 1, "max": 1, "extra": {"a": 1}}
    assert load(made).data["format"] == 7


def test_the_python_runtime_rolls_with_nothing_installed(cli, tmp_path):
    assert cli("runtime", "python", "-o", tmp_path)[0] == 0
    assert cli("export", "demo", "--to", "json", "-o", tmp_path / "campaign.json")[0] == 0
    code = (
        "import sys; sys.path.append('.'); import armylist_runtime as runtime, json;"
        "campaign = runtime.load('campaign.json');"
        "print(json.dumps(campaign.roll('convoy_raid', progress=35, seed=7).to_json()))"
    )
    out = subprocess.check_output([sys.executable, "-I", "-S", "-c", code], cwd=tmp_path)
    assert json.loads(out) == DEMO.roll("convoy_raid", progress=35, seed=7).to_json()
