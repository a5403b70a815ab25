atrest_stage(scene
  SOURCES clouds.c
  USES core geometry)
