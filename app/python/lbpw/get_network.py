#!/usr/bin/env python3
"""Installs ONNX Runtime for this user, fetches a pretrained network from the model hub, and saves it as ONNX.

This file is also installed as a program by itself, so it imports nothing of its package. What it needs beyond Python's
own library goes into a virtual environment, in which it then runs again.
"""
import argparse
import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable, Sequence

RUNTIME = "onnxruntime>=1.21"
EXPORT_PACKAGES = ["huggingface_hub", "onnx>=1.16", "safetensors"]
PRODUCER = "lbpw-get-network"


class Graph:
    """An ONNX graph in the making. Its input is `image`, in batch × 3 × height × width, of any size."""

    def __init__(self, weights: dict[str, Any]) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.outputs: list[Any] = []

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node, and returns the name of its result. An input is such a name, or numbers."""
        import numpy as np
        from onnx import helper, numpy_helper

        names = []
        for value in inputs:
            if not isinstance(value, str):
                array = np.asarray(value)
                array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
                self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
                value = self.constants[-1].name
            names.append(value)
        result = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def output(self, name: str, value: str, shape: Sequence[int | str | None]) -> None:
        from onnx import TensorProto, helper

        self.nodes.append(helper.make_node("Identity", [value], [name]))
        self.outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", *shape]))

    def model(self, name: str, settings: dict[str, str]) -> Any:
        from onnx import TensorProto, helper

        image = helper.make_tensor_value_info("image", TensorProto.FLOAT, ["batch", 3, "height", "width"])
        model = helper.make_model(helper.make_graph(self.nodes, name, [image], self.outputs, self.constants),
                                  opset_imports=[helper.make_opsetid("", 17)], ir_version=8,
                                  producer_name=f"{PRODUCER} {name}")
        helper.set_model_props(model, settings)
        return model


def dinov2(add: Graph, config: dict[str, Any]) -> dict[str, str]:
    """The normalised tokens after each quarter of the blocks (Oquab et al., 2023), the class token first."""
    weights, width, heads = add.weights, config["hidden_size"], config["num_attention_heads"]
    patch, blocks = config["patch_size"], config["num_hidden_layers"]

    def linear(values: str, name: str, scale: Any = 1.0) -> str:
        product = add("MatMul", values, weights[f"{name}.weight"].T * scale)
        return add("Add", product, weights[f"{name}.bias"] * scale)

    def normalised(values: str, name: str) -> str:
        return add("LayerNormalization", values, weights[f"{name}.weight"], weights[f"{name}.bias"],
                   epsilon=float(config["layer_norm_eps"]))

    def by_head(values: str, order: list[int]) -> str:
        return add("Transpose", add("Reshape", values, [0, 0, heads, width // heads]), perm=order)

    projection = "embeddings.patch_embeddings.projection"
    patches = add("Conv", "image", weights[f"{projection}.weight"], weights[f"{projection}.bias"], strides=[patch] * 2)
    places = weights["embeddings.position_embeddings"]
    side = round((places.shape[1] - 1) ** 0.5)
    size = add("Concat", [1, width], add("Shape", patches, start=2), axis=0)
    fitted = add("Resize", places[0, 1:].T.reshape(1, width, side, side), "", "", size, mode="cubic")
    tokens = add("Transpose", add("Reshape", add("Add", patches, fitted), [0, width, -1]), perm=[0, 2, 1])
    batch = add("Concat", add("Shape", patches, end=1), [1, width], axis=0)
    tokens = add("Concat", add("Expand", weights["embeddings.cls_token"] + places[:, :1], batch), tokens, axis=1)

    for number in range(1, blocks + 1):
        block = f"encoder.layer.{number - 1}"
        values = normalised(tokens, f"{block}.norm1")
        query = by_head(linear(values, f"{block}.attention.attention.query", (width // heads) ** -0.5), [0, 2, 1, 3])
        key = by_head(linear(values, f"{block}.attention.attention.key"), [0, 2, 3, 1])
        value = by_head(linear(values, f"{block}.attention.attention.value"), [0, 2, 1, 3])
        values = add("MatMul", add("Softmax", add("MatMul", query, key)), value)
        values = add("Reshape", add("Transpose", values, perm=[0, 2, 1, 3]), [0, 0, width])
        tokens = add("Add", tokens,
                     linear(values, f"{block}.attention.output.dense", weights[f"{block}.layer_scale1.lambda1"]))
        values = linear(normalised(tokens, f"{block}.norm2"), f"{block}.mlp.fc1")
        values = add("Mul", add("Mul", values, add("Add", add("Erf", add("Div", values, 2 ** 0.5)), 1.0)), 0.5)
        tokens = add("Add", tokens, linear(values, f"{block}.mlp.fc2", weights[f"{block}.layer_scale2.lambda1"]))
        if number % (blocks // 4) == 0:
            add.output(f"block{number}", normalised(tokens, "layernorm"), ["tokens", width])
    return {"mean": "0.485,0.456,0.406", "std": "0.229,0.224,0.225"}


def resnet(add: Graph, config: dict[str, Any]) -> dict[str, str]:
    """The maps of the four stages (He et al., 2016)."""
    weights = add.weights

    def convolved(values: str, name: str, norm: str, stride: int = 1) -> str:
        scale = weights[f"{norm}.weight"] / (weights[f"{norm}.running_var"] + 1e-5) ** 0.5
        kernel = weights[f"{name}.weight"] * scale[:, None, None, None]
        return add("Conv", values, kernel, weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale,
                   strides=[stride] * 2, pads=[kernel.shape[-1] // 2] * 4)

    maps = add("Relu", convolved("image", "conv1", "bn1", 2))
    maps = add("MaxPool", maps, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage in range(1, 5):
        for block in (f"layer{stage}.0", f"layer{stage}.1"):
            shrinks = f"{block}.downsample.0.weight" in weights
            values = add("Relu", convolved(maps, f"{block}.conv1", f"{block}.bn1", 2 if shrinks else 1))
            shortcut = convolved(maps, f"{block}.downsample.0", f"{block}.downsample.1", 2) if shrinks else maps
            maps = add("Relu", add("Add", convolved(values, f"{block}.conv2", f"{block}.bn2"), shortcut))
        add.output(f"stage{stage}", maps, [len(weights[f"{block}.bn2.bias"]), None, None])
    return {name: ",".join(map(str, config["pretrained_cfg"][name])) for name in ("mean", "std")}


NETWORKS: dict[str, Callable[[Graph, dict[str, Any]], dict[str, str]]] = {
    "facebook/dinov2-small": dinov2, "timm/resnet18.a1_in1k": resnet}


def export(name: str, target: Path) -> None:
    import onnx
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    try:
        config, weights = (hf_hub_download(name, file) for file in ("config.json", "model.safetensors"))
    except Exception as error:  # The hub's client passes on those of whichever HTTP library it uses.
        raise OSError(f"{name} could not be fetched from the model hub: {error}") from error
    graph = Graph(load_file(weights))
    settings = NETWORKS[name](graph, json.loads(Path(config).read_text()))
    unfinished = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        onnx.save(graph.model(name, settings), unfinished, "protobuf")
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)
    print(f"Saved {target}. Use it as in: lbpw evaluate DATA --method auto:network={target}")


def link_runtime(folder: Path) -> None:
    """Puts a link to the wheel's library where the programs look for it."""
    package = importlib.util.find_spec("onnxruntime")
    origin = package and package.origin
    libraries = sorted(Path(origin).parent.glob("capi/libonnxruntime.so*")) if origin else []
    if not libraries:
        raise OSError("ONNX Runtime's package for this machine holds no library. See docs/networks.md for other ways.")
    link, fresh = folder / "libonnxruntime.so", folder / f".link{os.getpid()}"
    fresh.symlink_to(os.path.relpath(libraries[-1], folder))
    fresh.replace(link)
    print(f"ONNX Runtime is installed in {folder}.")


def install(environment: Path, exporting: bool) -> Path:
    """Returns the environment's interpreter."""
    python = environment / "bin" / "python"
    if not (python.exists() and (environment / "bin" / "pip").exists()):
        environment.parent.mkdir(parents=True, exist_ok=True)
        if subprocess.run([sys.executable, "-m", "venv", "--clear", environment]).returncode != 0:
            raise OSError("Python could not make a virtual environment. On Debian, run: apt-get install python3-venv")
    packages = [RUNTIME, *EXPORT_PACKAGES] if exporting else ["--no-deps", RUNTIME]
    print("Installing ONNX Runtime" + (" and the model hub's client" if exporting else "") + " with pip", flush=True)
    if subprocess.run([python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile",
                       *packages]).returncode != 0:
        raise OSError("pip could not install the packages.")
    return python


def target_for(name: str, given: Path | None) -> Path:
    """It replaces only an earlier export of the same network."""
    target = given or Path(name.split("/")[1].split(".")[0] + ".onnx")
    if target.is_dir() or not os.access(target.parent, os.W_OK):
        raise OSError(f"{target} must name a file in a folder that exists and can be written.")
    if target.exists():
        with target.open("rb") as file:
            if f"{PRODUCER} {name}".encode() not in file.read(128):
                raise OSError(f"{target} exists, and is no export of {name}. Name another file with -o.")
    return target


def main() -> int:
    parser = argparse.ArgumentParser(prog=PRODUCER, description=(__doc__ or "").splitlines()[0])
    wanted = parser.add_mutually_exclusive_group(required=True)
    wanted.add_argument("network", nargs="?", choices=list(NETWORKS), help="its name on huggingface.co")
    wanted.add_argument("--runtime-only", action="store_true", help="for an ONNX file that you have already")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.onnx", help="default: its name, in this folder")
    parser.add_argument("--installed", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share").resolve() / "lbpw"
    try:
        target = target_for(arguments.network, arguments.output) if arguments.network else None
        if not arguments.installed:
            python = install(folder / "runtime", not arguments.runtime_only)
            return subprocess.run([python, "-I", __file__, "--installed", *sys.argv[1:]]).returncode
        link_runtime(folder)
        if target:
            export(arguments.network, target)
    except OSError as error:
        print(f"{PRODUCER}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
