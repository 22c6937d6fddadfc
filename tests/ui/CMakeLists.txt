find_package(Qt6 REQUIRED COMPONENTS Widgets)

add_executable(test_window)
lbpw_sources(test_window .)
target_link_libraries(test_window PRIVATE lbpw_window_driver lbpw_test_support)
target_compile_definitions(test_window PRIVATE LBPW_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
add_test(NAME ui.window COMMAND test_window)
# A dialog that no test expects would wait for ever. The cost starts this longest suite first.
set_tests_properties(ui.window PROPERTIES TIMEOUT 2400 COST 100 LABELS ui)

add_executable(take_screenshots)
lbpw_sources(take_screenshots screenshots)
target_link_libraries(take_screenshots PRIVATE lbpw_window_driver)
