# atrest_command_test(<name> ...): a test that runs the built command.
function(atrest_command_test name)
  atrest_test(${name} ${ARGN} atrest_examples test_harness)
  target_compile_definitions(test_${name} PRIVATE ATREST_COMMAND="$<TARGET_FILE:atrest_cli>")
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/cli)
  add_dependencies(test_${name} atrest_cli)
endfunction()

atrest_command_test(command LIBRARIES atrest_simulator)
atrest_command_test(subcommands LIBRARIES)
atrest_command_test(batch SOURCES ${PROJECT_SOURCE_DIR}/cli/workers.c LIBRARIES atrest)
if(TARGET atrest_view)
  atrest_command_test(viewer LIBRARIES PNG::PNG)
  add_dependencies(test_viewer atrest_view)
  set_tests_properties(viewer PROPERTIES SKIP_RETURN_CODE 77)
endif()

atrest_test(process SOURCES ${PROJECT_SOURCE_DIR}/cli/process.c
  LIBRARIES test_harness ${CMAKE_DL_LIBS})
target_include_directories(test_process PRIVATE ${PROJECT_SOURCE_DIR}/cli)

atrest_test(options LIBRARIES atrest_pipeline test_harness)
