# Runs the real lbpw through a shell.
add_executable(test_lbpw)
lbpw_sources(test_lbpw .)
add_dependencies(test_lbpw lbpw)
target_compile_definitions(test_lbpw PRIVATE LBPW_PROGRAM="$<TARGET_FILE:lbpw>")
target_link_libraries(test_lbpw PRIVATE lbpw_figures lbpw_test_support GTest::gmock_main)
add_test(NAME app.lbpw COMMAND test_lbpw)
