"""`python -m bench_core check NAME [SETTING=VALUE ...]`"""

import argparse

from bench_core.plugin.registry import Registry


def main(arguments: list[str], registry: Registry) -> int:
    parser = argparse.ArgumentParser(
        "python -m bench_core check", description="Test a classifier or a dataset against the plugin contract."
    )
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("settings", nargs="*", metavar="SETTING=VALUE", help="its own settings, such as depth=2")
    options = parser.parse_args(arguments)

    from bench_core.config.overrides import parse
    from bench_core.evaluate.contract import verdicts
    from bench_core.plugin.tuning import with_choice

    settings = with_choice({}, {each.key_or_group: each.value() for each in parse(options.settings)})
    failed = False
    for verdict in verdicts(registry, options.name, settings):
        print(verdict, flush=True)
        failed |= bool(verdict.fault)
    return int(failed)
