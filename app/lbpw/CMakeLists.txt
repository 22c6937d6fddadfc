find_package(CLI11 REQUIRED)

add_executable(lbpw)
lbpw_sources(lbpw RECURSE .)
target_compile_definitions(lbpw PRIVATE LBPW_VERSION="${PROJECT_VERSION}")
target_link_libraries(lbpw PRIVATE lbpw::core lbpw_figures CLI11::CLI11)
