set(libraries atrest_perception atrest_examples atrest_scene_import test_harness)
atrest_test(perception LIBRARIES ${libraries})
atrest_test(surroundings LIBRARIES ${libraries})
atrest_test(segmentation LIBRARIES ${libraries})
