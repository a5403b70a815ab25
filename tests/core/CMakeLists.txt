atrest_test(arena LIBRARIES atrest_core test_harness)
atrest_test(parallel LIBRARIES atrest_core test_harness)
target_link_options(test_parallel PRIVATE LINKER:--wrap=pthread_create)
