"""A mission's `limits`. Its forces see them only as `at_most`, which is no key of a campaign."""

from collections.abc import Iterator

from ..runtime.campaign import Prepared
from ..runtime.layout import Groups, Layout, MissionChoice, OneForce, ResolvedBattle
from ..runtime.reasons import Reason
from ..runtime.request import Request

Limits = tuple[tuple[int, str, str], ...]  # each a max, what it counts, and its mission


def force_requests(battle: ResolvedBattle) -> list[Request]:
    """Each force that the battle may roll, with the most supply and room that it can be handed."""
    found = []
    for force, limits in _forces(battle.layout, (), set()):
        at_most = dict(force.request.at_most)
        for most, name, _ in limits:
            at_most[name] = min(most, at_most.get(name, most))
        limited = tuple(sorted(at_most.items()))
        found.append(force.request._replace(at_most=limited) if limits else force.request)
    return found


def blame_limits(battle: Prepared, reason: Reason) -> Reason:
    """The same reason, with the mission's limit named wherever that is what `at_most` holds."""
    if not isinstance(battle, ResolvedBattle):
        return reason
    code, path, args = reason
    if code in ("at_most", "too_many") and (key := _key(battle, str(args[1]))):
        return Reason("battle_limit", key, (_name(key), args[0]))
    named = tuple(_named(battle, arg) for arg in args)
    inner = next((arg.path for arg in named if isinstance(arg, Reason)), ())
    if not path and args and str(args[0]).startswith("at_most."):
        inner = _key(battle, str(args[0]).removeprefix("at_most."))
    return Reason(code, path or inner, named)


def _named(battle: ResolvedBattle, arg: object) -> object:
    if isinstance(arg, Reason):
        return blame_limits(battle, arg)
    if isinstance(arg, tuple):
        return tuple(_named(battle, each) for each in arg)
    if isinstance(arg, str) and arg.startswith("at_most."):  # the name of a pool's row
        return _name(key) if (key := _key(battle, arg.removeprefix("at_most."))) else arg
    return arg


def _name(key: tuple[str, ...]) -> str:
    return f"limits.{key[3]}.max of {key[1]}"


def _key(battle: ResolvedBattle, name: str) -> tuple[str, ...]:
    """Of the lowest limit on a name. It is empty if the request's own `at_most` is lower."""
    around = (limits for _, limits in _forces(battle.layout, (), set()))
    lowest = min((each for limits in around for each in limits if each[1] == name), default=None)
    if lowest is None or dict(battle.request.at_most).get(name, lowest[0]) < lowest[0]:
        return ()
    return "missions", lowest[2], "limits", name, "max"


def _forces(
    part: Layout | Groups | MissionChoice | OneForce, limits: Limits, seen: set[object]
) -> Iterator[tuple[OneForce, Limits]]:
    """Each draw among armies or lists, with the limits around it. Layouts may be shared."""
    if (id(part), limits) in seen:
        return
    seen.add((id(part), limits))
    if isinstance(part, OneForce):
        yield part, limits
    elif isinstance(part, Layout):
        own = ((most, name, part.mission) for name, most in part.limits)
        yield from _forces(part.source, (*limits, *own), seen)
    elif isinstance(part, Groups):
        for copy in part.copies:
            yield from _forces(copy.source, limits, seen)
    else:
        for option in part.options:
            yield from _forces(option.layout, limits, seen)
