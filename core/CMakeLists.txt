atrest_stage(core
  SOURCES arena.c error.c parallel.c statistics.c text.c
  LIBRARIES Threads::Threads)
