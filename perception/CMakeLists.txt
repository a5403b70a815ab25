atrest_stage(perception
  SOURCES cloud_view.c noise.c perception.c support.c
  USES core geometry scene)
