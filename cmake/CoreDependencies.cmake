# Debian keeps OpenCV's own CMake files in libopencv-dev, which would bring in every module and Qt 5.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
function(lbpw_find_opencv module)
  find_library(${module}_LIBRARY ${module} REQUIRED)
  if(NOT TARGET ${module})
    add_library(${module} SHARED IMPORTED)
    set_target_properties(${module} PROPERTIES
      IMPORTED_LOCATION ${${module}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${OPENCV_INCLUDE_DIR})
  endif()
endfunction()
lbpw_find_opencv(opencv_core)
lbpw_find_opencv(opencv_imgproc)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Iconv REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LBPW_PLUMBING REQUIRED IMPORTED_TARGET libhwy libhwy-contrib openblas libxxhash libzstd zlib
  libtiff-4 libjpeg libpng libwebp libwebpdemux libexif libutf8proc xgboost)
# The kernels keep vectors in arrays, which those of no fixed size cannot be. Arm gets NEON.
target_compile_definitions(PkgConfig::LBPW_PLUMBING INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# Not every system has pkg-config files for these, and DCMTK's own CMake files insist on its command-line tools.
foreach(name charls csv dcmjpeg dcmdata oflog ofstd hdf5 lapacke matio nifti2 stb svm)
  find_library(LBPW_${name}_LIBRARY ${name} PATH_SUFFIXES hdf5/serial REQUIRED)
  target_link_libraries(PkgConfig::LBPW_PLUMBING INTERFACE ${LBPW_${name}_LIBRARY})
endforeach()
target_link_libraries(PkgConfig::LBPW_PLUMBING INTERFACE ${Iconv_LIBRARIES} ${CMAKE_DL_LIBS})
find_path(LBPW_SVM_INCLUDE_DIR svm.h PATH_SUFFIXES libsvm REQUIRED)
target_include_directories(PkgConfig::LBPW_PLUMBING INTERFACE ${LBPW_SVM_INCLUDE_DIR})

# One source file each needs their headers.
pkg_check_modules(LBPW_OPENJPEG REQUIRED libopenjp2)
target_link_libraries(PkgConfig::LBPW_PLUMBING INTERFACE ${LBPW_OPENJPEG_LINK_LIBRARIES})
find_path(LBPW_HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_path(LBPW_NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)

# FFmpeg is loaded when a file needs it, so only its headers are used here.
pkg_check_modules(LBPW_FFMPEG REQUIRED libavformat libavcodec libavutil libswscale)
