"""`python -m bench_core vertex-minor PARENT CHILD`. Heavy imports wait until the arguments are read."""

import json
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench_core import InputError
from bench_graphs.minors.command.formats import FORMAT_OF_SUFFIX

EXIT_CODES = {"yes": 0, "no": 1, "undecided": 3}
FAULT = 4
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
CIRCUIT_SUFFIXES = (".stim", ".qasm")


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    try:
        return _run(options)
    except InputError, BrokenPipeError:
        raise
    except Exception:
        # Python's own exit code for this is 1, which a script would read as "no".
        traceback.print_exc()
        return FAULT


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="python -m bench_core vertex-minor",
        description="Decide whether local complementations and vertex deletions turn PARENT into CHILD, and show how. "
        "Each is a graph6 string, or a file whose name gives its format.",
        epilog="Exit codes: 0 yes, 1 no, 2 bad input, 3 undecided, 4 any other failure.",
    )
    parser.add_argument("parent", metavar="PARENT", help="the resource graph, of up to 64 vertices")
    parser.add_argument("child", metavar="CHILD", help="the target graph")
    parser.add_argument("--labelled", "--labeled", action="store_true", help="match vertices by name")
    formats = list(dict.fromkeys(FORMAT_OF_SUFFIX.values()))
    parser.add_argument("--format", choices=formats, action="append", help="of both files; given twice, of each")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="answer 'undecided' after this long")
    parser.add_argument("--draw", type=Path, metavar="FILE", help="for a yes, draw the steps as PNG, SVG or PDF")
    parser.add_argument("--circuit", type=Path, metavar="FILE", help="for a yes, write the circuit as .stim or .qasm")
    return parser


def _run(options: Namespace) -> int:
    from bench_graphs.minors.certificate import verify
    from bench_graphs.minors.command.answers import describe, write_text
    from bench_graphs.minors.command.reading import read_graph
    from bench_graphs.minors.extraction import find_extraction
    from bench_graphs.minors.interruption import Undecided

    _check_output("--draw", options.draw, PICTURE_SUFFIXES)
    _check_output("--circuit", options.circuit, CIRCUIT_SUFFIXES)
    forms = options.format or [None]
    parent, child = read_graph(options.parent, forms[0]), read_graph(options.child, forms[-1])
    try:
        found = find_extraction(parent, child, labelled=options.labelled, timeout=options.timeout)
        answer = "yes" if found else "no"
    except Undecided:
        found, answer = None, "undecided"
    if found and not verify(parent, child, found.certificate, labelled=options.labelled):
        raise RuntimeError(f"the solver's certificate does not replay to the child: {found.certificate}")

    facts = describe(answer, parent, child, options.labelled, found)
    print(json.dumps(facts) if options.json else write_text(facts))
    if found and options.circuit:
        is_stim = options.circuit.suffix.lower() == ".stim"
        with _writing("--circuit", options.circuit):
            options.circuit.write_text(found.pattern.to_stim() if is_stim else found.pattern.to_qasm(), "utf-8")
    if found and options.draw:
        from bench_graphs.minors.command.drawing import draw_steps

        with _writing("--draw", options.draw):
            draw_steps(parent, found.certificate).savefig(options.draw, dpi=150)
    return EXIT_CODES[answer]


def _check_output(option: str, path: Path | None, suffixes: tuple[str, ...]) -> None:
    if path and path.suffix.lower() not in suffixes:
        raise InputError(f"{option} {path}: the name must end in one of {', '.join(suffixes)}")
    if path and not path.parent.is_dir():
        raise InputError(f"{option} {path}: there is no folder '{path.parent}'")


@contextmanager
def _writing(option: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{option} {path}: {error.strerror}") from None
