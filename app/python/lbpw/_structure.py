"""Learned structures as arrays, code maps and drawings."""
from __future__ import annotations

import html
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lbpw import _core
from lbpw._base import control_of
from lbpw._images import Array, ChannelAxis, Image, source_of


@dataclass(frozen=True)
class Structure:
    """The neighbours of one code; the k-th gives bit k. It draws itself in a notebook, and `np.asarray` gives offsets.

    Attributes
    ----------
    name : str
        The patch or the part of the method that it belongs to.
    neighbours : list
        As the command line's JSON has them: [dx, dy], [dx, dy, dt] or [dx, dy, dt, scale, kind, channel].
    """

    name: str
    neighbours: list[list[Any]]
    _context: dict[str, Any] = field(repr=False, compare=False)
    _channel_axis: ChannelAxis = field(repr=False, compare=False)

    def _complete(self) -> list[list[Any]]:
        return [one + [0, 0, 0, 1, "sign", "grey"][len(one):] for one in self.neighbours]

    @property
    def offsets(self) -> Array:
        """A row of (dx, dy, dt) for each bit, in pixels and frames: x to the right, y down."""
        return np.array([(dx * scale, dy * scale, dt) for dx, dy, dt, scale, _, _ in self._complete()])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.offsets, dtype)

    def code_map(self, image: Image, *, lower: bool = False) -> Array:
        """The code of each pixel of an image, prepared as the training images were and mirrored past its edges.

        `lower` gives the second of a ternary structure's two codes. The parts of "auto" also code smaller copies of
        the image; this is the code at full size.
        """
        structure = json.dumps({**self._context, "neighbours": self.neighbours})
        return _core.code_map(structure, source_of(image, channel_axis=self._channel_axis), int(lower), control_of())

    def _repr_svg_(self) -> str:
        """A grid for each frame, scale and kind of bit, with the number of each bit in its neighbour's cell."""
        cell, gap, top = 28, 16, 22
        panels: dict[tuple[Any, ...], dict[tuple[int, int], int]] = {}
        for bit, (dx, dy, *panel) in enumerate(self._complete()):
            panels.setdefault(tuple(panel), {})[dx, dy] = bit
        radius = max(2, *(abs(step) for one in self.neighbours for step in one[:2]))
        side = (2 * radius + 1) * cell
        shapes = [f'<text x="{gap / 2}" y="15" font-weight="bold">{html.escape(self.name)}</text>']
        for place, ((dt, scale, kind, channel), bits) in enumerate(sorted(panels.items())):
            left = gap // 2 + place * (side + gap)
            for dx, dy in np.ndindex(2 * radius + 1, 2 * radius + 1):
                x, y, offset = left + dx * cell, top + dy * cell, (dx - radius, dy - radius)
                fill = "#0072b2" if offset in bits else "#999" if offset == (0, 0) and dt == 0 else "#eee"
                shapes.append(f'<rect x="{x}" y="{y}" width="{cell}" height="{cell}" fill="{fill}" stroke="#fff"/>')
                if offset in bits:
                    shapes.append(f'<text x="{x + cell / 2}" y="{y + 18}" text-anchor="middle" fill="#fff">'
                                  f'{bits[offset]}</text>')
            words = [f"t{dt:+}" * (dt != 0), f"×{scale}" * (scale != 1), kind * (kind != "sign"),
                     channel * (channel != "grey")]
            shapes.append(f'<text x="{left}" y="{top + side + 15}" font-size="11">'
                          f'{html.escape(" ".join(filter(None, words)))}</text>')
        width, height = max(len(panels) * (side + gap), gap + 8 * len(self.name)), top + side + 22
        return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
                f'font-size="12"><rect width="{width}" height="{height}" fill="#fff"/>{"".join(shapes)}</svg>')


def space_of(neighbourhood: str, coding: str = "binary", threshold: float = 0) -> dict[str, Any]:
    return {"neighbourhood": neighbourhood, "layout": "whole", "coding": coding, "threshold": threshold,
            "shared": False}


def grid_of(codes: dict[str, Any]) -> dict[str, Any]:
    """The codes of a segmenter or an inspector, in the form of a classifier's."""
    wide = {"clips": False, "colour": codes["colour"], "thresholds": np.frombuffer(codes["thresholds"], "<f4").tolist()}
    return {"space": {**space_of("wide"), "wide": wide},
            "structures": [one["neighbours"] for one in codes.get("structures", [])]}


def structures_of(summary: dict[str, Any], channel_axis: ChannelAxis) -> list[Structure]:
    reading = {"preprocessing": summary["experiment"]["preprocessing"], "white": summary["white"]}
    learned = summary.get("learned", {})
    if "bank" not in learned:
        grid = grid_of(summary["codes"]) if "codes" in summary else learned.get("grid", {"structures": []})
        return [Structure(f"Structure {index}", neighbours, {**reading, "space": grid["space"]}, channel_axis)
                for index, neighbours in enumerate(grid["structures"])]
    found = []
    parts = [part for part in learned["bank"]["parts"] if part["weight"] > 0 and part["structures"]]
    for part, stored in zip(parts, summary["coded_parts"], strict=True):
        for index, (neighbours, codings) in enumerate(zip(part["structures"], part["codings"])):
            if "spaces" in stored:
                space = stored["spaces"][index]
            else:  # Cells have several codes of one ring; this is the first.
                ring = next(one for one in stored["basis"]["fields"] if one["coding"] == codings.split(",")[0])
                space = space_of(part["neighbourhood"], ring["coding"], ring["threshold"])
            context = {**reading, "space": space, "levelled": summary["levelled"]}
            found.append(Structure(f"{part['name']}, {codings}", neighbours, context, channel_axis))
    return found
