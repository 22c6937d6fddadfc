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
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LBPW_PLUMBING REQUIRED IMPORTED_TARGET libhwy libhwy-contrib openblas lapacke matio libxxhash
  libtiff-4 libjpeg libpng libwebp libwebpdemux libexif libutf8proc xgboost)

# One source file each needs their headers.
pkg_check_modules(LBPW_OPENJPEG REQUIRED libopenjp2)
pkg_check_modules(LBPW_HDF5 REQUIRED hdf5)
find_path(LBPW_NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
# DCMTK's own CMake files insist on its command-line tools.
target_link_libraries(PkgConfig::LBPW_PLUMBING INTERFACE ${LBPW_OPENJPEG_LINK_LIBRARIES} ${LBPW_HDF5_LINK_LIBRARIES}
  charls dcmjpeg dcmdata oflog ofstd nifti2 z stb ${CMAKE_DL_LIBS})

# FFmpeg is loaded when a file needs it, so only its headers are used here.
pkg_check_modules(LBPW_FFMPEG REQUIRED libavformat libavcodec libavutil libswscale)
