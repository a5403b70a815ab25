atrest_stage(sensor
  SOURCES reading.c sensor.c
  USES core geometry simulator)
