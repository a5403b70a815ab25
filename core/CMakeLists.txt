atrest_stage(core
  SOURCES arena.c error.c file.c hash.c json.c parallel.c path.c progress.c statistics.c text.c
  LIBRARIES atrest::jansson Threads::Threads)
