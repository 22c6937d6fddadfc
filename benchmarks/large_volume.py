"""large_volume.py LBPW FOLDER [SIDE [SECTIONS [masks]]]: segments rods and grains, 1024 cubed unless told otherwise.

It learns from the sample's strokes, or from a mask, and reports the time, the peak memory and the accuracy.
"""
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray


def mirrored(small: NDArray[Any], side: int, sections: int) -> Iterator[NDArray[Any]]:
    for z in np.pad(np.arange(len(small)), (0, sections), mode="reflect")[:sections]:
        yield np.pad(small[z], (0, side), mode="reflect")[:side, :side]


def main(lbpw: str, folder: str, side: str = "1024", sections: str = "1024", labels: str = "strokes") -> None:
    root, width, depth = Path(folder), int(side), int(sections)
    subprocess.run([lbpw, "sample", root / "solids", "--volumes", "--task", "segment"], check=True, capture_output=True)
    data = root / "solids"
    if labels == "masks":
        subprocess.run([lbpw, "sample", root / "other", "--volumes", "--task", "segment", "--seed", "2"], check=True,
                       capture_output=True)
        data = shutil.copytree(root / "other/test", root / "masked", dirs_exist_ok=True)
    trained = subprocess.run([lbpw, "train", data, "-o", root / "m.lbpm", "--json"], check=True, capture_output=True)
    image, truth = (tifffile.imread(root / "solids/test" / part / "solids.tif") for part in ("images", "masks"))
    tifffile.imwrite(root / "large.tif", mirrored(image, width, depth), shape=(depth, width, width), dtype=np.uint8,
                     imagej=True, resolution=(0.5, 0.5), metadata={"axes": "ZYX", "spacing": 3, "unit": "um"})
    run = subprocess.Popen([lbpw, "predict", root / "m.lbpm", root / "large.tif", "--maps", root / "maps", "--objects",
                            root / "objects.csv"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(run.pid, 0)
    if status != 0:
        sys.exit("lbpw predict failed.")
    with tifffile.TiffFile(root / "maps/large.tif") as found:
        right = [(page.asarray() == own).mean() for page, own in zip(found.pages, mirrored(truth, width, depth))]
    print(json.dumps({"size": [width, width, depth], "plan": json.loads(trained.stdout)["plan"]["text"],
                      "right": np.mean(right), "worst_section": min(right), "peak_mib": usage.ru_maxrss // 1024,
                      "cpu_seconds": usage.ru_utime + usage.ru_stime}))


if __name__ == "__main__":
    main(*sys.argv[1:])
