"""A stored cell is reused only while all that it used is the same."""

import shutil
import sys
from pathlib import Path

import pytest

import bench_core
from bench_core.code.sources import trace

PLUGIN = """
import importlib, pathlib, subprocess, sys
import numpy as np
import bench_core
HERE = pathlib.Path(__file__).parent
{top}

@bench_core.classifier("{name}", kinds="vector")
class Constant:
    file: str = ""

    def fit(self, inputs, labels):
        {fit}

    def predict(self, inputs):
        return [int({label})] * len(inputs)
"""


def plugin(bench, label, name="mine", folder="plug", top="", fit="pass"):
    bench.write(f"{folder}/{name}.py", PLUGIN.format(name=name, top=top, fit=fit, label=label))
    return f"--plugin={folder}/{name}.py"


def said(folder="out"):
    """The one label that each classifier gave."""
    study = bench_core.load_study(folder)
    assert study.failed.empty, study.failed["message"].tolist()
    return {row.classifier: int(study.cell(row.cell).predictions[0, 0]) for row in study.results.itertuples()}


HABITS = {
    "named_as_stdlib": ({"top": "import graphlib", "label": "graphlib.LABEL"}, "plug/graphlib.py"),
    "star": ({"top": "from stars import *", "label": "feat.LABEL"}, "plug/stars/feat.py"),
    "on_path": (
        {"fit": "sys.path.insert(0, str(HERE / 'lib'))", "label": "__import__('late').LABEL"},
        "plug/lib/late.py",
    ),
    "computed": ({"label": "importlib.import_module('com' + 'puted_aid').LABEL"}, "plug/computed_aid.py"),
    "beside": ({"label": "(HERE / 'weights').read_text()[-1]"}, "plug/weights"),
    "at_import": ({"top": "TEXT = open('elsewhere/w').read()", "label": "TEXT[-1]"}, "elsewhere/w"),
    "by_program": ({"fit": "self.text = subprocess.check_output(['cat', 'tool'])", "label": "self.text[-1:]"}, "tool"),
    "natively": (
        {"fit": "self.text = __import__('os').popen('cat ' + 'native.bin').read()", "label": "self.text[-1]"},
        "native.bin",
    ),
}


def test_a_change_to_any_file_that_a_cell_used_reruns_it_and_no_other(bench):
    bench.write("plug/stars/__init__.py", "__all__ = ['feat']")
    arguments = [plugin(bench, name=name, **parts) for name, (parts, _) in HABITS.items()]
    arguments += [f"classifiers=[centroid,{','.join(HABITS)}]", "dataset.width=2"]
    for label in (0, 1):
        for _, path in HABITS.values():
            bench.write(path, f"LABEL = {label}")
        if label:
            reasons = bench.toy(*arguments, "dry_run=true").out
            assert "beside on blobs, size 2, seed 0: files changed: <beside.py>/weights" in reasons
            assert "files changed: elsewhere/w" in reasons
        assert f"{label} cached" in bench.toy(*arguments).err
        assert said().items() >= dict.fromkeys(HABITS, label).items()
    assert "0 computed" in bench.toy(*arguments).err
    assert not any(
        str(bench.folder) in str(bench_core.load_study("out").cell(key).provenance) for key in bench.results()["cell"]
    )


def test_a_file_that_appears_is_a_change_but_a_cells_own_output_is_not(bench):
    fit = "open('log.txt', 'a').write('x'); np.save('own.npy', 1); np.load('own.npy')"
    arguments = plugin(bench, "len(list(pathlib.Path('models').glob('*')))", fit=fit), "classifiers=[mine]"
    Path("models").mkdir()
    bench.toy(*arguments, "dataset.width=2")
    bench.write("log.txt", "")
    assert "0 computed" in bench.toy(*arguments, "dataset.width=2").err
    bench.write("models/new", "")
    assert "1 computed" in bench.toy(*arguments, "dataset.width=2").err and said() == {"mine": 1}


def test_a_file_that_changes_under_a_cell_is_a_mismatch(bench):
    bench.write("w", "0")
    arguments = plugin(bench, "self.text", fit="self.text = open('w').read(); open('w', 'w').write('1')")
    assert bench.toy(arguments, "classifiers=[mine]", "dataset.width=2").code == 1
    row = bench.results().iloc[0]
    assert row["status"] == "code_mismatch" and "w changed while it ran" in row["message"]


def test_an_upgraded_library_is_noticed_within_one_interpreter(bench):
    sys.path.append(str(bench.folder / "site-packages"))
    arguments = plugin(bench, "__import__('shop' + 'lib').LABEL"), "classifiers=[mine,centroid]", "dataset.width=2"
    for label in (0, 1):
        bench.write("site-packages/shoplib/__init__.py", f"LABEL = {label}" + " " * label)
        bench.write("site-packages/shoplib-1.dist-info/METADATA", f"Name: shoplib\nVersion: 1.{label}\n")
        if label:
            assert "versions changed: shoplib" in bench.toy(*arguments, "dry_run=true").out
        assert f"{label} cached" in bench.toy(*arguments).err and said()["mine"] == label


NESTED = """
import numpy as np
import bench_core
from utils import Box

@bench_core.dataset("boxes", kind="vector", cache=True)
def boxes():
    inputs = [{"box": Box(int(open("offset").read()))} for _ in range(4)]
    return bench_core.Data(inputs, [0, 1, 0, 1], [bench_core.Split([0, 1], [2, 3])])
"""
BOX = "class Box:\n    def __init__(self, n): self.n = n\n    def label(self): return (self.n + {}) % 2\n"


def test_the_code_and_the_files_behind_cached_inputs_count(bench):
    bench.write("data/nested.py", NESTED)
    arguments = (
        plugin(bench, "inputs[0]['box'].label()"),
        "--plugin=data/nested.py",
        "dataset=boxes",
        "classifiers=[mine]",
    )
    for offset, shift in ((0, 0), (0, 1), (1, 1)):
        bench.write("offset", str(offset))
        bench.write("data/utils.py", BOX.format(shift))
        bench.toy(*arguments)
        assert said() == {"mine": (offset + shift) % 2}
    bench.write("plug/utils.py", "LABEL = 0")
    plugin(bench, "utils.LABEL", top="import utils")
    refused = bench.toy(*arguments)
    assert refused.code == 2 and "have one name" in refused.err


def test_each_plugin_gets_its_own_helpers(bench):
    habits = {"eager": "import utils", "other": "import utils", "lazy": ""}
    arguments = ["dataset.width=2", "workers=1", f"classifiers=[{','.join(habits)}]"]
    for label, (name, top) in zip((0, 1, 0), habits.items(), strict=True):
        bench.write(f"{name}/utils.py", f"LABEL = {label}")
        arguments.append(
            plugin(bench, "(utils if 'utils' in globals() else __import__('utils')).LABEL", name, name, top)
        )
    bench.toy(*arguments)
    assert said() == {"eager": 0, "other": 1, "lazy": 0}
    bench.write("eager/utils.py", "LABEL = 1")
    assert "1 computed" in bench.toy(*arguments).err and said() == {"eager": 1, "other": 1, "lazy": 0}


def test_two_versions_of_a_plugin_run_in_turn_in_one_interpreter(bench):
    for label in (0, 1):
        bench.toy(plugin(bench, label, folder=f"v{label}"), "classifiers=[mine]", "dataset.width=2")
        assert said() == {"mine": label}


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("must return one label for each of its {count} inputs", "gave no {count:,} labels", True),
        ("(count,)", "(1,)", False),
    ],
)
def test_rewording_a_message_of_the_core_changes_no_key(tmp_path, old, new, same):
    file = shutil.copytree(Path(bench_core.__file__).parent, tmp_path / "bench_core") / "evaluate" / "estimators.py"
    before = trace(["bench_core.evaluate.estimators"], folders=[str(tmp_path)])
    assert old in file.read_text() and before.files["bench_core.evaluate.estimators"] == file
    file.write_text(file.read_text().replace(old, new))
    assert (trace(["bench_core.evaluate.estimators"], folders=[str(tmp_path)]).digest == before.digest) == same
