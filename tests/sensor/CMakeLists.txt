find_package(Threads REQUIRED)

atrest_test(sensor LIBRARIES atrest_sensor test_harness Threads::Threads)
