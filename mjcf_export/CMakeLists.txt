atrest_stage(mjcf_export
  SOURCES assets.c atlas.c contact_hull.c export.c feet.c files.c footprint.c mjcf.c parts.c
          physics.c pixel_samples.c texel_fit.c texture.c trim_mask.c visual.c
  USES core geometry scene simulator
  LIBRARIES PNG::PNG)
