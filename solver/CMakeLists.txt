atrest_stage(solver
  SOURCES
    body.c solver.c verdict.c
    contact/pairs.c contact/sites.c
    linear/dense.c linear/least_squares.c linear/sparse.c
    objective/motion.c objective/objective.c objective/outline.c objective/sight.c
    seating/balance.c seating/forces.c seating/seating.c seating/shapes.c
    start/cuboid.c start/cut.c start/decomposition.c start/part.c start/registration.c start/support.c
    start/start.c start/surface.c start/warp.c
  USES core geometry
  LIBRARIES atrest::cholmod)
