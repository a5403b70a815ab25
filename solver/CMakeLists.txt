atrest_stage(solver
  SOURCES
    body.c solver.c verdict.c
    alm/barrier.c alm/lagrangian.c alm/shrink.c alm/sparcs.c alm/structured.c alm/subproblem.c
    contact/pairs.c contact/sites.c
    linear/dense.c linear/least_squares.c linear/sparse.c linear/terms.c
    objective/dropping.c objective/motion.c objective/objective.c objective/outline.c objective/sight.c
    seating/balance.c seating/forces.c seating/seating.c seating/shapes.c
    start/completion.c start/footing.c start/growth.c start/guess.c start/pieces.c start/search.c
    start/cuboid.c start/cut.c start/decomposition.c start/part.c start/registration.c
    start/start.c start/surface.c start/warp.c
  USES core geometry scene
  LIBRARIES atrest::cholmod)
target_compile_options(atrest_solver PRIVATE -fno-trapping-math)  # lets loops with divisions vectorise
