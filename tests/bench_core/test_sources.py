import subprocess
import sys

from bench_core.code.sources import _parse_source, trace


def test_imports_are_followed_through_functions_packages_and_lazy_stubs(bench):
    files = {
        "top.py": "import numpy\nimport kit\nfrom kit import one\ndef f():\n    import late, scipy\n    return kit.two",
        "late.py": "import importlib\nimportlib.import_module('by_name')",
        "kit/__init__.pyi": "from .a import one as one\nfrom .b import two as two\nfrom .c import three as three",
        "kit/a.py": "from . import deep",
        **dict.fromkeys(["by_name.py", "kit/__init__.py", "kit/b.py", "kit/c.py", "kit/deep.py"], ""),
    }
    for name, text in files.items():
        bench.write(f"code/{name}", text)
    sys.path.insert(0, str(bench.folder / "code"))
    sources = trace(["top"])
    assert set(sources.files) == {"top", "late", "by_name", "kit", "kit.a", "kit.b", "kit.deep"}
    assert (sources.libraries, sources.preloads) == ({"numpy", "scipy"}, {"numpy"})


def test_cells_do_not_depend_on_the_report_code():
    from bench_core.plugin.registry import discover

    registry = discover()
    targets = [spec.target for spec in registry.classifiers.values()]
    targets += [spec.probe for spec in registry.runtimes.values() if spec.probe]
    modules = trace(
        ["bench_core.evaluate.evaluation", *(each.partition(":")[0] for each in targets)], registry.packages
    ).files
    assert "bench_core.evaluate.timing" in modules
    assert not [name for name in modules if name.startswith(("bench_core.report", "bench_core.analysis"))]


def test_compiled_code_follows_an_edit_to_a_callee_in_another_file(bench):
    bench.write("outer.py", "from bench_core import compiled\nfrom inner import g\n@compiled\ndef f(): return g()")
    for value in ("1", "22"):
        bench.write("inner.py", f"from bench_core import compiled\n@compiled\ndef g(): return {value}")
        run = subprocess.run([sys.executable, "-c", "import outer; print(outer.f())"], capture_output=True, text=True)
        assert run.stdout.strip() == value, run.stderr


FROZEN = """
import numpy as np
from bench_core import compiled
from second import callee, constants

WEIGHTS = np.loadtxt("weights")

@compiled
def f():
    return WEIGHTS[0] + callee.g() + constants.TABLE[0]
"""


def test_compiled_code_follows_global_arrays_and_installed_packages_and_is_otherwise_reused(bench, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "site-packages")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    bench.write("site-packages/first/kernel.py", FROZEN)
    bench.write("site-packages/second/constants.py", "import numpy as np; TABLE = np.loadtxt('table')")
    code = "from first.kernel import f; print(int(f()), sum(f.stats.cache_hits.values()))"
    for weight, called, entry, hits in ((1, 0, 0, 0), (1, 0, 0, 1), (2, 0, 0, 0), (2, 10, 0, 0), (2, 10, 100, 0)):
        bench.write("weights", f"{weight} 0")
        bench.write("table", f"{entry} 0")
        bench.write("site-packages/second/callee.py", f"import numba\n@numba.njit\ndef g(): return {called}")
        run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        assert run.stdout.split() == [str(weight + called + entry), str(hits)], run.stderr
        assert run.stderr.count("notice: compiling") == 1 - hits


def test_a_separator_or_a_pattern_in_the_core_is_no_prose():
    def digest(text):
        return _parse_source(f"x = {text!r}".encode(), "bench_core.files").digest

    assert digest("the row is short") == digest("the row is truncated")
    assert len({digest(text) for text in ("", " ", " ,", " ;", r"^[ \t]*#", r"^[ \t]*%")}) == 6
