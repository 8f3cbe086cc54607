"""The error that users see in place of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause, the place and the remedy; the command prints it and exits with 2."""


def unknown(what: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`."""
    valid = sorted(choices)
    close = get_close_matches(str(name), valid, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    return InputError(f"unknown {what} '{name}'.{hint}\nValid choices: {', '.join(valid) or 'none'}")
