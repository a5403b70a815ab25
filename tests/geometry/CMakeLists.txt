foreach(name distance flat_polygon hull mass)
  atrest_test(${name} LIBRARIES atrest_geometry test_harness)
endforeach()
