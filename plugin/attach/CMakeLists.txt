atrest_stage(attach
  SOURCES attach.c keyframes.c
  USES core geometry simulator)
