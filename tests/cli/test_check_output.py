"""`check` and `diff` as a studio's CI runs them: merged, narrowed, with a baseline, for GitHub."""

import json
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from armylist.authoring.load.patterns import matching
from armylist.cli import github

BASE = """\
factions.f = {}
units.a.cost = 100
armies.x = { faction = "f", units = { a = 1 } }
"""
HEADER = "# armylist baseline 1\n"


def mission(name, budget=300, more=""):
    return f"[missions.{name}]\nbudget = {budget}\narmies.x = 1\nprogress = [0, 1]\n{more}\n"


def lone(count):
    return "".join(f"units.lone{n}.cost = 1\n" for n in range(count))


@pytest.fixture
def check(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(text, *flags, silence='["one-unit"]'):
        Path("c.toml").write_text(f"silence = {silence}\n{BASE}{text}")
        return cli("check", "c.toml", *flags)

    return check


@pytest.fixture
def found(check):
    def found(text, *flags, **keys):
        findings = json.loads(check(text, "--json", *flags, **keys)[1])["findings"]
        return [(each["rule"], each["missions"]) for each in findings]

    return found


def test_patterns():
    ids = ["a", "a*", "ab", "abc", "[a]b", "B"]
    assert matching("a*", ids) == ["a*"]
    assert matching("a?", ids) == ["a*", "ab"]
    assert matching("[a]*", ids) == ["[a]b"]
    assert matching("b", ids) == []


def test_a_mission_its_heir_and_one_that_draws_it_give_one_finding(found):
    text = mission("root", more="groups = { main = {}, scout.budget = 50 }")
    text += '[missions.heir]\nextends = "root"\n'
    text += "[missions.draws]\nprogress = [0, 1]\nmissions.root = 1\n"
    missions = dict(found(text, silence="[]"))
    assert missions["empty-group"] == ["root", "heir", "draws"]
    assert missions["one-unit"] == ["heir", "root", "draws"]
    assert len(names := [name for name, _ in found(text, silence="[]")]) == len(set(names))


def test_one_army_in_many_missions_is_worded_by_the_worst(check, found):
    text = "".join(mission(f"m{n}", 4000 + 100 * n) for n in range(7))
    assert found(text) == [("swarm", [f"m{n}" for n in range(6, -1, -1)])]
    short, whole = check(text)[1], check(text, "--all")[1]
    assert "46 units on average. It also shows in 6 other missions: m5, m4, m3 and 3 more." in short
    assert "--all" in short
    assert "In m0 at" not in short
    assert "In m0 at progress 0-1, x is a swarm of 40 units" in whole


def test_missions_that_cannot_be_fielded_merge_by_reason(found):
    text = 'armies.y = { faction = "f", units = { a = 1 }, progress = [50, 100] }\n'
    text += mission("p", 10) + mission("q", 20) + mission("r").replace("armies.x", "armies.y")
    assert found(text, "--only", "cannot-field") == [
        ("cannot-field", ["p", "q"]),
        ("cannot-field", ["r"]),
    ]


def test_misses_of_the_same_lists_merge(found):
    text = 'factions.g = {}\nlists.l = { faction = "f", units = { a = 1 } }\n'
    text += 'lists.k = { faction = "g", units = { a = 1 } }\n'
    for name, faction in ("pf", "qf", "rg"):
        text += mission(name).replace("armies.x = 1", f'lists.faction = "{faction}"')
    assert [m for _, m in found(text, "--only", "budget-miss")] == [["p", "q"], ["r"]]


def test_two_causes_at_one_key_stay_apart(found):
    text = 'armies.y = { faction = "f", units = { a = 1 }, max_units = 3 }\n'
    text += (mission("heads", 900) + mission("prices", 150)).replace("armies.x", "armies.y")
    assert len(found(text, "--only", "unspent-supply")) == 2
    text = 'armies.z = { extends = "x", only_tags = ["t", "u"] }\narmies.heir.extends = "z"\n'
    assert len(found(text + mission("m"), "--only", "unused-tag")) == 2


def test_a_rule_broken_in_many_missions_is_one_finding(check, found):
    text = mission("p", 200) + mission("q", 300) + mission("r", 100)
    text += '[[expect]]\nunit = "a"\nmean = [0, 1]\n'
    assert found(lone(1) + text, "--only", "expect") == [("expect", ["q", "p"])]
    assert check(text, "--mission", "r")[0] == 0


def test_long_lists_are_cut_and_all_shows_them(check):
    text = lone(12) + "".join(f"units.big{n}.cost = 900\n" for n in range(150))
    text += '[armies.y]\nfaction = "f"\n' + "".join(f"units.big{n} = 1\n" for n in range(150))
    text += mission("m").replace("armies.x", "armies.y")
    short, whole = check(text)[1], check(text, "--all")[1]
    assert short.splitlines()[0].endswith("error: cannot-field")
    assert "and 149 more" in short
    assert short.count("warning: unused-unit") == 10
    assert re.search(r"1 cannot-field\n +163 unused-unit \(10 shown\)\n", short)
    assert whole.count("warning: unused-unit") == 163
    assert all(f"y: big{n} is out as its price, 900" in whole for n in range(150))
    assert max(map(len, (short + whole).splitlines())) < 700


def test_a_narrowed_check_calls_nothing_unused(check, found):
    text = lone(1) + mission("raid_1", 4000) + mission("raid_2", 4000) + mission("siege", 4000)
    assert found(text, "--mission", "raid_?") == [("swarm", ["raid_1", "raid_2"])]
    assert "Checked 2 of 3 missions" in check(text, "--mission", "siege", "--mission", "*1")[1]
    assert found(text, "--only", "unused-unit") == [("unused-unit", [])]


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--mission sieg", 'Did you mean "siege"?'),
        ("--mission z*", 'no mission matches "z*"'),
        ("--only swam", 'Did you mean "swarm"?'),
        ("--only unused-unit --mission siege", "needs the whole campaign"),
        ("--write-baseline b --only swarm", "lists every warning"),
        ("--write-baseline new.toml", "taken for a campaign file"),
        ("--write-baseline .", "is not a file"),
        ("--baseline b", "b: does not exist. Write one"),
        ("--baseline c.toml", "c.toml:1: is not a baseline"),
        ("--format github --json", "two formats"),
    ],
)
def test_bad_flags(check, flags, says):
    code, _, err = check(mission("siege") + mission("raid"), *flags.split())
    assert code == 2
    assert says in err


def test_a_baseline_survives_moved_lines_and_new_figures(check, found):
    code, out, _ = check(lone(2) + mission("m", 4000), "--strict", "--write-baseline", "b")
    assert (code, "hides 3 warnings" in out) == (0, True)
    lines = "swarm armies.x\nunused-unit units.lone0\nunused-unit units.lone1\n"
    assert Path("b").read_text() == f"{HEADER}\n{lines}"
    edited = "\n\n" + lone(1) + mission("renamed", 5000)
    code, out, _ = check(edited, "--strict", "--baseline", "b")
    assert code == 0
    assert "hides 2 warnings.\n1 warning in it is gone" in out
    assert "units.lone1" in out
    assert check(lone(3) + mission("m", 4000), "--strict", "--baseline", "b")[0] == 1
    assert found(lone(3) + mission("m", 4000), "--baseline", "b") == [("unused-unit", [])]
    for flags in (["--only", "swarm"], ["--mission", "m"]):
        out = check(mission("m", 4000) + mission("n"), "--json", "--baseline", "b", *flags)[1]
        assert json.loads(out)["baseline"] == {"hidden": 1, "gone": []}


def test_a_baseline_knows_a_rule_by_its_words(check, found):
    text = mission("m", 10) + mission("n")
    undecided, first = (f'[[expect]]\nmission = "{m}"\nunit = "a"\nmean = [0, 9]\n' for m in "mn")
    check(text + undecided, "--write-baseline", "b")
    assert 'expect-undecided "In m, the mean count of a is 0-9"' in Path("b").read_text()
    assert found(text + first + undecided, "--baseline", "b") == [("cannot-field", ["m"])]


def test_a_baseline_never_hides_an_error(check):
    text = mission("m", 10) + mission("n")
    assert check(text, "--write-baseline", "b")[0] == 1
    assert "cannot-field" not in Path("b").read_text()
    assert check(text, "--baseline", "b")[0] == 1


def test_writing_keeps_comments_and_spares_other_files(check):
    Path("b").write_text(f"{HEADER}# Ask Jo.\n\n<<<<<<< ours\n# Meant.\nswarm armies.x\n")
    text = 'units."odd \\u2028.id".cost = 1\n' + mission("m", 4000)
    check(text, "--write-baseline", "b")
    written = Path("b").read_bytes()
    assert written.decode().startswith(f"{HEADER}# Ask Jo.\n\n# Meant.\nswarm armies.x\n")
    check(text, "--write-baseline", "b")
    assert Path("b").read_bytes() == written
    Path("b").write_bytes(b"\xef\xbb\xbf" + written.replace(b"\n", b"\r\n"))
    assert check(text, "--strict", "--baseline", "b")[0] == 0
    for content in (b"", b"notes", b"\xff\xfe"):
        Path("other").write_bytes(content)
        assert check(text, "--write-baseline", "other")[0] == 2
        assert Path("other").read_bytes() == content


def test_each_bad_line_of_a_baseline_is_named(check):
    Path("b").write_text(f"{HEADER}swam armies.x\ncannot-field missions.m\n=======\nswarm\n")
    code, _, err = check(mission("m"), "--baseline", "b")
    assert code == 2
    for start in ('2: there is no lint "swam"', "3: cannot-field is an error", "4: this", "5: sw"):
        assert f"b:{start}" in err


def test_annotations(check, cli):
    code, out, _ = check(mission("m", 150), "--format", "github", "--only", "unspent-supply")
    first, last = out.splitlines()
    assert first.startswith("::warning file=c.toml,line=4,title=unspent-supply::")
    assert "33%25 of its 150" in first
    assert "%0AFix: " in first
    assert (code, last) == (0, "0 errors, 1 warning.")
    Path("a,b%.toml").write_text(BASE + "units.b.cost = -1\n")
    code, out, _ = cli("check", "a,b%.toml", "--format", "github")
    assert code == 2
    assert out.startswith("::error file=a%2Cb%25.toml,line=4,")


def cells(markdown):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
    return [[(c.type, c.content) for c in t.children] for t in tokens if t.type == "inline"]


@pytest.mark.parametrize("text", ["a|b", "a\\|b", "`", "a``b`", "<b>@jo #1 *x* [a](b)", "a\\"])
def test_text_stays_text_in_a_table(text):
    lines = github.table(["A", "B"], [[github.code(text), "next"]])
    assert cells("\n".join(lines))[2:] == [[("code_inline", text)], [("text", "next")]]


def test_a_markdown_diff_is_narrowed_and_fits_a_comment(cli, check, monkeypatch):
    check(mission("m") + mission("n"))
    Path("mod.toml").write_text("units.a.cost = 150\n" + mission("new"))
    flags = ["diff", "c.toml", "--mod", "mod.toml", "--format", "markdown"]
    out = cli(*flags, "--mission", "n*")[1]
    assert out.startswith("**2 changes in 2 missions**")
    assert "| `new` | added |" in out
    assert "| `n` | mean count of `a` | 3.00 | 2.00 |" in out
    assert cli(*flags, "--mission", "z")[0] == 2
    monkeypatch.setattr(github, "COMMENT_BYTES", 120)
    assert "And 2 smaller changes" in cli(*flags, "--all")[1]
