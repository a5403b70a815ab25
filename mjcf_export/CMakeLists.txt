file(GLOB sources CONFIGURE_DEPENDS *.c)
atrest_stage(mjcf_export
  SOURCES ${sources}
  USES core geometry scene simulator
  LIBRARIES PNG::PNG)
