find_package(Qt6 REQUIRED COMPONENTS Widgets)

add_executable(test_window)
lbpw_sources(test_window .)
target_link_libraries(test_window PRIVATE lbpw_window_driver lbpw_test_support)
add_test(NAME ui.window COMMAND test_window)
# A dialog that no test expects would wait for ever.
set_tests_properties(ui.window PROPERTIES TIMEOUT 600)

# The threads of the job queue alone, which use no uninstrumented library.
add_executable(test_scheduler ${PROJECT_SOURCE_DIR}/ui/controllers/scheduler.cpp ${PROJECT_SOURCE_DIR}/core/base/job.cpp)
lbpw_sources(test_scheduler scheduler)
target_link_libraries(test_scheduler PRIVATE GTest::gtest_main)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_options(test_scheduler PRIVATE -fsanitize=thread -g1)
  target_link_options(test_scheduler PRIVATE -fsanitize=thread)
endif()
add_test(NAME ui.scheduler COMMAND test_scheduler)
# The sanitizer cannot start under some kernels' address randomisation. The stress test in ui.window still runs.
set_tests_properties(ui.scheduler PROPERTIES SKIP_REGULAR_EXPRESSION "unexpected memory mapping")

add_executable(take_screenshots)
lbpw_sources(take_screenshots screenshots)
target_link_libraries(take_screenshots PRIVATE lbpw_window_driver)
