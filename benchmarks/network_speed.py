#!/usr/bin/env python3
"""Compares a network's features and CPU time in lbpw with PyTorch's, on one thread each.

Usage: network_speed.py LBPW NAME FILE.onnx CLASS_FOLDERS [COUNT], with the NAME that lbpw-get-network was given.
It crops COUNT images to 224×224, so that neither side resizes. Needs torch, timm and transformers. Prints JSON.
"""
import csv
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import numpy as np
from PIL import Image


def main() -> None:
    lbpw, name, network, data = sys.argv[1:5]
    count = int(sys.argv[5]) if len(sys.argv) > 5 else 64
    torch = import_module("torch")
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    timm = name.startswith("timm/")
    peer = (import_module("timm").create_model(f"hf_hub:{name}", pretrained=True, num_classes=0) if timm
            else import_module("transformers").AutoModel.from_pretrained(name)).eval()

    def seconds_of(*arguments: str | Path) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([lbpw, *arguments, "--threads", "1"], check=True, capture_output=True,
                       env={**os.environ, "LBPW_NETWORK_CACHE": "0"})
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    with tempfile.TemporaryDirectory() as scratch:
        root, files = Path(scratch), sorted(Path(data).glob("*/*"))
        for index, file in enumerate(files[::len(files) // count][:count]):
            for folder in ["all", "few"] if index < 4 else ["all"]:
                (root / folder / str(index % 2)).mkdir(parents=True, exist_ok=True)
                Image.open(file).convert("RGB").crop((0, 0, 224, 224)).save(root / folder / f"{index % 2}/{index}.png")
        seconds_of("train", root / "few", "--method", f"network:pooling=last:file={network}", "-o", root / "m.lbpm")
        few, ours = (seconds_of("features", root / "m.lbpm", root / folder, "-o", root / "f.npy", "--overwrite")
                     for folder in ("few", "all"))
        with open(root / "f.npy.rows.csv", encoding="utf-8") as rows:
            paths = [root / "all" / row["path"] for row in csv.DictReader(rows)]
        start, theirs = time.process_time(), []
        for first in range(0, count, 8):
            pixels = np.stack([np.asarray(Image.open(path), np.float32) for path in paths[first:first + 8]])
            batch = torch.tensor((pixels / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).float()
            answer = peer(batch.permute(0, 3, 1, 2))
            theirs.append((answer if timm else answer.pooler_output).numpy())
        print(json.dumps({"torch_ms": round(1000 * (time.process_time() - start) / count),
                          "lbpw_ms": round(1000 * (ours - few) / (count - 4)),
                          "largest_difference": float(abs(np.load(root / "f.npy") - np.concatenate(theirs)).max()),
                          "largest_feature": float(abs(np.concatenate(theirs)).max())}))


if __name__ == "__main__":
    main()
