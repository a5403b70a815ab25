atrest_test(generator LIBRARIES atrest_examples atrest_scene_import test_harness)

add_test(NAME example_command COMMAND atrest-example tower --seed 3 --objects 2 --views 2 -o tower)
set_tests_properties(example_command PROPERTIES
  PASS_REGULAR_EXPRESSION "^tower/scene.json: 2 objects, 2 views\n$")
add_test(NAME example_usage COMMAND atrest-example tower --seed many -o tower)
set_tests_properties(example_usage PROPERTIES
  PASS_REGULAR_EXPRESSION "--seed is \"many\"; give a whole number")
