file(GLOB sources CONFIGURE_DEPENDS *.c)
atrest_stage(report
  SOURCES ${sources}
  USES core geometry scene simulator validation
  LIBRARIES JPEG::JPEG)
