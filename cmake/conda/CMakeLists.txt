# The four small libraries that environment.yml cannot give, built from the upstream sources that Debian keeps.
cmake_minimum_required(VERSION 3.25)
project(lbpw-dependencies LANGUAGES C CXX)

include(FetchContent)
function(fetch name file hash)
  FetchContent_Declare(${name} URL ${DEBIAN_MIRROR}/pool/main/${file} URL_HASH SHA256=${hash} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  set(${name} ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()
fetch(csv libc/libcsv/libcsv_3.0.3+dfsg.orig.tar.gz
  06fddfaca720a4be7603bad63eb1833bca5b6c5a69b42b1c518a02cda2a73aef)
fetch(nifti n/nifticlib/nifticlib_3.0.1.orig.tar.gz
  868b611b5f8a3a73809436c9072db50db4975615905f0bd5fb7b1432e6d24b37)
fetch(stb libs/libstb/libstb_0.0~git20241109.5c20573+ds.orig.tar.xz
  a3a5820445a7dd063516bb542a5cd54ced8efc9c5a30bfbaae1bab6dec2c1a74)
fetch(plot q/qcustomplot/qcustomplot_2.1.1+dfsg1.orig.tar.xz
  7d8ec48b42900cb4a1ceb33cf77d7ff714b65e1342f89338c1a5aa7ac91759aa)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-O1 -w)

add_library(csv STATIC ${csv}/libcsv.c)
target_include_directories(csv PRIVATE ${csv})
install(FILES ${csv}/csv.h TYPE INCLUDE)

add_library(nifti2 STATIC ${nifti}/nifti2/nifti2_io.c ${nifti}/znzlib/znzlib.c)
target_include_directories(nifti2 PRIVATE ${nifti}/znzlib)
install(DIRECTORY ${nifti}/nifti2/ ${nifti}/znzlib/ DESTINATION include/nifti FILES_MATCHING PATTERN *.h)

file(CONFIGURE OUTPUT stb.c CONTENT "#define STB_IMAGE_IMPLEMENTATION\n#include \"${stb}/stb_image.h\"\n")
add_library(stb STATIC ${PROJECT_BINARY_DIR}/stb.c)
install(FILES ${stb}/stb_image.h DESTINATION include/stb)

install(TARGETS csv nifti2 stb)

find_package(Qt6 REQUIRED COMPONENTS Widgets PrintSupport)
add_library(QCustomPlotQt6 STATIC ${plot}/qcustomplot.cpp ${plot}/qcustomplot.h)
set_target_properties(QCustomPlotQt6 PROPERTIES AUTOMOC ON)
target_link_libraries(QCustomPlotQt6 PUBLIC Qt6::Widgets Qt6::PrintSupport)
install(FILES ${plot}/qcustomplot.h TYPE INCLUDE)
install(TARGETS QCustomPlotQt6 EXPORT QCustomPlotQt6Config INCLUDES DESTINATION include)
install(EXPORT QCustomPlotQt6Config NAMESPACE QCustomPlotQt6:: DESTINATION lib/cmake/QCustomPlotQt6)

# The other scripts know the environment by this folder.
install(FILES ${plot}/GPL.txt ${csv}/COPYING.LESSER ${nifti}/LICENSE DESTINATION share/lbpw-dependencies)
