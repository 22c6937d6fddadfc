# Instruments the product. The tests are compiled as for the release, so the compiler's cache has them already.
foreach(target lbpw_core lbpw_figures lbpw_ui test_threads)
  if(NOT TARGET ${target})
    continue()
  endif()
  target_compile_options(${target} PRIVATE -g1 -UNDEBUG ${LBPW_SANITIZER_FLAGS})
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
  if(NOT target STREQUAL lbpw_core)
    target_compile_options(${target} PRIVATE -O0)
  endif()
endforeach()
target_link_options(lbpw_core INTERFACE ${LBPW_SANITIZER_FLAGS} -fuse-ld=mold)

# The linker keeps the first copy of an inline function, which must be the instrumented one.
foreach(library lbpw_core lbpw_figures lbpw_ui)
  target_link_options(${library} INTERFACE
    $<BUILD_INTERFACE:LINKER:--whole-archive,$<TARGET_FILE:${library}>,--no-whole-archive>)
endforeach()

if(TARGET test_threads)
  # oneTBB's templates share memory through its library, where the sanitiser cannot look.
  set_source_files_properties(core/base/parallel.cpp TARGET_DIRECTORY lbpw_core PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-sanitize=thread)
endif()
