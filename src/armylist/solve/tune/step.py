"""One step of the search: the least change that meets the rules, if their slopes are straight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linprog, lsq_linear

from ...engines.packed import Floats
from .variables import Variable

TOUCH = 0.4  # the cost of changing a value at all, beside that of the log of its change
STILL = 1e-6
MOST_MOVED = 200  # values in a smooth step, whose time grows as the cube of their number
UNDO = 1.0  # how far past a step's bounds a change that shows no slope may still be undone


def smooth_step(slopes: Floats, gaps: Floats, damping: Floats, reach: float) -> Floats:
    """The move that makes the squares of the gaps above 0, and of its own damped parts, least."""
    strength, move = np.linalg.norm(slopes, axis=0) / damping, np.zeros(len(damping))
    moved = np.sort(np.argsort(-strength, kind="stable")[:MOST_MOVED])
    slopes, damping = slopes[:, moved], damping[moved]
    rows, width = slopes.shape
    table = np.block([[slopes, np.eye(rows)], [np.diag(damping), np.zeros((width, rows))]])
    bounds = [-reach] * width + [0] * rows, [reach] * width + [np.inf] * rows
    found = lsq_linear(table, np.concatenate([-gaps, np.zeros(width)]), bounds, method="bvls")
    move[moved] = found.x[:width] * (abs(found.x[:width]) > 0.01)
    return move


@dataclass
class Step:
    """Each row asks that `slopes @ shifts <= room`, or pays its rule's penalty for the excess."""

    slopes: Floats
    room: Floats
    rules: Sequence[int]  # of each row
    penalties: Floats  # by rule
    costs: Floats  # by variable

    def take(self, variables: Sequence[Variable], bounds: Floats, digits: int) -> Floats:
        """The shifts, rounded one at a time, so that the rest can make up for each rounding."""
        _, shifts = self._solve(bounds)
        used = np.flatnonzero(abs(shifts) > STILL).tolist()
        few = replace(self, slopes=self.slopes[:, used], costs=self.costs[used])
        moves = np.zeros(len(shifts))
        moves[used] = few._rounded(
            [variables[i] for i in used], shifts[used], bounds[:, used], digits
        )
        return moves

    def _rounded(
        self, variables: Sequence[Variable], shifts: Floats, bounds: Floats, digits: int
    ) -> Floats:
        while loose := np.flatnonzero((abs(shifts) > STILL) & (bounds[0] < bounds[1])).tolist():
            index = min(loose, key=lambda i: abs(shifts[i]))
            options, stops = [], variables[index].round_shifts(shifts[index], digits)
            is_small = bounds[0, index] - UNDO <= 0 <= bounds[1, index] + UNDO
            may_undo = is_small or self.slopes[:, index].any()
            for stop in sorted({0.0, *stops} if may_undo else stops):
                fixed = bounds.copy()
                fixed[:, index] = stop
                options.append((*self._solve(fixed), fixed))
            _, shifts, bounds = min(options, key=lambda option: option[0])
        return np.where(abs(shifts) > STILL, shifts, 0)

    def excess(self, bounds: Floats) -> Floats:
        """By rule: what is left of its gap after the best step."""
        return self._program(bounds)[1][-len(self.penalties) :]

    def _solve(self, bounds: Floats) -> tuple[float, Floats]:
        cost, unknowns = self._program(bounds)
        shifts = np.subtract(*unknowns[: -len(self.penalties)].reshape(2, -1))
        return cost + TOUCH * np.count_nonzero(abs(shifts) > STILL), shifts

    def _program(self, bounds: Floats) -> tuple[float, Floats]:
        """The unknowns are each variable's shift up, its shift down, and each rule's excess."""
        up, down = np.maximum(bounds, 0).T, np.maximum(-bounds[::-1], 0).T
        result = linprog(
            np.concatenate([self.costs, self.costs, self.penalties]),
            np.hstack([self.slopes, -self.slopes, -np.eye(len(self.penalties))[list(self.rules)]]),
            self.room,
            bounds=np.vstack([up, down, [[0, np.inf]] * len(self.penalties)]).tolist(),
        )
        assert result.x is not None and result.fun is not None  # penalties keep it feasible
        return result.fun, result.x
