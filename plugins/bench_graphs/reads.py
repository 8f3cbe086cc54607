"""What a graph classifier reads, in the report's words."""

from collections.abc import Mapping
from typing import Any

CARRIED = {
    "labels": "vertex labels",
    "attributes": "vertex attributes",
    "weights": "weights",
    "edge_labels": "edge labels",
    "edge_attributes": "edge attributes",
}


def reading(facts: Mapping[str, Any], *used: str, structure: str = "structure") -> str:
    """The structure, and whatever the data has of `used`, which are among `CARRIED`."""
    return ", ".join([structure, *(CARRIED[name] for name in facts.get("carried", ()) if name in used)])


def structure_and_weights(settings: Any, facts: Mapping[str, Any]) -> str:
    """For a classifier with the setting `weights`."""
    return reading(facts, "weights" if settings.weights else "")
