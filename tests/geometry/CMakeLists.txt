foreach(name depth_buffer distance enclosed flat_polygon hull mass primitive search voxels)
  atrest_test(${name} LIBRARIES atrest_geometry test_harness)
endforeach()
