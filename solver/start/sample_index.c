#include "solver/start/sample_index.h"

#include "core/kernel.h"

const Surface* surface_with_index(Arena* arena, const Surface* surface) {
  const int count = surface->sample_count;
  const SampleIndex index = {kdtree_build(arena, surface->samples, count),
                             NEW(arena, LaneVec, lane_blocks(count)),
                             NEW(arena, LaneVec, lane_blocks(count))};
  for (int i = 0; i < count; i++) {
    lane_set(&index.positions[i / LANES], i % LANES,
             sub(surface->samples[i], index.tree.boxes.origin));
    lane_set(&index.normals[i / LANES], i % LANES, surface->normals[i]);
  }
  Surface* indexed = COPY(arena, Surface, surface, 1);
  indexed->index = COPY(arena, SampleIndex, &index, 1);
  return indexed;
}

VECTOR_KERNEL bool surface_encloses(const Surface* surface, Vec3 p) {
  // Each sample is a dipole, softened within its own patch.
  const SampleIndex* index = surface->index;
  const LaneVec own = lanes_of_vec(sub(p, index->tree.boxes.origin));
  const float patch = (float)square(surface->spacing);
  Lanes angles = {0};
  for (int i = 0; i < lane_blocks(surface->sample_count); i++) {
    const LaneVec way = lanes_sub(index->positions[i], own);
    const Lanes length2 = lanes_dot(way, way) + patch;
    angles += lanes_dot(way, index->normals[i]) / (length2 * lanes_sqrt(length2));
  }
  return patch * lanes_sum(angles) > 0.65 * 4 * M_PI;
}
