"""Seeds derived by name, so that results depend on neither order nor worker count."""

import hashlib
import json


def derive_seed(seed: int, *names: str | float | None) -> int:
    """A 32-bit seed for the purpose that `names` describe."""
    text = json.dumps([int(seed), *names])
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4], "little")
