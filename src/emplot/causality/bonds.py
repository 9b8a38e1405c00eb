"""The STAC bonds: which class of event may cause which (Li, Pan and Pi 2025, table in appendix 7.6)."""

from emplot.model.causal import Stac

BONDS: dict[Stac, frozenset[Stac]] = {
    "situation": frozenset({"situation", "task", "action", "consequence"}),
    "task": frozenset({"action", "consequence"}),
    "action": frozenset({"task", "action", "consequence"}),
    "consequence": frozenset({"situation", "task", "action", "consequence"}),
}


def bonded(cause: Stac, effect: Stac) -> bool:
    return effect in BONDS[cause]
