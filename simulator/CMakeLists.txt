atrest_stage(simulator
  SOURCES embed.c plugins.c simulator.c
  USES core geometry
  LIBRARIES mujoco::mujoco ${CMAKE_DL_LIBS})
