atrest_stage(mjcf_export
  SOURCES assets.c atlas.c contact_hull.c contact_profile.c export.c feet.c files.c footprint.c
          inpaint.c mjcf.c model_build.c pixel_samples.c scenery_views.c texel_fit.c texture.c
          trim_mask.c visual.c
  USES core geometry scene simulator
  LIBRARIES PNG::PNG)
