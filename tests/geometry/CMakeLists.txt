foreach(name distance enclosed flat_polygon hull mass primitive voxels)
  atrest_test(${name} LIBRARIES atrest_geometry test_harness)
endforeach()
