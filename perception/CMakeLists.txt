atrest_stage(perception
  SOURCES cloud_view.c perception.c support.c
  USES core geometry scene)
