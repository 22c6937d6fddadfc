import os
import pickle
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pytest
from weaves import lbpw, weaves, write_dataset

from lbpw import LBPClassifier, get_network, load

needs_runtime = pytest.mark.skipif("LBPW_ONNXRUNTIME" not in os.environ, reason="scripts/test-python installs it")


def tiny_resnet(file: Path, seed: int = 0) -> Path:
    """Random weights under the names of the hub's, through our own export."""
    random = np.random.default_rng(seed)
    weights: dict[str, Any] = {}

    def add(convolution: str, norm: str, inputs: int = 6, side: int = 3) -> None:
        weights[f"{convolution}.weight"] = random.normal(0, 0.2, (6, inputs, side, side))
        for name, value in {"weight": 1.0, "bias": 0.0, "running_mean": 0.0, "running_var": 1.0}.items():
            weights[f"{norm}.{name}"] = np.full(6, value)

    add("conv1", "bn1", 3, 7)
    for block in (f"layer{stage}.{place}" for stage in range(1, 5) for place in (0, 1)):
        for number in (1, 2):
            add(f"{block}.conv{number}", f"{block}.bn{number}")
        if block.endswith("0") and block != "layer1.0":
            add(f"{block}.downsample.0", f"{block}.downsample.1", side=1)
    graph = get_network.Graph(weights)
    settings = get_network.resnet(graph, {"pretrained_cfg": {"mean": [0.5] * 3, "std": [0.2] * 3}})
    onnx.save(graph.model("timm/resnet18.a1_in1k", settings), file)
    return file


@needs_runtime  # type: ignore[misc]
def test_a_model_with_a_network_learns_and_follows_it_when_it_moves(tmp_path: Path) -> None:
    network = tiny_resnet(tmp_path / "Net.onnx")
    images, labels = weaves(noise=5)
    model = LBPClassifier(method=f"network:file={network}:side=64").fit(images, labels)
    new, truth = weaves(seed=1, noise=5)
    assert model.score(new, truth) > 0.9
    assert (pickle.loads(pickle.dumps(model)).predict_proba(new) == model.predict_proba(new)).all()
    model.save(tmp_path / "m.lbpm")
    moved = network.rename(tmp_path / "moved.onnx")
    with pytest.raises(Exception, match="Net.onnx, which is not there"):
        load(tmp_path / "m.lbpm")
    with pytest.raises(Exception, match="another network"):
        load(tmp_path / "m.lbpm", network=tiny_resnet(tmp_path / "other.onnx", seed=1))
    assert (load(tmp_path / "m.lbpm", network=moved).predict_proba(new) == model.predict_proba(new)).all()
    file = write_dataset(tmp_path / "new", new, truth)[0]
    assert lbpw("predict", tmp_path / "m.lbpm", file, "--network", moved)["predictions"][0]["label"] == str(truth[0])


def test_without_the_runtime_a_network_says_how_to_get_it(tmp_path: Path) -> None:
    write_dataset(tmp_path / "data", *weaves())
    command = [os.environ["LBPW"], "evaluate", str(tmp_path / "data"), "--method"]
    without = {**os.environ, "LBPW_ONNXRUNTIME": str(tmp_path / "none.so")}
    assert subprocess.run([*command, "lbp"], env=without, capture_output=True).returncode == 0
    for method in ("network", f"auto:network={tiny_resnet(tmp_path / 'n.onnx')}"):
        refused = subprocess.run([*command, method], env=without, capture_output=True, text=True)
        assert refused.returncode != 0 and "lbpw-get-network" in refused.stderr


def test_an_export_replaces_only_an_earlier_one_of_the_same_network(tmp_path: Path) -> None:
    earlier = tiny_resnet(tmp_path / "n.onnx")
    assert get_network.target_for("timm/resnet18.a1_in1k", earlier) == earlier
    with pytest.raises(OSError, match="is no export of"):
        get_network.target_for("facebook/dinov2-small", earlier)
