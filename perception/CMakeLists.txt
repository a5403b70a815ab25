file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
atrest_stage(perception
  SOURCES ${sources}
  USES core geometry scene)
