atrest_stage(validation
  SOURCES creep.c outline.c settle.c
  USES core geometry simulator)
