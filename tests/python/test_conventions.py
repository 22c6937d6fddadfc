"""What a user of scikit-learn and NumPy expects."""
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pytest import mark, raises, warns
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from sklearn.utils.validation import validate_data
from weaves import Array, tinted, weave, weaves

from lbpw import LBPClassifier, LBPFeatures, LBPRegressor, LBPWarning, load

IMAGES, LABELS = weaves()
NEW, NEW_LABELS = weaves(4, seed=1)
METHOD = "mcmi:bits=5"


def drawn(row: Array) -> Array:
    """A row of a table as a picture, in which each value ripples the surface."""
    waves = np.random.default_rng(0).uniform(-1.5, 1.5, (len(row), 3))
    y, x = np.mgrid[:12, :12]
    ripples = sum(value * np.sin(a * x + b * y + c) for value, (a, b, c) in zip(row, waves))
    return np.asarray(np.cos(x + 2 * y) + ripples)


def on_tables(kind: Any) -> Any:
    """scikit-learn's checks feed tables. This validates them and draws their rows, and leaves all else to `kind`."""
    def taking_rows(method: Callable[..., Any]) -> Any:
        @functools.wraps(method)
        def call(self: Any, X: Any, *arguments: Any, **named: Any) -> Any:
            if not (isinstance(X, list) and X and np.ndim(X[0]) == 2):
                first = not hasattr(self, "classes_") if method.__name__ == "partial_fit" else "fit" in method.__name__
                X = [drawn(row) for row in validate_data(self, X, reset=first, dtype=float)]
            return method(self, X, *arguments, **named)
        return call

    def tags(self: Any) -> Any:
        found = kind.__sklearn_tags__(self)
        found.input_tags = type(found.input_tags)()
        return found
    names = "fit", "partial_fit", "fit_transform", "transform", "predict", "predict_proba", "decision_function"
    return type("Table" + kind.__name__, (kind,), {
        "__module__": __name__, "__sklearn_tags__": tags,
        **{name: taking_rows(getattr(kind, name)) for name in names if hasattr(kind, name)}})


TableLBPClassifier, TableLBPFeatures = on_tables(LBPClassifier), on_tables(LBPFeatures)
TableLBPRegressor = on_tables(LBPRegressor)


@mark.filterwarnings("ignore::lbpw.LBPWarning")  # type: ignore[misc]
@parametrize_with_checks(  # type: ignore[misc]
    [TableLBPClassifier("centrist"), TableLBPFeatures("centrist"), TableLBPRegressor("centrist")],
    expected_failed_checks=lambda estimator: {
        "check_sample_weight_equivalence_on_dense_data": "Repeats change γ and the folds that calibrate, as for SVC.",
        **({"check_methods_subset_invariance": "The kernel is in single precision, and this asks for seven digits."}
           if isinstance(estimator, LBPRegressor) else {})})
def test_scikit_learns_checks(estimator: Any, check: Any) -> None:
    check(estimator)


def test_masks_are_cut_with_the_folds_and_their_absence_is_warned_of() -> None:
    images = np.stack([np.hstack([image, weave(5, index, 32), weave(5, 50 + index, 32)])
                       for index, image in enumerate(IMAGES)])
    masks = np.zeros(images.shape, bool)
    masks[:, :, :32] = True
    pipeline = make_pipeline(LBPFeatures(METHOD), RidgeClassifier(alpha=0.01))
    with config_context(enable_metadata_routing=True):
        for model in LBPClassifier(METHOD), pipeline:
            assert cross_val_score(model, images, LABELS, cv=2, params={"masks": masks}).min() > 0.9
    with warns(LBPWarning, match="enable_metadata_routing"):
        assert cross_val_score(LBPClassifier(METHOD), images, LABELS, cv=2, params={"masks": masks}).max() < 0.7


def test_features_keep_a_pandas_index_and_have_names() -> None:
    images = pd.Series(list(IMAGES), index=range(100, 124))
    features = LBPFeatures(METHOD).set_output(transform="pandas")
    frame = features.fit_transform(images, LABELS)
    assert frame.index.tolist() == images.index.tolist()
    assert frame.columns.tolist() == features.get_feature_names_out().tolist()
    assert frame.columns[:2].tolist() == ["mcmi_0_0", "mcmi_0_1"] and frame.columns.is_unique


def test_partial_fit_heeds_classes_also_when_they_come_one_by_one(tmp_path: Path) -> None:
    model = LBPClassifier("lbp").partial_fit(IMAGES[8:16], LABELS[8:16], classes=[100, 7, 5, 40])
    with raises(NotFittedError):
        model.predict(NEW)
    model.partial_fit(IMAGES[16:], LABELS[16:]).save(tmp_path / "m.lbpm")
    for one in model, load(tmp_path / "m.lbpm"):
        assert one.classes_.tolist() == [5, 7, 40, 100]
        assert one.predict_proba(NEW).any(axis=0).tolist() == [False, False, True, True]
    assert model.partial_fit(IMAGES[:8], LABELS[:8]).score(NEW, NEW_LABELS) > 0.9
    with raises(ValueError, match="label 6 is not among"):
        model.partial_fit(IMAGES[:1], [6])
    with raises(ValueError, match="not the same"):
        model.partial_fit(IMAGES[:1], [5], classes=[5, 40, 100])


def test_samples_of_no_weight_play_no_part() -> None:
    weighted = LBPClassifier(METHOD).fit([*IMAGES, *NEW], [*LABELS, *NEW_LABELS[::-1]], [1] * 24 + [0] * 12)
    np.testing.assert_array_equal(weighted.predict_proba(NEW), clone(weighted).fit(IMAGES, LABELS).predict_proba(NEW))
    for weights in [-1] * 24, [0] * 24, [1] * 23:
        with raises(ValueError, match="[wW]eight"):
            weighted.fit(IMAGES, LABELS, weights)


def test_bands_may_come_first_and_unclear_axes_are_refused() -> None:
    expected = LBPClassifier(METHOD).fit(tinted(IMAGES), LABELS).predict_proba(tinted(NEW))
    first, new = np.moveaxis(tinted(IMAGES), -1, 1), np.moveaxis(tinted(NEW), -1, 1)
    for axis in 0, 1, -3:
        model = LBPClassifier(METHOD, channel_axis=axis).fit(first, LABELS)
        np.testing.assert_array_equal(model.predict_proba(list(new), masks=new[:, :1] >= 0), expected)
    assert model.evidence_map(new[0]).shape == model.structures_[0].code_map(new[0]).shape == (32, 32)
    clips = np.stack([[np.roll(image, frame, axis=1) for frame in range(8)] for image in IMAGES[:2]])
    for unclear in first[:2], clips, np.zeros((2, 32, 32, 32)), clips[:, None]:
        with raises(ValueError, match="channel_axis"):
            LBPFeatures("lbp").fit(unclear)
    np.testing.assert_array_equal(LBPFeatures("lbp-top", channel_axis=None).fit_transform(clips),
                                  LBPFeatures("lbp-top").fit_transform(clips[..., None]))


@mark.filterwarnings("error")  # type: ignore[misc]
def test_floats_up_to_one_and_up_to_255_are_the_same_pictures() -> None:
    images, new = (one + np.random.default_rng(0).uniform(0, 1, one.shape) for one in (IMAGES, NEW))
    for unit in 1, 255:
        model = LBPClassifier("mcmi:bits=5:coding=ternary").fit(images / unit, LABELS)
        np.testing.assert_allclose(model.predict_proba(new / 255), model.predict_proba(new), atol=0.01)
        assert model.score(new / 255, NEW_LABELS) > 0.9


def test_a_loaded_classifier_has_its_parameters(tmp_path: Path) -> None:
    model = LBPClassifier(METHOD, class_weight={5: 2.0}, resize=(24, 28), channel_axis=None, random_state=7, n_jobs=1)
    model.fit(IMAGES, LABELS).save(tmp_path / "m.lbpm")
    assert load(tmp_path / "m.lbpm").get_params() == model.get_params()


def test_every_structure_of_auto_has_a_code_map_that_ignores_the_exposure() -> None:
    structures = LBPFeatures().fit(IMAGES, LABELS).structures_
    assert any("binary" not in one.name for one in structures)
    for structure in structures:
        codes = structure.code_map(NEW[0] // 2)
        assert codes.shape == (32, 32) and len(np.unique(codes)) > 4
        np.testing.assert_array_equal(structure.code_map(NEW[0] // 2 * 2), codes)
