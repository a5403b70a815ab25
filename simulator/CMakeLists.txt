atrest_stage(simulator
  SOURCES simulator.c
  USES core geometry
  LIBRARIES mujoco::mujoco)
