"""`python -m bench_core vertex-minor PARENT CHILD`. Heavy imports wait until the arguments are read."""

import json
import traceback
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bench_core import InputError
from bench_graphs.minors.command.formats import FORMAT_OF_SUFFIX

EXIT_CODES = {"yes": 0, "no": 1, "undecided": 3}
FAULT = 4
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    try:
        return _run(options)
    except (InputError, BrokenPipeError):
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
    return parser


def _run(options: Namespace) -> int:
    from bench_graphs.minors.certificate import verify
    from bench_graphs.minors.command.answers import describe, write_text
    from bench_graphs.minors.command.reading import read_graph
    from bench_graphs.minors.interruption import Undecided
    from bench_graphs.minors.queries import find_vertex_minor

    if options.draw and options.draw.suffix.lower() not in PICTURE_SUFFIXES:
        raise InputError(f"--draw {options.draw}: the name must end in one of {', '.join(PICTURE_SUFFIXES)}")
    if options.draw and not options.draw.parent.is_dir():
        raise InputError(f"--draw {options.draw}: there is no folder '{options.draw.parent}'")
    forms = options.format or [None]
    parent, child = read_graph(options.parent, forms[0]), read_graph(options.child, forms[-1])
    try:
        certificate = find_vertex_minor(parent, child, labelled=options.labelled, timeout=options.timeout)
        answer = "yes" if certificate else "no"
    except Undecided:
        certificate, answer = None, "undecided"
    if certificate and not verify(parent, child, certificate, labelled=options.labelled):
        raise RuntimeError(f"the solver's certificate does not replay to the child: {certificate}")

    facts = describe(answer, parent, child, options.labelled, certificate)
    print(json.dumps(facts) if options.json else write_text(facts))
    if certificate and options.draw:
        from bench_graphs.minors.command.drawing import draw_steps

        try:
            draw_steps(parent, certificate).savefig(options.draw, dpi=150)
        except OSError as error:
            raise InputError(f"--draw {options.draw}: {error.strerror}") from None
    return EXIT_CODES[answer]
