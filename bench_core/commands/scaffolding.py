"""`python -m bench_core new-plugin NAME`"""

import argparse
import keyword
import re
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Template

from bench_core.errors import InputError
from bench_core.plugin.registry import Registry

_TEMPLATES = Path(__file__).parents[1] / "templates" / "plugin"


def main(arguments: list[str], registry: Registry) -> int:
    parser = argparse.ArgumentParser(
        "python -m bench_core new-plugin",
        description="Write an installable package with a classifier, a dataset, a suite and a test.",
    )
    parser.add_argument("folder", type=Path, metavar="NAME", help="the folder to make; it also names the package")
    folder = parser.parse_args(arguments).folder
    name = folder.name.replace("-", "_").lower()
    if not re.fullmatch(r"[a-z]\w*(?<!_)", name, re.ASCII) or keyword.iskeyword(name):
        raise InputError(f"'{folder.name}' cannot name a package.\nUse letters, digits, _ and -, as in my_method.")
    if folder.exists():
        raise InputError(f"{folder} exists already.\nChoose another name.")
    if name in registry.classifiers or name in registry.suites or ((spec := find_spec(name)) and spec.origin):
        raise InputError(f"a classifier, a suite or a module is called '{name}' already.\nChoose another name.")
    for template in sorted(_TEMPLATES.rglob("*.j2")):
        path = folder / str(template.relative_to(_TEMPLATES).with_suffix("")).replace("NAME", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(template.read_text("utf-8"), keep_trailing_newline=True).render(name=name), "utf-8")
        print(f"wrote {path}")
    print(f"\nNext, in {folder}:\n  pip install -e '.[test]'\n  python -m pytest\n  python -m bench_core suite={name}")
    return 0
