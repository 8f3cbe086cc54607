"""The classifier `predictions`: the answers, and perhaps the scores, that a table gives for each id."""

import numpy as np
import pandas as pd

from bench_core.elsewhere.plugin import FileSettings
from bench_core.errors import InputError
from bench_core.files.ids import FOLD_HEADINGS, ID_HEADINGS, frame_by_id, plain_text, required_column, texts_of
from bench_core.files.layout import heading_of
from bench_core.files.tables import TextTable, read_table
from bench_core.metrics import Floats, Integers, needs_scores
from bench_core.plugin.data import Examples

ANSWER_HEADINGS = {"prediction", "predictions", "predicted", "pred", "y_pred", "answer"}
SCORE_HEADINGS = {"score", "scores", "y_score", "probability", "proba", "prob"}


class Replay:
    """An input is a row with the answer, and then any scores."""

    def __init__(self, settings: FileSettings, seed: int) -> None:
        pass

    def fit(self, rows: Floats, labels: Integers) -> None:
        pass

    def predict(self, rows: Floats) -> Integers:
        return rows[:, 0].astype(np.int64)

    def decision_function(self, rows: Floats) -> Floats:
        return rows[:, 1:]


def read(settings: FileSettings, examples: Examples) -> Floats:
    path = examples.file(settings.required_path("predictions"))
    table = read_table(path, ID_HEADINGS | ANSWER_HEADINGS, numeric=False)
    answer = required_column(table, "prediction", ANSWER_HEADINGS)
    fold = table.column("the heading fold", None, FOLD_HEADINGS)
    tested = np.flatnonzero(examples.folds >= 0)
    frame = frame_by_id(table, examples.ids[tested].tolist(), [answer] if fold is None else [answer, fold])
    if fold is not None:
        pairs = set(zip(texts_of(table, frame[fold]), examples.folds[tested], strict=True))
        if not len(pairs) == len(dict(pairs)) == examples.folds.max() + 1:
            raise InputError(
                f"{path}: its folds are not those of {examples.name} under seed {examples.seed}.\n"
                "Pass it as dataset.folds_file too, or compute it on the folds that export=FOLDER writes."
            )
    columns = _score_columns(table, examples)
    scores = table.numbers(frame, columns) if columns else np.zeros((len(frame), 0))
    for row, _ in np.argwhere(np.isnan(scores))[:1]:
        raise table.error(frame.index[row], "a score is missing.")
    rows = np.zeros((len(examples.ids), 1 + len(columns)))
    rows[tested] = np.column_stack([_classes(table, frame[answer], examples), scores])
    return rows


def _classes(table: TextTable, cells: pd.Series, examples: Examples) -> list[int]:
    places = {plain_text(name): place for place, name in enumerate(examples.classes)}
    if examples.classes == ["False", "True"]:
        places |= {"0": 0, "1": 1, "false": 0, "true": 1, "FALSE": 0, "TRUE": 1}
    answers = texts_of(table, cells).tolist()
    for line, text in zip(cells.index, answers, strict=True):
        if text not in places:
            known = ", ".join(examples.classes[:12])
            raise table.error(line, f"the prediction '{text[:40]}' is no class of {examples.name}, which has {known}.")
    return [places[text] for text in answers]


def _score_columns(table: TextTable, examples: Examples) -> list[int]:
    """score_CLASS for each class; or, of two classes, `score` for the second."""
    wanted = [f"score_{plain_text(name)}" for name in examples.classes]
    if set(wanted) <= set(table.headings):
        return list(map(table.headings.index, wanted))
    if len(wanted) == 2:
        single = table.column("the heading score", None, {heading_of(wanted[1])}, SCORE_HEADINGS)
        if single is not None:
            return [single]
    if needs_scores(examples.metric):
        columns = f"'score', for {examples.classes[1]}" if len(wanted) == 2 else ", ".join(wanted[:12])
        raise InputError(f"{table.path}: metric={examples.metric} needs scores. Add the columns {columns}.")
    return []
