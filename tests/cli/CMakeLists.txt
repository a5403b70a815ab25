atrest_test(command LIBRARIES atrest_examples atrest_simulator test_harness)
target_compile_definitions(test_command PRIVATE ATREST_COMMAND="$<TARGET_FILE:atrest_cli>")
add_dependencies(test_command atrest_cli)

atrest_test(process SOURCES ${PROJECT_SOURCE_DIR}/cli/process.c
  LIBRARIES test_harness ${CMAKE_DL_LIBS})
target_include_directories(test_process PRIVATE ${PROJECT_SOURCE_DIR}/cli)
