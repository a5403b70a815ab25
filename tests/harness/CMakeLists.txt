add_library(test_harness STATIC blocks.c command.c sandbox.c snapshot.c)
target_include_directories(test_harness PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_harness PUBLIC atrest_scene atrest::cmocka)
