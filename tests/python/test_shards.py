"""Training from landmarks, here and on a cluster of processes on this machine."""
import os
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dask.array
import numpy as np
from distributed import Client, LocalCluster
from pytest import fixture, raises, warns
from weaves import lbpw, turned_weaves, weaves, write_dataset

from lbpw import LBPClassifier, LBPFeatures, LBPRegressor, LBPWarning

IMAGES, LABELS = weaves(100, noise=75)
NEW, NEW_LABELS = weaves(100, seed=1, noise=75)
METHOD = "mcmi:bits=5"


def two_workers() -> Iterator[Any]:
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None,
                      scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster, Client(cluster) as client:
        yield client


client = fixture(two_workers, scope="module", name="client")


class FatalPath:
    """Ends the first worker that reads it, and must not be read by the process that made it."""

    def __init__(self, path: Path, marker: Path) -> None:
        self.path, self.marker, self.maker = path, marker, os.getpid()

    def __fspath__(self) -> str:
        assert os.getpid() != self.maker
        if not self.marker.exists():
            self.marker.touch()
            os._exit(1)
        return str(self.path)


def test_images_and_new_labels_are_added_without_the_earlier_ones() -> None:
    model = LBPClassifier("lbp").partial_fit(IMAGES[100:], LABELS[100:])
    model = pickle.loads(pickle.dumps(model)).partial_fit(IMAGES[:100], LABELS[:100])
    assert model.classes_.tolist() == [5, 40, 100]
    assert (model.classes_[model.predict_proba(NEW).argmax(axis=1)] == model.predict(NEW)).all()
    assert (model.predict(NEW) == LBPClassifier("lbp").fit(IMAGES, LABELS).predict(NEW)).mean() > 0.97
    with raises(ValueError, match="another type"):
        model.partial_fit(NEW[:1], ["seven"])


def test_a_cluster_makes_the_regressor_that_one_machine_makes(client: Any) -> None:
    (images, degrees), (new, new_degrees) = turned_weaves(160), turned_weaves(30, seed=1)
    alone = LBPRegressor(METHOD, landmarks=40).fit(images, degrees)
    shared = LBPRegressor(METHOD, landmarks=40).fit(dask.array.from_array(images, (50, 32, 32)), degrees, client=client)
    assert np.allclose(shared.predict_interval(new, client=client), alone.predict_interval(new), atol=0.01)
    assert shared.score(new, new_degrees) > 0.9


def test_auto_trains_from_landmarks_in_groups_and_the_command_line_reads_it(tmp_path: Path) -> None:
    model = LBPClassifier(landmarks=24).fit(*weaves(20), groups=np.arange(60) % 5)
    model.save(tmp_path / "m.lbpm")
    images, labels = weaves(3, seed=1)
    answers = lbpw("predict", tmp_path / "m.lbpm", *write_dataset(tmp_path, images, labels))["predictions"]
    assert [int(one["label"]) for one in answers] == model.predict(images).tolist() == labels.tolist()


def test_landmarks_refuse_another_classifier() -> None:
    with raises(ValueError, match="ridge"):
        LBPClassifier(METHOD, classifier="knn", landmarks=30).fit(IMAGES, LABELS)


def test_a_cluster_gives_the_local_model_predictions_and_features(client: Any) -> None:
    local = LBPClassifier(METHOD, landmarks=45).fit(IMAGES, LABELS)
    remote = LBPClassifier(METHOD, landmarks=45).fit(dask.array.from_array(IMAGES, chunks=70), LABELS, client=client)
    np.testing.assert_allclose(remote.predict_proba(NEW), local.predict_proba(NEW), atol=1e-3)
    np.testing.assert_allclose(local.predict_proba(NEW, client=client), local.predict_proba(NEW), atol=1e-4)
    features = LBPFeatures(METHOD).fit(IMAGES, LABELS)
    np.testing.assert_array_equal(features.transform(NEW, client=client), features.transform(NEW))
    with raises(ValueError, match="image 299"):
        local.predict([*NEW[1:], NEW[0, :2]], client=client)


def test_duplicates_stay_together_on_a_cluster_and_the_workers_warnings_arrive(client: Any) -> None:
    originals, labels = weaves(12, noise=75)
    images = np.concatenate([originals, originals, originals[:, :, ::-1], originals // 2 + 60])
    groups = np.arange(144) % 36 // 2
    for given in None, groups:
        with warns(LBPWarning, match="duplicate|cop"):
            local = LBPClassifier("lbp", landmarks=60).fit(images, np.tile(labels, 4), groups=given)
        with warns(LBPWarning, match="duplicate|cop") as caught:
            remote = LBPClassifier("lbp", landmarks=60).fit(images, np.tile(labels, 4), groups=given, client=client)
        assert any("36 exact duplicates" in str(one.message) and one.filename == __file__ for one in caught)
        assert remote.validation_accuracy_ == local.validation_accuracy_
        np.testing.assert_allclose(remote.predict_proba(NEW[::10]), local.predict_proba(NEW[::10]), atol=1e-3)
    with warns(LBPWarning, match="scale of 'image 1' is a guess"):
        local.predict([NEW[0], NEW[1].astype(np.uint16) * 9], client=client)


def test_losing_a_worker_midway_changes_nothing(client: Any, tmp_path: Path) -> None:
    paths: list[Any] = write_dataset(tmp_path, IMAGES, LABELS)
    local = LBPClassifier(METHOD, landmarks=45).fit(paths, LABELS)
    paths[-1] = FatalPath(paths[-1], tmp_path / "died")
    remote = LBPClassifier(METHOD, landmarks=45).fit(paths, LABELS, client=client)
    assert (tmp_path / "died").exists()
    np.testing.assert_allclose(remote.predict_proba(NEW), local.predict_proba(NEW), atol=1e-3)
