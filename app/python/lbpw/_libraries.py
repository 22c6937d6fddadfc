"""Loads the extension, and names the Debian package of a system library that is missing."""
import ctypes
import importlib
import os
import re

PACKAGES = {
    "libopencv_core": "libopencv-core406", "libopencv_imgproc": "libopencv-imgproc406", "libtbb": "libtbb12",
    "libfmt": "libfmt9", "libhwy": "libhwy1", "libhwy_contrib": "libhwy1", "libopenblas": "libopenblas0",
    "liblapacke": "liblapacke", "libmatio": "libmatio11", "libxxhash": "libxxhash0", "libtiff": "libtiff6",
    "libjpeg": "libjpeg62-turbo", "libpng16": "libpng16-16", "libwebp": "libwebp7", "libwebpdemux": "libwebpdemux2",
    "libexif": "libexif12", "libutf8proc": "libutf8proc2", "libxgboost": "libxgboost0", "libstb": "libstb0",
    "libsvm": "libsvm3", "libcsv": "libcsv3", "libopenjp2": "libopenjp2-7", "libhdf5_serial": "libhdf5-103-1",
    "libnifti2": "libnifti2-2", "libznz": "libznz3", "libzstd": "libzstd1",
    "libcharls": "libcharls2", **dict.fromkeys(["libdcmjpeg", "libdcmdata", "liboflog", "libofstd"], "libdcmtk17"),
}


def blas_is_shared() -> bool:
    """Whether NumPy, or anything else, uses the system's OpenBLAS already."""
    importlib.import_module("numpy")
    try:
        ctypes.CDLL("libopenblas.so.0", os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


try:
    shared = blas_is_shared()
    core = importlib.import_module("lbpw._core")
    if not shared:
        core.use_fastest_blas()
except ImportError as error:
    missing = re.match(r"(lib[\w+-]+)\.so", str(error))
    if missing is None or missing[1] not in PACKAGES:
        raise
    raise ImportError(f"lbpw needs the system library {missing[1]}. "
                      f"On Debian 12, run: apt-get install {PACKAGES[missing[1]]}") from error
