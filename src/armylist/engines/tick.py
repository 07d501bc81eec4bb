"""How long work tells how far it is. This needs no numeric library."""

from collections.abc import Callable

Tick = Callable[[int, int], None]  # called with the work done and the work in all
