atrest_stage(scene
  USES core geometry)
