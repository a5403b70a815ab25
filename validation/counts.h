// How many contacts and constraints a scene has, and the room that a simulator with buffers of a
// fixed size, such as MuJoCo Warp, should keep for them in each world.
#ifndef ATREST_VALIDATION_COUNTS_H_
#define ATREST_VALIDATION_COUNTS_H_

/// The rows are those of all constraints, whichever friction cone the model itself has.
typedef struct {
  int contacts, elliptic_rows, pyramidal_rows;
} Counts;

typedef struct {
  Counts most;         ///< in any step of the runs
  int pairs;           ///< of geoms that pass Warp's broad phase at the start
  int nconmax, njmax;  ///< with room to stir the scene, under either cone
} Capacity;

#endif  // ATREST_VALIDATION_COUNTS_H_
