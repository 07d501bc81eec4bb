"""One step of the search."""

import numpy as np

from armylist.solve.tune.step import MOST_MOVED, Step, smooth_step
from armylist.solve.tune.variables import Target, Variable


def test_a_large_change_that_shows_no_slope_is_not_undone_at_once():
    """A weight that is cut until no roll draws it has no slope there."""
    setting = ("armies", "x", "units", "a", "weight")
    variable = Variable(setting, Target(setting), (), 10.0, whole=False, fine=False)
    step = Step(np.zeros((1, 1)), np.ones(1), [0], np.array([50.0]), np.ones(1))
    assert -4.1 < step.take([variable], np.array([[-8.0], [-4.0]]), 2)[0] < -3.9
    assert step.take([variable], np.array([[-1.0], [-0.5]]), 2)[0] == 0


def test_a_smooth_step_among_thousands_moves_those_that_matter():
    slopes = np.full((1, 5_000), 1e-6)
    slopes[0, 4_000] = 1
    move = smooth_step(slopes, np.ones(1), np.full(5_000, 0.1), 2.0)
    assert np.flatnonzero(move).tolist() == [4_000] and MOST_MOVED < 5_000
    assert abs(move[4_000] + 1) < 0.02
