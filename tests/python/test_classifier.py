import pickle
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from PIL import Image
from pytest import raises, warns
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from weaves import lbpw, tinted, weave, weaves, write_dataset

from lbpw import LBPClassifier, LBPFeatures, LBPInspector, LBPSegmenter, LBPWarning, evaluate, load

IMAGES, LABELS = weaves()
NEW, NEW_LABELS = weaves(4, seed=1)
METHOD = "mcmi:bits=5"


def test_estimators_pass_the_checks_that_need_no_table() -> None:
    for estimator in LBPClassifier(), LBPFeatures(), LBPSegmenter(), LBPInspector():
        for check in ("estimator_cloneable", "estimator_repr", "no_attributes_set_in_init", "get_params_invariance",
                      "parameters_default_constructible", "set_params", "do_not_raise_errors_in_init_or_set_params",
                      "mixin_order", "valid_tag_types", "estimator_tags_renamed"):
            getattr(estimator_checks, "check_" + check)(type(estimator).__name__, estimator)
        with raises(NotFittedError):
            (estimator.transform if isinstance(estimator, LBPFeatures) else estimator.predict)(NEW)


def test_pipelines_and_searches_run_with_groups_and_in_other_processes() -> None:
    pipeline = make_pipeline(LBPFeatures(METHOD), RidgeClassifier(alpha=0.01))
    assert cross_val_score(pipeline, IMAGES, LABELS, groups=np.arange(24) % 2, cv=GroupKFold(2)).min() > 0.9
    search = GridSearchCV(LBPClassifier(), {"method": ["mcmi:bits=1", METHOD]}, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(list(IMAGES), LABELS).score(NEW, NEW_LABELS) > 0.9


def test_labels_come_back_as_given_also_from_a_file(tmp_path: Path) -> None:
    kinds: list[Any] = [[10, -2, 9], ["b10", "b9", "é"], [2.0, 10.0, -1.0], [True, False, False],
                        np.array([3, 20, 1], np.uint8)]
    for values in kinds:
        labels, expected = np.repeat(values, 8), np.repeat(values, 4)
        model = LBPClassifier(METHOD).fit(IMAGES, pd.Series(labels) if labels.dtype.kind == "i" else labels)
        model.save(tmp_path / "m.lbpm")
        for one in model, load(tmp_path / "m.lbpm"), pickle.loads(pickle.dumps(model)):
            assert one.predict(NEW).dtype == expected.dtype
            assert one.predict(NEW).tolist() == expected.tolist()
            assert one.classes_[one.predict_proba(NEW).argmax(axis=1)].tolist() == expected.tolist()


def test_type_order_and_stride_change_nothing() -> None:
    model = LBPClassifier(METHOD).fit(tinted(IMAGES), LABELS)
    images = tinted(NEW)
    frozen = images.copy()
    frozen.flags.writeable = False
    for same in (np.asfortranarray(images), np.repeat(images, 2, axis=2)[:, :, ::2], images[:, ::-1].copy()[:, ::-1],
                 images.astype(np.int64), images.astype(">u2"), images.astype(np.float16), images / 255, frozen,
                 images.astype(np.uint16) * 257, images.tolist(), iter(images), list(map(Image.fromarray, images)),
                 np.concatenate([images, np.full_like(images[..., :1], 255)], axis=-1)):
        np.testing.assert_allclose(model.predict_proba(same), model.predict_proba(images), atol=1e-6)


def test_auto_on_rgb_arrays_is_the_command_lines_model_on_their_files(tmp_path: Path) -> None:
    write_dataset(tmp_path / "train", tinted(IMAGES), LABELS)
    hard = tinted(weaves(2, seed=2, noise=45)[0])
    paths = write_dataset(tmp_path / "new", hard, np.zeros(6, int))
    lbpw("train", tmp_path / "train", "-o", tmp_path / "theirs.lbpm")
    ours = LBPClassifier().fit(tinted(IMAGES), LABELS)
    ours.save(tmp_path / "ours.lbpm")
    theirs = load(tmp_path / "theirs.lbpm")
    np.testing.assert_allclose(theirs.predict_proba(paths)[:, [2, 1, 0]], ours.predict_proba(hard), atol=1e-5)
    answers = pd.DataFrame(lbpw("predict", tmp_path / "ours.lbpm", *paths)["predictions"])
    assert answers.label.tolist() == ours.predict(hard).astype(str).tolist()
    assert answers.familiar.tolist() == ours.is_familiar(hard).tolist()
    np.testing.assert_allclose(answers.confidence, ours.predict_proba(hard).max(axis=1), atol=1e-5)
    assert ours.structures_[0].code_map(hard[0]).shape == (32, 32)


def test_a_loaded_model_can_be_cloned_and_trained_again(tmp_path: Path) -> None:
    model = LBPClassifier(METHOD, classifier="ridge", cost=4, resize=(24, 28), random_state=7).fit(IMAGES, LABELS)
    model.save(tmp_path / "m.lbpm")
    again = clone(load(tmp_path / "m.lbpm")).fit(IMAGES, LABELS)
    np.testing.assert_array_equal(again.predict_proba(NEW), model.predict_proba(NEW))
    assert again.evidence_map(NEW[0]).shape == (24, 28)


def test_pixels_outside_a_mask_play_no_part() -> None:
    masks = np.zeros(NEW.shape, bool)
    masks[:, :, :20] = True
    spoiled = np.where(masks, NEW, NEW[::-1])
    features = LBPFeatures(METHOD).fit(IMAGES, LABELS)
    expected = features.transform(NEW, masks=masks)
    assert not np.array_equal(features.transform(NEW), expected)
    np.testing.assert_array_equal(features.transform(spoiled, masks=masks), expected)
    hidden: Any = np.ma.masked_array(spoiled, ~masks)  # type: ignore[no-untyped-call]
    np.testing.assert_array_equal(features.transform(hidden), expected)


def test_features_are_dense_sparse_or_a_frame_and_need_no_labels_if_nothing_is_learned() -> None:
    dense = LBPFeatures("lbp").fit_transform(IMAGES)
    np.testing.assert_array_equal(LBPFeatures("lbp", sparse=True).fit_transform(IMAGES).toarray(), dense)
    np.testing.assert_array_equal(LBPFeatures("lbp").set_output(transform="pandas").fit_transform(IMAGES), dense)
    np.testing.assert_array_equal(LBPFeatures("lbp").fit_transform(IMAGES[:1]), dense[:1])
    with raises(ValueError, match="y is None"):
        LBPFeatures(METHOD).fit(IMAGES)


def test_clips_are_classified() -> None:
    def clips(seed: int) -> Any:
        return np.array([[np.roll(weave(0, seed + index, 20), step * frame, axis=1)[..., None] for frame in range(8)]
                         for index, step in enumerate([1, -1] * 4)])
    model = LBPClassifier("mcmi:bits=4:neighbourhood=3x3x3").fit(clips(0), [1, -1] * 4)
    assert model.predict(clips(50)).tolist() == [1, -1] * 4


def test_a_code_map_compares_each_learned_neighbour_with_the_centre() -> None:
    structure = LBPClassifier(METHOD).fit(IMAGES, LABELS).structures_[0]
    image = NEW[0]
    expected = sum((np.roll(image, (-dy, -dx), axis=(0, 1)) >= image).astype(int) << bit
                   for bit, (dx, dy, _) in enumerate(np.asarray(structure)))
    np.testing.assert_array_equal(structure.code_map(image)[2:-2, 2:-2], np.asarray(expected)[2:-2, 2:-2])
    texts = [one.text for one in ElementTree.fromstring(structure._repr_svg_()).iter()]
    assert set("01234") <= set(texts)


def test_evidence_lies_where_the_class_is() -> None:
    model = LBPClassifier(METHOD).fit(IMAGES, LABELS)
    evidence = model.evidence_map(np.hstack([weave(5, 1, 48), weave(100, 2, 48)]), 100)
    assert evidence[:, 60:].mean() > max(0, evidence[:, :36].mean())


def test_evaluate_gives_the_command_lines_intervals_and_verdicts(tmp_path: Path) -> None:
    images, labels = weaves(noise=70)
    write_dataset(tmp_path, images, labels)
    expected = lbpw("evaluate", tmp_path, "--method", f"{METHOD},lbp", "--folds", 3)
    for found in (evaluate(images, labels, methods=[METHOD, "lbp"], folds=3),
                  evaluate(tmp_path, methods=[METHOD, "lbp"], folds=3)):
        assert found.report["methods"] == expected["methods"]
        assert found.comparisons == expected["comparisons"]
        outcomes = pd.DataFrame(found.predictions)
        right = (outcomes.label == outcomes.predicted).groupby(outcomes.method, sort=False).mean()
        np.testing.assert_allclose(right, pd.DataFrame(found.methods).accuracy)


def test_evaluate_keeps_groups_on_one_side() -> None:
    groups = np.arange(24) % 4
    assert len(evaluate(IMAGES, LABELS, methods="lbp", folds=2, repeats=3).predictions) == 3 * len(LABELS)
    outcomes = pd.DataFrame(evaluate(IMAGES, LABELS, methods="lbp", groups=groups, folds=2).predictions)
    assert outcomes.groupby(groups[outcomes["sample"]]).trial.nunique().tolist() == [1] * 4


def test_bad_input_raises_ordinary_exceptions_that_name_the_cause(tmp_path: Path) -> None:
    model = LBPClassifier(METHOD).fit(IMAGES, LABELS)
    (tmp_path / "broken.png").write_text("no image")
    cases: list[tuple[Any, type[Exception], str]] = [
        ([tmp_path / "absent.png"], FileNotFoundError, "absent.png"), ([tmp_path / "broken.png"], ValueError, "broken"),
        ([NEW[0], NEW[0, :2, :2]], ValueError, "image 1"), (NEW[0], ValueError, r"\[image\]"),
        (tinted(NEW)[0], ValueError, r"\[image\]"), ("a.png", TypeError, r"\[path\]"), ([], ValueError, "no images"),
        (NEW * 1j, TypeError, "complex")]
    for images, kind, message in cases:
        with raises(kind, match=message):
            model.predict(images)
    with raises(ValueError, match="broken.png"):
        clone(model).fit([*IMAGES, tmp_path / "broken.png"], [*LABELS, 5])
    for labels, message in (LABELS[1:], "23 labels"), ([1] * 24, "one class"), ([None] + ["a"] * 23, "missing"):
        with raises(ValueError, match=message):
            clone(model).fit(IMAGES, labels)
    for parameters in {"method": "mcmj"}, {"cost": 3}, {"landmarks": 0}:
        with raises(ValueError, match="mcmj|cost|landmarks"):
            LBPClassifier().set_params(**parameters).fit(IMAGES, LABELS)
    with raises(ValueError, match="broken.png"):
        load(tmp_path / "broken.png")


def test_duplicates_are_warned_of_at_the_callers_line() -> None:
    with warns(LBPWarning, match="duplicate") as caught:
        LBPClassifier("lbp").fit([*IMAGES, IMAGES[0]], [*LABELS, 40])
    assert caught[0].filename == __file__
