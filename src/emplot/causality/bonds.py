"""Which STAC class may cause which."""

from emplot.model.causal import Stac

BONDS: dict[Stac, frozenset[Stac]] = {
    "situation": frozenset({"situation", "task", "action", "consequence"}),
    "task": frozenset({"action", "consequence"}),
    "action": frozenset({"task", "action", "consequence"}),
    "consequence": frozenset({"situation", "task", "action", "consequence"}),
}


def bonded(cause: Stac, effect: Stac) -> bool:
    return effect in BONDS[cause]
