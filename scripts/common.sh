# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts: the project's root, and the Debian packages that each job needs.
set -euo pipefail

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
# So that the presets share what they compile alike.
export CCACHE_BASEDIR=$root

build_packages=(
  g++ cmake ninja-build ccache pkgconf
  libopencv-core-dev libopencv-imgproc-dev
  libavformat-dev libavcodec-dev libswscale-dev libtiff-dev libjpeg-dev libexif-dev libmatio-dev libcsv-dev
  libpng-dev libwebp-dev libstb-dev libxgboost-dev libdcmtk-dev libcharls-dev libnifti2-dev libopenjp2-7-dev libhdf5-dev
  libeigen3-dev libopenblas-dev liblapacke-dev libsvm-dev libhwy-dev libtbb-dev libboost-dev
  libcli11-dev nlohmann-json3-dev libfmt-dev libxxhash-dev libzstd-dev libutf8proc-dev
  qt6-base-dev qt6-svg-dev libqcustomplot-dev libgl-dev qt6-qpa-plugins
  fonts-liberation fonts-dejavu-core fonts-droid-fallback
)
test_packages=(
  libgtest-dev libgmock-dev librapidcheck-dev libopencv-imgcodecs-dev libopencv-videoio-dev locales python3-pandas libsvm-tools
  texlive-latex-recommended
)
benchmark_packages=(libopencv-imgcodecs-dev libbenchmark-dev libvlfeat-dev)
# This clang-tidy skips system headers, and so takes less than half the time of Debian 12's default one.
lint_packages=(clang-format clang-tidy-22 flake8 mypy shellcheck)
sanitizer_packages=(mold)
packaging_packages=(dpkg-dev file)

# Installs those of the named packages that are missing, unless the conda environment of environment.yml is active.
install_packages() {
  [[ ! -d ${CONDA_PREFIX:-/nonexistent}/share/lbpw-dependencies ]] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian. Carrying on, assuming that the equivalents of these are installed: $*" >&2
    return
  fi
  local missing=() as_root=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source must not stop an installation from the others.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}" >&2
}

# configure PRESET [CMAKE OPTION...]
configure() { cmake -S "$root" --preset "$@" --log-level=WARNING >/dev/null; }

# compile PRESET [BUILD OPTION...]
compile() { cmake --build "$root/build/$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "${@:2}"; }

# Installs ONNX Runtime in the build folder, so that the tests of networks run. They fetch no network.
prepare_runtime() {
  install_packages python3-venv
  export LBPW_ONNXRUNTIME=$root/build/lbpw/libonnxruntime.so LBPW_NETWORK_CACHE=0
  [[ -e $LBPW_ONNXRUNTIME ]] || XDG_DATA_HOME=$root/build "$root/app/python/lbpw/get_network.py" --runtime-only
}

# Makes the virtual environment that the Python extension is built and tested in. PYTHON names another interpreter.
environment=$root/build/release/venv
prepare_python() {
  install_packages python3-dev python3-venv
  [[ -x $environment/bin/pip ]] || "${PYTHON:-python3}" -m venv "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check --requirement "$root/tests/python/requirements.txt"
}
