import subprocess
import sys

import pytest

from bench_core.plugin.registry import discover

BROKEN = {
    "import not_installed_anywhere": "No module named 'not_installed_anywhere'",
    "def (": "SyntaxError",
    "import sys\nsys.exit(3)": "SystemExit",
    "import bench_core\n@bench_core.hookimpl\ndef register_clasifiers(): ...": "register_clasifiers",
    "import bench_core\n@bench_core.hookimpl\ndef register_classifiers(): return [3]": "not a spec",
    "import bench_core\n@bench_core.classifier('x', 'vector')\ndef x(depth): ...": "'depth' needs a default",
}


@pytest.mark.parametrize("source", BROKEN)
def test_a_broken_plugin_is_named_and_stops_only_the_runs_that_need_it(bench, source):
    bench.write("plug/faulty.py", source)
    others = bench.toy("--plugin=plug/faulty.py", "--cfg")
    assert others.code == 0
    assert "'faulty.py' failed to load" in others.err and BROKEN[source] in others.err
    needing = bench.toy("--plugin=plug/faulty.py", "classifiers=[x]")
    assert needing.code == 2 and "It may be in the plugin 'faulty.py'" in needing.err


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        (
            "twin.py",
            "import bench_core\n@bench_core.classifier('centroid', 'vector')\nclass C: ...",
            "registered twice",
        ),
        ("future.py", "BENCH_API = 2", "API version 2"),
        ("random.py", "", "Rename the file"),
        ("a.b.py", "", "Rename the file"),
    ],
)
def test_conflicts_are_errors(bench, name, source, words):
    bench.write(f"plug/{name}", source)
    finished = bench.toy(f"--plugin=plug/{name}")
    assert finished.code == 2 and words in finished.err and name in finished.err


def test_a_suite_may_not_shadow_a_built_in_one(bench):
    bench.write("plug/suite/vertex_minor.yaml", "")
    finished = bench.toy()
    assert finished.code == 2 and "suite 'vertex_minor' is registered twice" in finished.err


def test_list_shows_names_and_settings(bench):
    assert "[vector] The nearer class mean." in bench.command("--plugin=plug/toy.py", "list").out
    assert "classifier.noisy.budgets=[1,5]" in bench.command("--plugin=plug/toy.py", "list", "noisy").out


def test_help_loads_every_plugin_without_a_numeric_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "bench_core", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "vertex-minor" in run.stdout and "irregular_series" in run.stdout
    assert "pluggy" in imported and not imported & {"numpy", "hydra", "torch", "networkx"}


OBJECTS = """
import bench_core

@bench_core.classifier("first", "vector")
class First: ...

@bench_core.classifier("second", "vector")
class Second: ...

class Hooks:
    @bench_core.hookimpl
    def register_classifiers(self):
        yield bench_core.ClassifierSpec("third", First, ("vector",))

hooks = Hooks()
number = 3
"""


@pytest.mark.parametrize(("attribute", "names"), [("First", {"first"}), ("hooks", {"third"}), ("number", set())])
def test_an_entry_point_may_name_an_object(bench, attribute, names):
    bench.write("site/objects.py", OBJECTS)
    bench.write("site/objects-1.dist-info/METADATA", "Name: objects\nVersion: 1")
    bench.write("site/objects-1.dist-info/entry_points.txt", f"[bench_core]\nmine = objects:{attribute}")
    sys.path.insert(0, str(bench.folder / "site"))
    registry = discover()
    assert registry.classifiers.keys() & {"first", "second", "third"} == names
    assert ("neither decorated nor a hook" in registry.broken.get("mine", "")) == (not names)
