atrest_stage(validation
  SOURCES capacity.c conditions.c creep.c diagnosis.c drop.c evidence.c geoms.c isolated.c load.c
          options.c outline.c reference.c results.c run.c settle.c settle_suite.c slide.c
          step_flags.c step_suite.c tested_model.c validate.c
  USES core geometry simulator)
