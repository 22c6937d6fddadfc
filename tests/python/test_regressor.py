"""Numbers as targets."""
from pathlib import Path

import numpy as np
import pandas as pd
from pytest import approx, raises
from sklearn.metrics import mean_absolute_error, r2_score
from weaves import lbpw, turned_weaves, write_dataset

from lbpw import LBPRegressor, evaluate, load

IMAGES, DEGREES = turned_weaves(48)
NEW, NEW_DEGREES = turned_weaves(100, seed=1)
METHOD = "mcmi:bits=5"


def test_it_is_the_command_lines_model_and_each_reads_the_others(tmp_path: Path) -> None:
    paths = write_dataset(tmp_path, IMAGES, np.zeros(len(IMAGES), int))
    table = pd.DataFrame({"path": paths, "turn (°)": DEGREES})
    table.to_csv(tmp_path / "list.csv", sep=";", decimal=",", index=False)
    model = LBPRegressor(METHOD).fit(paths, table["turn (°)"])
    assert model.score(NEW, NEW_DEGREES) > 0.9
    low, high = model.predict_interval(NEW).T
    assert 0.8 <= np.mean((low <= NEW_DEGREES) & (NEW_DEGREES <= high)) < 1

    lbpw("train", tmp_path / "list.csv", "--method", METHOD, "-o", tmp_path / "theirs.lbpm")
    assert load(tmp_path / "theirs.lbpm").predict(NEW) == approx(model.predict(NEW), abs=1e-3)
    model.save(tmp_path / "ours.lbpm")
    assert load(tmp_path / "ours.lbpm").get_params() == model.get_params()
    answers = lbpw("predict", tmp_path / "ours.lbpm", paths[0])
    assert answers["target"] == "turn (°)"
    assert answers["predictions"][0]["interval"] == approx(model.predict_interval(paths[:1])[0], abs=1e-3)


def test_evaluate_has_scikit_learns_metrics() -> None:
    found = evaluate(IMAGES, DEGREES, methods=METHOD, folds=3)
    rows = pd.DataFrame(found.predictions)
    assert found.metric == "mae"
    assert found.methods[0]["mae"] == approx(mean_absolute_error(rows.label, rows.predicted), rel=1e-5)
    assert found.methods[0]["r2"] == approx(r2_score(rows.label, rows.predicted), rel=1e-5)


def test_a_missing_value_is_refused() -> None:
    with raises(ValueError, match="missing"):
        LBPRegressor(METHOD).fit(IMAGES, np.r_[np.nan, DEGREES[1:]])
