atrest_stage(scene
  SOURCES clouds.c observation.c seen_points.c
  USES core geometry)
