atrest_test(save LIBRARIES atrest_pipeline test_harness)
target_link_options(test_save PRIVATE LINKER:--wrap=rename)
atrest_test(labels LIBRARIES atrest_pipeline test_harness)
atrest_test(own_points LIBRARIES atrest_pipeline test_harness)
atrest_test(trial LIBRARIES atrest_pipeline test_harness)
atrest_test(retry LIBRARIES atrest_pipeline test_harness)
target_link_options(test_retry PRIVATE LINKER:--wrap=solver_reseat,--wrap=solver_estimate)
atrest_test(variants LIBRARIES atrest atrest_pipeline atrest_examples test_harness)
atrest_test(usability LIBRARIES atrest atrest_examples atrest_simulator test_harness)
atrest_test(api LIBRARIES atrest atrest_examples test_harness Threads::Threads)
atrest_test(products LIBRARIES atrest atrest_examples atrest_simulator test_harness)
atrest_test(library LIBRARIES atrest atrest_pipeline test_harness)
atrest_test(reuse LIBRARIES atrest atrest_pipeline atrest_examples test_harness Threads::Threads)
atrest_test(refit LIBRARIES atrest atrest_examples atrest_mjcf_export test_harness)
atrest_test(stored_export LIBRARIES atrest test_harness)
target_compile_definitions(test_stored_export PRIVATE
  RELEASED_RESULT="${PROJECT_SOURCE_DIR}/tests/released/0.1/result")

atrest_test(decoder LIBRARIES atrest_examples atrest_simulator test_harness)
target_compile_definitions(test_decoder PRIVATE LIBRARY="$<TARGET_FILE:atrest>")
add_dependencies(test_decoder atrest)

add_test(NAME exports
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:atrest>
          -DHEADER=${PROJECT_SOURCE_DIR}/pipeline/include/atrest.h
          -P ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.cmake)

include(comma_locale.cmake)
make_comma_locale(${CMAKE_CURRENT_BINARY_DIR}/locales)
target_compile_definitions(test_api PRIVATE LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/locales")
