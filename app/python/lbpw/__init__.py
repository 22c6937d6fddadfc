"""Learned Local Binary Patterns, with scikit-learn's manners.

An image is a path, or an array of rows × columns (× bands, with colour as RGB). `images` is a list of them, or one
stacked array. A `Volume` may stand wherever an image does.
"""
from lbpw import _libraries  # noqa: F401  Loads the extension first, so that a failure is explained.
from lbpw._base import LBPWarning
from lbpw._classifier import LBPClassifier
from lbpw._core import version as __version__
from lbpw._evaluation import Evaluation, evaluate
from lbpw._features import LBPFeatures
from lbpw._images import Volume
from lbpw._inspector import LBPInspector
from lbpw._loading import load
from lbpw._patterns import local_binary_pattern
from lbpw._regressor import LBPRegressor
from lbpw._segmenter import LBPSegmenter
from lbpw._structure import Structure

__all__ = ["Evaluation", "LBPClassifier", "LBPFeatures", "LBPInspector", "LBPRegressor", "LBPSegmenter",
           "LBPWarning", "Structure", "Volume", "__version__", "evaluate", "load", "local_binary_pattern"]
