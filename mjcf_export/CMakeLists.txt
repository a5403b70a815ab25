atrest_stage(mjcf_export
  SOURCES assets.c contact_hull.c export.c feet.c files.c mjcf.c parts.c physics.c text.c visual.c
  USES core geometry simulator
  LIBRARIES PNG::PNG)
