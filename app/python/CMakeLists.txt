find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "Python's headers are missing. On Debian, run: apt-get install python3-dev")
endif()
# NumPy 2 needs a newer pybind11 than Debian 12's, so it comes from the interpreter's own packages.
execute_process(COMMAND ${Python_EXECUTABLE} -c "import pybind11; print(pybind11.get_include(), end='')"
  OUTPUT_VARIABLE pybind11_headers COMMAND_ERROR_IS_FATAL ANY)
find_package(TBB REQUIRED)

Python_add_library(lbpw_python MODULE WITH_SOABI)
lbpw_sources(lbpw_python .)
# `evaluate` answers in the command line's own fields.
target_sources(lbpw_python PRIVATE ../lbpw/output/result_json.cpp)
target_include_directories(lbpw_python SYSTEM PRIVATE ${pybind11_headers})
target_compile_definitions(lbpw_python PRIVATE LBPW_VERSION="${PROJECT_VERSION}")
target_link_options(lbpw_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(lbpw_python PRIVATE lbpw::core TBB::tbb)
set_target_properties(lbpw_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ON CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/lbpw)

# With the sources linked beside the extension, python/ in the build folder holds the whole package.
file(GLOB modules CONFIGURE_DEPENDS lbpw/*.py)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python/lbpw)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${PROJECT_BINARY_DIR}/python/lbpw/${name} SYMBOLIC)
endforeach()

install(TARGETS lbpw_python LIBRARY DESTINATION lbpw COMPONENT python EXCLUDE_FROM_ALL)
