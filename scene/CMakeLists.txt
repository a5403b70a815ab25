atrest_stage(scene
  SOURCES clouds.c observation.c
  USES core geometry)
