atrest_stage(mjcf_export
  SOURCES assets.c contact_hull.c export.c feet.c parts.c physics.c spec.c
  USES core geometry simulator)
