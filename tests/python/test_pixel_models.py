import functools
import pickle
from pathlib import Path

import dask.array
import numpy as np
from PIL import Image
from pytest import mark, warns
from sklearn.model_selection import cross_val_score
from weaves import Array, lbpw, weave

from lbpw import LBPInspector, LBPSegmenter, LBPWarning, load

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


def test_an_inspector_finds_a_stain_as_the_command_line_does(tmp_path: Path) -> None:
    images = np.stack([weave(20, seed, 64, noise=6) for seed in range(10)])
    images[8:, 20:32, 40:52] = 30
    labels = np.arange(10) >= 8
    with warns(LBPWarning, match="1 were left out"):
        model = LBPInspector().fit(images[[0, 1, 2, 3, 4, 8]], labels[[0, 1, 2, 3, 4, 8]])
    assert model.score(images[5:], labels[5:]) == 1
    assert model.predict(images[9:]).tolist() == [True]
    assert model.anomaly_maps(images[9:])[0, 20:32, 40:52].max() > model.anomaly_maps(images[9:])[0, 44:, :24].max()
    model.save(tmp_path / "m.lbpm")
    Image.fromarray(images[9]).save(tmp_path / "a.png")
    answer = lbpw("predict", tmp_path / "m.lbpm", tmp_path / "a.png")["predictions"][0]
    assert load(tmp_path / "m.lbpm").predict(images[9:]).tolist() == [answer["label"]] == ["defective"]
    np.testing.assert_allclose(pickle.loads(pickle.dumps(model)).anomaly_scores(images[9:]), answer["score"], atol=1e-4)
