# The compiler and the libraries, for a system other than Debian. docs/install.md has the steps.
name: lbpw
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=14
  - binutils
  - cmake>=3.25
  - ninja
  - ccache
  - pkg-config
  - python>=3.10
  # The core
  - charls
  - dcmtk
  - eigen=3.4
  - ffmpeg
  - fmt
  - hdf5
  - libboost-headers
  - libexif
  - libhwy
  - libjpeg-turbo
  - libmatio
  - libopencv=4
  - libpng
  - libsvm
  - libtiff
  - libutf8proc
  - libwebp-base
  - libxgboost=*=cpu*
  - nlohmann_json
  - openblas
  - openjpeg
  - tbb-devel
  - xxhash
  - zlib
  - zstd
  # The programs
  - cli11
  - libgl-devel
  - qt6-main
  # The tests
  - gmock
  - gtest
  - rapidcheck
