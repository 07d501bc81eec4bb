"""Names that are cut to fit, and the text beside a line."""

import pytest

from armylist.report.charts import timeline
from armylist.report.labels import fitted, line_text, text_width
from armylist.report.palette import Palette

LONG = "Imperial Household Guard Heavy Infantry"


@pytest.mark.parametrize(
    "labels",
    [
        [f"{LONG} (Veteran)", f"{LONG} (Recruit)", LONG, "Medic"],
        [f"{LONG} {a} of the Northern Marches Reserve {b}" for a in "AB" for b in "12"],
        [f"advent_trooper_heavy_weapons_specialist_m{n}" for n in range(12)],
        ["W" * 300 + end for end in "ab"],
        ["帝国近衛重装歩兵連隊第一大隊所属精鋭" + end for end in "甲乙"],
    ],
)
@pytest.mark.parametrize("room", [70, 166])
def test_names_that_start_alike_fit_and_stay_different(labels, room):
    texts = fitted(labels, room)
    assert len(set(texts)) == len(labels)
    assert max(map(text_width, texts)) <= room


def test_a_cut_name_keeps_what_sets_it_apart():
    texts = fitted([f"{LONG} (Veteran)", f"{LONG} (Recruit)", "Medic"], 166)
    assert texts == ["Imperial…(Veteran)", "Imperial…(Recruit)", "Medic"]


@pytest.mark.parametrize(
    ("values", "shown", "text"),
    [
        ([0.99, 0.5, 0], "99% 50% 0%", "99% to 0%"),
        ([0, 0.5, 0.99], "0% 50% 99%", "0% to 99%"),
        ([0, 0.6, 0.1], "0% 60% 10%", "0% to 60% to 10%"),
        ([0, 0.01, 0], "0% 1.0% 0%", "0% to 1.0% to 0%"),
        ([0.3, 0.51, 0.5], "30% 51% 50%", "30% to 50%"),
        ([0, 0.0005], "<0.3% <0.1%", "<0.3%"),
        ([0, 0.002], "<0.3% 0.2%", "<0.3%"),
        ([1, 0.9995], ">99.7% >99.9%", ">99.7%"),
        ([1, 1], "100% >99.7%", ">99.7%"),
        ([0, 0.4, 0], "0% 40% <0.3%", "0% to 40% to <0.3%"),
        ([], "", ""),
    ],
)
def test_a_lines_text_reads_as_the_line_runs(values, shown, text):
    assert line_text(values, shown.split(), 0.03) == text


def test_a_timeline_makes_room_for_long_names(load):
    names = [f"{LONG} ({rank})" for rank in ("Veteran", "Recruit")]
    units = "".join(
        f'units.u{n} = {{ name = "{name}", cost = 1 }}\n' for n, name in enumerate(names)
    )
    chart = timeline({"u0": {1}, "u1": {2}}, Palette(load(units)), "units", range(101))
    assert [row["text"] for row in chart["layer"][-1]["data"]["values"]] == names
