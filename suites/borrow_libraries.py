"""Lets the environment that runs this use the libraries in the checkout's .venv, if that is of the same Python.

asv's environments take the same pinned versions, so pip then has nothing to fetch. Their own packages come first.
"""

import sysconfig
from pathlib import Path

if __name__ == "__main__":
    lender = Path(__file__).resolve().parents[1] / ".venv"
    libraries = sysconfig.get_path("purelib", vars={"base": str(lender)})
    Path(sysconfig.get_path("purelib"), "borrowed.pth").write_text(f"{libraries}\n", "utf-8")
