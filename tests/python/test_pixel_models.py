import functools
import pickle
from pathlib import Path
from typing import Any

import dask.array
import numpy as np
import pandas as pd
from PIL import Image
from pytest import mark, raises, warns
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_score
from weaves import Array, lbpw, tinted, weave, write_dataset

from lbpw import LBPClassifier, LBPInspector, LBPSegmenter, LBPWarning, evaluate, load

pytestmark = mark.filterwarnings("ignore::lbpw.LBPWarning")


def patchwork(seed: int, side: int = 64) -> tuple[Array, Array]:
    right = np.arange(side) + np.arange(side)[:, None] // 4 > side * 0.6
    return np.where(right, weave(90, seed, side), weave(0, seed + 1, side)), np.where(right, 300, 0)


@functools.cache
def segmenter() -> LBPSegmenter:
    image, labels = patchwork(0, 96)
    return LBPSegmenter().fit([image], [labels])


def test_a_segmenter_answers_in_the_labels_values_as_the_command_line_does(tmp_path: Path) -> None:
    image, labels = patchwork(10)
    found = segmenter().predict(image[None])
    assert found.dtype == labels.dtype and (found[0] == labels).mean() > 0.9
    np.testing.assert_array_equal(segmenter().classes_[segmenter().predict_proba([image])[0].argmax(axis=2)], found[0])
    segmenter().save(tmp_path / "m.lbpm")
    Image.fromarray(image).save(tmp_path / "a.png")
    answer = lbpw("predict", tmp_path / "m.lbpm", tmp_path / "a.png", "--maps", tmp_path / "maps")
    np.testing.assert_array_equal(Image.open(answer["predictions"][0]["map"]), found[0])
    assert segmenter().score([image], [answer["predictions"][0]["map"]]) == 1
    for model in load(tmp_path / "m.lbpm"), pickle.loads(pickle.dumps(segmenter())):
        np.testing.assert_array_equal(model.predict([tmp_path / "a.png"]), found)
    np.testing.assert_array_equal(segmenter().predict([image], masks=[labels])[0].mask, labels == 0)
    assert len(np.unique(segmenter().structures_[0].code_map(image))) > 4


def test_a_segmenter_learns_from_coloured_strokes_and_cross_validates() -> None:
    images = np.stack([patchwork(seed)[0] for seed in (0, 10)])
    strokes = np.zeros((2, 64, 64, 3), np.uint8)
    strokes[:, 4:-4, 6:12], strokes[:, 4:-4, 52:58] = (200, 10, 0), (0, 20, 250)
    assert cross_val_score(LBPSegmenter(scribbles=True), images, strokes, cv=2, error_score="raise").min() > 0.9


def test_chunks_of_a_dask_array_join_without_seams() -> None:
    image = np.tile(patchwork(20, 50)[0], (7, 8))
    lazy = segmenter().predict_chunks(dask.array.from_array(image, chunks=(170, 190)))
    np.testing.assert_array_equal(lazy.compute(), segmenter().predict([image])[0])


def test_chunks_share_the_scale_and_the_bands_of_the_whole_image() -> None:
    def deep(pixels: Array) -> Array:
        return pixels.astype(np.uint16) * 16 + pixels[::-1] % 16

    def with_fourth(pixels: Array, fourth: Array) -> Array:
        return np.dstack([tinted(pixels), fourth.astype(np.uint8)])
    training, labels = patchwork(0)
    image = np.tile(patchwork(20, 50)[0], (1, 12))
    lit = np.arange(600) >= 400 + np.zeros((50, 1))
    cases = [(training, np.where(lit, deep(image), deep(image) // 20)),
             (training, np.where(lit, image + 0.5, image / 300)),
             (tinted(training), tinted(image) * lit[..., None]),
             (tinted(training), with_fourth(image, 255 * lit)),
             (with_fourth(training, training[::-1]), with_fourth(image, image * (np.arange(600) < 330)))]
    for known, new in cases:
        model = LBPSegmenter("filters").fit([known], [labels])
        whole = model.predict([new])[0]
        chunked = model.predict_chunks(dask.array.from_array(new, chunks=(50, 120, 2)[:new.ndim])).compute()
        assert chunked.tolist() == whole.tolist()


def stained(count: int = 10) -> tuple[Array, Array]:
    images = np.stack([weave(20, seed, 48, noise=6) for seed in range(count)])
    images[8:, 20:32, 30:42] = 30
    return images, np.arange(count) >= 8


def test_roc_auc_is_right_for_every_way_to_label_defects() -> None:
    images, defective = stained()
    conventions: list[Any] = [(0, 1), (1, -1), ("good", "defective"), ("good", "crack"), ("good", "stain")]
    for good, bad in conventions:
        labels = np.where(defective, bad, good)
        model = LBPInspector("filters").fit(images[[0, 1, 2, 8]], labels[[0, 1, 2, 8]])
        assert get_scorer("roc_auc")(model, images[5:], labels[5:]) == model.score(images[5:], labels[5:]) == 1
        assert model.predict(images[9:]).tolist() == ["defective" if good == "good" else bad]
        assert (model.classes_[(model.decision_function(images[5:]) > 0) * 1] == model.predict(images[5:])).all()


def test_a_bad_frame_is_never_good_and_the_least_area_decides(tmp_path: Path) -> None:
    images, defective = stained()
    frames = [images[5], images[5] // 16, images[9]]
    model = LBPInspector(min_area="0.1mm2", pixel_size="0.1mm").fit(images[:5])
    assert model.is_valid(frames).tolist() == [True, False, True]
    with warns(LBPWarning, match="too dark"):
        assert model.predict(frames).tolist() == ["good", "invalid", "defective"]
        assert (model.decision_function(frames) > 0).tolist() == [True, False, False]
        lenient = LBPInspector(min_area=3000).fit(images[:5], defective[:5].astype(int))
        assert lenient.predict(frames).tolist() == [0, 1, 0]
    model.save(tmp_path / "m.lbpm")
    stain = load(tmp_path / "m.lbpm").find_defects(frames[2:])[0][0]
    assert 0.7 < 100 * stain["physical_area"] / (images[9] == 30).sum() < 1.3
    with raises(ValueError, match="Cannot use"):
        (tmp_path / "empty.png").touch()
        model.is_valid([tmp_path / "empty.png"])


def test_a_threshold_set_by_hand_and_the_parameters_are_kept(tmp_path: Path) -> None:
    images = stained()[0]
    region = np.pad(np.full((40, 40), 255, np.uint8), 4)
    model = LBPInspector("fixed:bits=4", region=region, random_state=3).fit(images[:3], [0, 0, 0])
    assert model.predict(images[9:]).tolist() == [1]
    model.threshold_ = model.anomaly_scores(images[9:])[0] + 1
    model.save(tmp_path / "m.lbpm")
    for one in model, load(tmp_path / "m.lbpm"), pickle.loads(pickle.dumps(model)):
        assert one.threshold_ == model.threshold_ and one.predict(images[9:]).tolist() == [0]
        np.testing.assert_equal(one.get_params(), model.get_params())
    image, labels = patchwork(0)
    strokes = LBPSegmenter("filters", scribbles=True, random_state=3).fit([image], [labels + 1])
    strokes.save(tmp_path / "m.lbpm")
    assert load(tmp_path / "m.lbpm").get_params() == strokes.get_params()


def test_evaluate_serves_segmenting_as_the_command_line_does_and_score_agrees(tmp_path: Path) -> None:
    images, labels = np.stack([patchwork(seed) for seed in range(0, 8, 2)], axis=1).clip(0, 255).astype(np.uint8)
    for folder, stack in ("images", images), ("masks", labels):
        (tmp_path / folder).mkdir()
        for index, pixels in enumerate(stack):
            Image.fromarray(pixels).save(tmp_path / folder / f"slab{index // 2}_{index}.png")
    expected = lbpw("evaluate", tmp_path, "--method", "fixed", "--folds", 2, "--group-pattern", r"(slab\d)")
    for found in (evaluate(images, labels, methods="fixed", folds=2, groups=["slab0", "slab0", "slab1", "slab1"]),
                  evaluate(tmp_path, methods="fixed", folds=2, group_pattern=r"(slab\d)")):
        assert found.methods[0]["mean_iou"] == expected["methods"][0]["mean_iou"] > 0.5
        rows = pd.DataFrame(found.predictions)
        assert rows.groupby(rows["sample"] // 2).trial.nunique().tolist() == [1, 1] and "fixed: " in repr(found)
    # A class that is answered but is not in the truth has no IoU of its own.
    answer = segmenter().predict(images[:1])
    assert segmenter().score(images[:1], np.zeros_like(answer)) == np.mean(answer == 0) < 1


def test_evaluate_serves_inspecting_with_groups_and_masks_of_defects() -> None:
    images, defective = stained()
    found = evaluate(images, defective.astype(int), defects=images == 30, methods="filters", folds=2,
                     groups=np.arange(10) // 2)
    assert found.metric == "image_auroc" and found.methods[0]["image_auroc"] == 1
    assert found.methods[0]["pixel_auroc"] > 0.9
    rows = pd.DataFrame(found.predictions)
    assert rows.groupby(rows["sample"] // 2).trial.nunique().max() == 1
    assert set(rows[rows.label == 1].predicted) == {1} and set(rows[rows.label == 1]["sample"]) == {8, 9}
    with raises(ValueError, match="cost is for task='classify'"):
        evaluate(images, defective, task="inspect", cost=3)


def test_no_estimator_takes_grey_for_colour_or_saves_over_a_users_file(tmp_path: Path) -> None:
    image, labels = patchwork(0, 40)
    paths = write_dataset(tmp_path, tinted(np.stack([weave(90 * (seed % 2), seed, 40) for seed in range(4)])),
                          np.arange(4) % 2)
    mask, other = tmp_path / "mask.png", tmp_path / "notes.txt"
    Image.fromarray(labels.clip(0, 1).astype(np.uint8)).save(mask)
    fitted: list[Any] = [(LBPClassifier("mcmi:bits=4:neighbourhood=wide").fit(paths, [0, 1, 0, 1]), paths[0]),
                         (LBPSegmenter("filters").fit(paths[:1], [mask]), mask),
                         (LBPInspector("filters").fit(paths), paths[0])]
    for model, used in fitted:
        with raises(ValueError, match="image 0. It is grey"):
            model.predict([image])
        other.write_text("mine")
        before = used.read_bytes()
        with raises(ValueError, match="overwrite"):
            model.save(used, overwrite=True)
        with raises(ValueError, match="overwrite=True"):
            model.save(other)
        assert used.read_bytes() == before and other.read_text() == "mine"
        model.save(other, overwrite=True)
        model.save(other)
        assert type(load(other)) is type(model)


def test_an_inspector_finds_a_stain_as_the_command_line_does(tmp_path: Path) -> None:
    images = np.stack([weave(20, seed, 64, noise=6) for seed in range(10)])
    images[8:, 20:32, 40:52] = 30
    labels = np.arange(10) >= 8
    with warns(LBPWarning, match="left out of training: .image 5"):
        model = LBPInspector().fit(images[[0, 1, 2, 3, 4, 8]], labels[[0, 1, 2, 3, 4, 8]])
    assert model.score(images[5:], labels[5:]) == 1
    assert model.predict(images[9:]).tolist() == [True]
    assert model.anomaly_maps(images[9:])[0, 20:32, 40:52].max() > model.anomaly_maps(images[9:])[0, 44:, :24].max()
    model.save(tmp_path / "m.lbpm")
    Image.fromarray(images[9]).save(tmp_path / "a.png")
    answer = lbpw("predict", tmp_path / "m.lbpm", tmp_path / "a.png")["predictions"][0]
    assert load(tmp_path / "m.lbpm").predict(images[9:]).tolist() == [True] and answer["label"] == "defective"
    np.testing.assert_allclose(pickle.loads(pickle.dumps(model)).anomaly_scores(images[9:]), answer["score"], atol=1e-4)
