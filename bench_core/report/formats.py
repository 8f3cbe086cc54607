"""Numbers and lists as they read in sentences, tables and on axes."""

import math
import re
from collections.abc import Iterable

MISSING = "–"
_UNITS = ((3600.0, "h"), (1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))
_RATES = ((1e12, "THz"), (1e9, "GHz"), (1e6, "MHz"), (1e3, "kHz"), (1.0, "Hz"))


def format_number(value: float, digits: int = 3) -> str:
    """At most `digits` significant digits, with thousands separated and no exponent at everyday sizes."""
    if math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.0f}" if 10**digits <= abs(rounded) < 1e9 else f"{rounded:,.{digits}g}"


def format_seconds(seconds: float) -> str:
    """A time in the unit that suits it, such as "12.5 µs"."""
    if not math.isfinite(seconds) or seconds == 0:
        return "0 s" if seconds == 0 else format_number(seconds)
    rounded = float(f"{seconds:.3g}")
    scale, unit = next((entry for entry in _UNITS if abs(rounded) >= entry[0]), _UNITS[-1])
    return f"{format_number(seconds / scale)} {unit}"


def format_rate(hertz: float) -> str:
    """A rate in the unit that suits it, such as "39.1 kHz"."""
    scale, unit = next((entry for entry in _RATES if float(f"{hertz:.3g}") >= entry[0]), _RATES[-1])
    return f"{format_number(hertz / scale)} {unit}"


def format_percent(share: float) -> str:
    """A share as "87.2%"."""
    return MISSING if math.isnan(share) else f"{share:.1%}"


def format_points(difference: float) -> str:
    """A difference of shares in percentage points, as "+3.2"."""
    return MISSING if math.isnan(difference) else f"{round(100 * difference, 1) + 0.0:+.1f}"


def format_ratio(ratio: float) -> str:
    """A factor as "1,200×"."""
    return MISSING if math.isnan(ratio) else f"{format_number(ratio, 2)}×"


def format_p(p: float) -> str:
    """A p-value, as "<0.001" where it is that small."""
    return "<0.001" if p < 0.001 else format_number(p, 2)


def format_target(target: float) -> str:
    """A target accuracy with the digits that it was given, as "97%"."""
    return f"{100 * target:.10g}%"


def format_size(size: float) -> str:
    """A problem size with the digits that it was given."""
    return MISSING if math.isnan(size) else f"{size:.10g}"


def format_budget(budget: int, unit: str) -> str:
    """As "1,000 shots" or "1 shot"."""
    return f"{budget:,} {unit_for(budget, unit)}"


def unit_for(budget: int | None, unit: str) -> str:
    return unit.removesuffix("s") if budget == 1 else unit


def capitalised(text: str) -> str:
    """With a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def spaced(name: str) -> str:
    """A method's name with a space after each comma, so that it can wrap there."""
    return re.sub(r",(?=\S)", ", ", name)


def counted(count: int, noun: str) -> str:
    """A count with its noun, as "1 seed" or "3 seeds"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def join_words(words: Iterable[str], most: int = 8) -> str:
    """A list as "a, b and c". Past `most` words, the rest are counted."""
    listed = list(words)
    if len(listed) > most:
        listed = [*listed[: most - 1], f"{len(listed) - most + 1:,} others"]
    return " and ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))
