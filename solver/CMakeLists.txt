file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
atrest_stage(solver
  SOURCES ${sources}
  USES core geometry scene
  LIBRARIES atrest::camd)
target_compile_options(atrest_solver PRIVATE -fno-trapping-math)  # lets loops with divisions vectorise
