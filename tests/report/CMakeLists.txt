atrest_test(report LIBRARIES atrest_report test_harness)
