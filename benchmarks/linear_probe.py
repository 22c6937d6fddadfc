#!/usr/bin/env python3
"""What a Python user would pick instead: logistic regression on a frozen network's features.

Usage: linear_probe.py NETWORK CLASS_FOLDERS SPLITS.csv, with the splits of `lbpw evaluate --splits`. Prints JSON.
Needs torch, timm, transformers and scikit-learn, and fetches NETWORK from Hugging Face.
"""
import csv
import json
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

BATCH = 16


def describer(name: str) -> Callable[[list[Image.Image]], Any]:
    """Each network with its makers' preprocessing."""
    torch = import_module("torch")
    torch.set_grad_enabled(False)
    if name.startswith("timm/"):
        timm = import_module("timm")
        network = timm.create_model(f"hf_hub:{name}", pretrained=True, num_classes=0).eval()
        prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(network))
        return lambda images: network(torch.stack([prepare(image) for image in images]))
    transformers = import_module("transformers")
    network = transformers.AutoModel.from_pretrained(name).eval()
    prepare = transformers.AutoImageProcessor.from_pretrained(name)
    return lambda images: network(**prepare(images, return_tensors="pt")).pooler_output


def main() -> None:
    name, data, splits = sys.argv[1:]
    with open(splits, encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    paths = sorted({row["path"] for row in rows})
    describe = describer(name)
    batches = ([Image.open(Path(data, path)).convert("RGB") for path in paths[first:first + BATCH]]
               for first in range(0, len(paths), BATCH))
    features = dict(zip(paths, np.concatenate([describe(batch).numpy() for batch in batches])))

    def side(trial: str, split: str) -> tuple[Any, list[str]]:
        own = [row for row in rows if (row["trial"], row["split"]) == (trial, split)]
        return np.array([features[row["path"]] for row in own]), [row["label"] for row in own]

    right: list[bool] = []
    for trial in {row["trial"] for row in rows}:
        probe = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(*side(trial, "train"))
        tested, labels = side(trial, "test")
        right.extend(probe.predict(tested) == labels)
    print(json.dumps({"accuracy": np.mean(right)}))


if __name__ == "__main__":
    main()
