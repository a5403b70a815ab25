atrest_stage(validation
  SOURCES creep.c diagnosis.c drop.c geoms.c load.c options.c outline.c reference.c results.c run.c
          settle.c settle_suite.c slide.c isolated.c step_flags.c step_suite.c tested_model.c validate.c
          watch.c
  USES core geometry simulator)
