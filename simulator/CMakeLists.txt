atrest_stage(simulator
  SOURCES embed.c simulator.c
  USES core geometry
  LIBRARIES mujoco::mujoco)
