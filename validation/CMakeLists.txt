atrest_stage(validation
  SOURCES advice.c capacity.c conditions.c cone_solver.c conveyors.c creep.c diagnosis.c drop.c edits.c evidence.c
          fault.c geoms.c holders.c hollows.c isolated.c load.c near_pairs.c options.c outline.c
          placing.c proof.c quick_forward.c reference.c remedies.c reshaping.c results.c retest.c roles.c run.c search.c
          settle.c settle_suite.c slide.c step_flags.c step_suite.c tested_model.c touch.c tuning.c
          validate.c visuals.c
  USES core geometry simulator)
