# The tests in which threads share the pool, a cache or the window's queue of jobs, without the rest of the window.
find_package(Qt6 REQUIRED COMPONENTS Core)

set(controllers ${PROJECT_SOURCE_DIR}/ui/controllers)
add_executable(test_threads main.cpp ../core/base/job_test.cpp ../core/dataset/corpus_test.cpp
  ../core/tasks/contract_test.cpp ../ui/jobs_test.cpp ${controllers}/job_queue.cpp ${controllers}/job_slot.cpp)
lbpw_sources(test_threads)
set_target_properties(test_threads PROPERTIES AUTOMOC ON)
target_link_libraries(test_threads PRIVATE lbpw_test_support Qt6::Core)
add_test(NAME threads COMMAND test_threads
  --gtest_filter=ParallelFor.*:Loading.*:JobQueue.*:*TheModelIsTheSameAtAnyNumberOfThreads*:*RunsAreTheSame*)
set_tests_properties(threads PROPERTIES
  ENVIRONMENT "TSAN_OPTIONS=halt_on_error=1 suppressions='${CMAKE_CURRENT_SOURCE_DIR}/races.supp'")
