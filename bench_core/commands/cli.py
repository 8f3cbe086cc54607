"""`python -m bench_core`: options, sub-commands and exit codes. It imports nothing heavy before it must."""

import argparse
import os
import signal
import sys
from types import FrameType

from bench_core.errors import InputError, unknown
from bench_core.plugin.declaration import parameters_of
from bench_core.plugin.registry import Registry, discover
from bench_core.plugin.specs import resolve

_USAGE = """\
python -m bench_core suite=NAME [SETTING=VALUE ...]
       python -m bench_core COMMAND [--help]"""

_EXAMPLE = """\
example:
  python -m bench_core suite=NAME 'classifiers=[A,B]' 'classifier.A.SETTING=[1,2]' seeds=3 output=results/try

settings:
  dataset=NAME dataset.X=...     the data; a list for a single value is swept
  classifiers=[...]              which classifiers run; classifier.NAME.X=... sets one up
  classifier.NAME.tune.X=[...]   values to choose among, within the training data
  runtimes=[...]                 which device models apply; runtime.NAME.X=... sets one up
  seed= seeds= metric= target_accuracy= queries= control= workers= threads= timeout= memory_gib=
  cluster= output= export= rerun=true dry_run=true

exit codes: 0 done, 1 a cell failed or a file could not be written, 2 bad input"""


def main(arguments: list[str]) -> int:
    signal.signal(signal.SIGTERM, _terminate)
    try:
        try:
            return _dispatch(arguments)
        finally:
            sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits.
        return 128 + signal.SIGPIPE
    except OSError as error:
        print(f"error: {error}", *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
        return 1
    except KeyboardInterrupt as stop:
        print("stopped.", *getattr(stop, "__notes__", ()), file=sys.stderr)
        return 128 + (stop.args[0] if stop.args else signal.SIGINT)


def _terminate(number: int, _: FrameType | None) -> None:
    raise KeyboardInterrupt(number)


def _dispatch(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "python -m bench_core",
        usage=_USAGE,
        description="Which classifier reaches a given accuracy soonest, and does a device change the answer?",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,
        allow_abbrev=False,
    )
    parser.add_argument("--plugin", action="append", default=[], metavar="FILE", help="load a one-file plugin")
    parser.add_argument("--config-dir", action="append", default=[], metavar="DIR", help="add DIR/suite/*.yaml")
    options, rest = parser.parse_known_args(arguments)
    registry = discover(options.plugin, options.config_dir)
    if rest and rest[0] in registry.commands:
        command = resolve(registry.commands[rest[0]].target)
        if "registry" in parameters_of(command):
            return command(rest[1:], registry=registry)
        return command(rest[1:])
    if rest and "=" not in rest[0] and not rest[0].startswith(("-", "~")):
        choices = [*registry.commands, *(f"suite={name}" for name in registry.suites)]
        raise unknown("command", rest[0], choices)
    parser.add_argument("overrides", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("-m", "--multirun", action="store_true", help="one run for each value of SETTING=A,B")
    parser.add_argument("-c", "--cfg", nargs="?", const="job", choices=["job"], help="print the config and stop")
    parser.add_argument("-h", "--help", action="help", help="show this text")
    parser.epilog = _epilog(registry)
    options = parser.parse_intermixed_args(rest)
    return resolve("bench_core.commands.running:main")(registry, options.overrides, options.multirun, bool(options.cfg))


def _epilog(registry: Registry) -> str:
    commands = "\n".join(f"  {name:<14}{spec.summary}" for name, spec in registry.commands.items())
    return f"commands:\n{commands}\n\nsuites:\n  {' '.join(sorted(registry.suites))}\n\n{_EXAMPLE}"
