atrest_stage(report
  SOURCES report.c
  USES core geometry
  LIBRARIES atrest::jansson)
