foreach(name image mesh_file import)
  atrest_test(${name} SOURCES fixtures.c LIBRARIES atrest_scene_import test_harness)
endforeach()
