# Observation and Estimate are made of geometry's types, and geometry allocates from the arena.
atrest_stage(core
  SOURCES arena.c error.c parallel.c statistics.c text.c
  USES geometry
  LIBRARIES Threads::Threads)
