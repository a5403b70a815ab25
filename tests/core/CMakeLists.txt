atrest_test(arena LIBRARIES atrest_core test_harness)
