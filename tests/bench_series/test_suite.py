import numpy as np
import pytest

from bench_core import InputError, load_study, run_suite

SMALL = ["dataset.per_class=4", "dataset.max_length=12", "dataset.fraction=0.5", "seeds=1", "workers=1"]


@pytest.mark.end_to_end
def test_a_run_has_modelled_times_a_diverged_cell_and_our_sections(tmp_path):
    training = [
        "classifier.spnn.epochs=3",
        "classifier.spnn.learning_rate=[0.002,100]",
        "classifier.spnn.budgets=[1,11]",
    ]
    device = ["runtime.photonic_network.repetition_hz=10", "runtime.photonic_network.max_squeezing_db=1"]
    results = run_suite("irregular_series", [*SMALL, *training, *device, "classifiers=[spnn]", f"output={tmp_path}"])
    assert results["status"].tolist() == ["ok", "ok", "error"]
    assert "training diverged" in results["message"].iloc[2]
    assert results["device_seconds"].iloc[1] == pytest.approx(1.0, abs=0.05)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "1 of 1 trained networks need squeezing beyond" in page and "Accuracy against the kept fraction" in page
    assert (tmp_path / "figures" / "truncated_nonlinearity.png").exists()


@pytest.mark.end_to_end
def test_a_single_table_is_cross_validated_over_its_ids_on_the_picked_channels(tmp_path):
    rows = [
        f"p{n},{time},{channel},{n + time + 100 * (n % 4 == 0) if channel == 2 else n * 7 % 5},{int(n % 4 == 0)}\n"
        for n in range(40)
        for channel in (1, 2, 3)
        for time in range(channel)
    ]
    (tmp_path / "long.csv").write_text("patient,time,channel,value,outcome\n" + "".join(rows))
    overrides = [f"dataset.path={tmp_path}/long.csv", "dataset.channels=[3,2]", "dataset.fraction=1", "seeds=1"]
    run_suite(
        "irregular_series", [*overrides, "classifiers=[interpolated_svm]", "metric=auroc", f"output={tmp_path}/out"]
    )
    study = load_study(tmp_path / "out")
    point = study.point(study.results["point"].iloc[0])
    assert sorted(point.ids) == sorted(f"p{n}" for n in range(40)) and point.facts["channels"] == ["3", "2"]
    assert np.bincount(point.folds, point.labels).tolist() == [1] * 10 and study.results["auroc"].tolist() == [1]


@pytest.mark.parametrize("suite", ["irregular_series", "irregular_series_paper"])
@pytest.mark.parametrize("fraction", [0, 1.5])
def test_a_fraction_outside_the_range_is_refused(tmp_path, suite, fraction):
    with pytest.raises(InputError, match="fraction"):
        run_suite(suite, [f"dataset.fraction={fraction}", f"output={tmp_path}"])


def test_series_too_long_are_refused_before_any_cell(tmp_path):
    (tmp_path / "long.csv").write_text("".join(f"{row % 2}{f',{row}.5' * 600}\n" for row in range(4)))
    overrides = [f"dataset.path={tmp_path}/long.csv", "dataset.fraction=1", "seeds=1", f"output={tmp_path}/out"]
    with pytest.raises(InputError, match=r"(?s)spnn.*limit is 1,024.*dataset.max_length=512"):
        run_suite("irregular_series", overrides)


@pytest.mark.slow
def test_the_networks_reach_92_percent_on_complete_synthetic_control(public_data, tmp_path):
    overrides = [f"dataset.path={public_data}/ucr/tsv/SyntheticControl", "dataset.fraction=1.0", "seeds=1"]
    results = run_suite("irregular_series", [*overrides, "classifiers=[pnn,spnn]", f"output={tmp_path}"])
    assert (results.loc[results["budget"] == 100, "accuracy"] >= 0.92).tolist() == [True, True]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["DodgerLoopDay", "PickupGestureWiimoteZ"])
def test_missing_values_and_unequal_lengths_run_through_pnn(public_data, tmp_path, name):
    overrides = [f"dataset.path={public_data}/ucr/tsv/{name}", "dataset.fraction=1.0", "seeds=1"]
    results = run_suite("irregular_series", [*overrides, "classifiers=[pnn]", f"output={tmp_path}"])
    assert results["accuracy"].iloc[-1] > 0.3


@pytest.mark.slow
def test_japanese_vowels_are_learnt_from_their_twelve_channels(public_data, tmp_path):
    overrides = [f"dataset.path={public_data}/ucr/ts/JapaneseVowels", "dataset.fraction=1.0", "seeds=1"]
    results = run_suite("irregular_series", [*overrides, "classifiers=[pnn,minirocket]", f"output={tmp_path}"])
    reached = results.groupby("classifier")["accuracy"].last()
    assert reached["pnn"] >= 0.90 and reached["minirocket"] >= 0.95


@pytest.mark.slow
def test_deaths_in_hospital_are_ranked_about_as_well_as_published(public_data, tmp_path):
    overrides = [
        f"dataset.path={public_data}/physionet/set-a.csv.gz",
        "dataset.fraction=1.0",
        "seeds=1",
        "metric=auroc",
    ]
    results = run_suite("irregular_series", [*overrides, "classifiers=[summaries,gru_d]", f"output={tmp_path}"])
    assert (results["auroc"] >= [0.84, 0.80]).all()
