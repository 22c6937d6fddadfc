include(${PROJECT_SOURCE_DIR}/cmake/CoreDependencies.cmake)
lbpw_find_opencv(opencv_imgcodecs)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Compiling the tests takes far longer than running them.
add_compile_options(-O0)
if(LBPW_SANITIZER_FLAGS MATCHES address)
  # As Eigen allocates in the instrumented core, which frees the tests' matrices.
  add_compile_definitions(EIGEN_MALLOC_ALREADY_ALIGNED=0)
endif()

add_library(lbpw_test_support STATIC)
lbpw_sources(lbpw_test_support support)
target_link_libraries(lbpw_test_support PUBLIC lbpw::core GTest::gmock opencv_imgproc opencv_imgcodecs opencv_videoio
  PkgConfig::LBPW_PLUMBING)

# What scripts/sanitize builds.
add_custom_target(sanitized_tests)

add_subdirectory(core)
add_subdirectory(fixtures)
if(LBPW_APPS)
  add_subdirectory(ui/figures)
  add_subdirectory(app)
  add_subdirectory(ui)
  add_dependencies(sanitized_tests test_figures test_window)
endif()
if(LBPW_SANITIZER_FLAGS MATCHES thread)
  add_subdirectory(threads)
endif()
