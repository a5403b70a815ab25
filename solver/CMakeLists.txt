file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
atrest_stage(solver
  SOURCES ${sources}
  USES core geometry scene)
target_compile_options(atrest_solver PRIVATE -fno-trapping-math)  # lets loops with divisions vectorise
