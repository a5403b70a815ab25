atrest_stage(examples
  SOURCES bin.c draft.c flaws.c generator.c heaps.c layouts.c physics.c pile.c render.c
          scene_files.c solids.c
  USES core geometry scene simulator
  LIBRARIES atrest::jansson PNG::PNG)

add_executable(atrest-example main.c)
target_link_libraries(atrest-example PRIVATE atrest_examples)
