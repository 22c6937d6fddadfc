include(${PROJECT_SOURCE_DIR}/cmake/CoreDependencies.cmake)

add_library(lbpw_core STATIC)
add_library(lbpw::core ALIAS lbpw_core)
lbpw_sources(lbpw_core RECURSE .)
target_include_directories(lbpw_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_source_files_properties(codecs/jpeg2000_reader.cpp codecs/matlab_reader.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${LBPW_OPENJPEG_INCLUDE_DIRS};${LBPW_HDF5_INCLUDE_DIR}")
set_source_files_properties(codecs/nifti_file.cpp PROPERTIES INCLUDE_DIRECTORIES ${LBPW_NIFTI_INCLUDE_DIR})
target_compile_features(lbpw_core PUBLIC cxx_std_20)
target_compile_options(lbpw_core PRIVATE ${LBPW_CORE_FLAGS})
target_compile_definitions(lbpw_core PRIVATE EIGEN_USE_BLAS EIGEN_DONT_PARALLELIZE)
target_link_libraries(lbpw_core
  PUBLIC opencv_core nlohmann_json::nlohmann_json fmt::fmt
  PRIVATE opencv_imgproc Eigen3::Eigen TBB::tbb PkgConfig::LBPW_PLUMBING)

include(${PROJECT_SOURCE_DIR}/cmake/EmbedPresets.cmake)
lbpw_embed_presets(lbpw_core)
