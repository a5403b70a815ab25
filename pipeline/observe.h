// Perception, in the frame of the robot that the scene is for.
#ifndef ATREST_PIPELINE_OBSERVE_H_
#define ATREST_PIPELINE_OBSERVE_H_

#include "perception/perception.h"
#include "pipeline/host/host.h"

typedef struct {
  PerceptionOptions perception;  ///< with `warn`
  const Host* host;              ///< may be NULL
  bool on_hosts_table;           ///< the scene will stand on a table that is not its own
} ObserveOptions;

/// As perceive. The host's own points are taken out of `frames` first, and the support is then laid
/// on the host's table if it is near to that.
bool observe(Arena* arena, Frames* frames, ObserveOptions options, Observation* observation,
             Error* error);

#endif  // ATREST_PIPELINE_OBSERVE_H_
