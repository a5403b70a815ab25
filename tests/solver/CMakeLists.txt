foreach(name completion derivatives exact forces hollows linear previous review scenery sparcs start)
  atrest_test(${name} LIBRARIES atrest_solver atrest_examples atrest_scene_import atrest_perception test_harness)
endforeach()
atrest_test(scenes LIBRARIES atrest_pipeline atrest_examples test_harness)
