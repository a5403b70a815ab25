atrest_stage(geometry
  SOURCES hull.c mass.c mesh.c polygon.c union.c vec.c
  USES core
  LIBRARIES atrest::qhull)
