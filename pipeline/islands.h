// An island is a set of objects that lie so near one another that they may come to touch in a test.
// Each island is simulated alone, with the scenery.
#ifndef ATREST_PIPELINE_ISLANDS_H_
#define ATREST_PIPELINE_ISLANDS_H_

#include "core/arena.h"
#include "scene/estimate.h"
#include "scene/model.h"

typedef struct {
  LIST(int) objects;  ///< ascending
  int largest_pile;   ///< the most free objects in it that rest on one another
} ObjectIsland;

typedef LIST(ObjectIsland) ObjectIslands;

/// The largest comes first. With `is_whole`, all objects form one.
ObjectIslands object_islands_find(Arena* arena, const Estimate* estimate, bool is_whole);

/// The island's objects, and all of the scenery.
Model model_of_island(Arena* arena, const Model* model, const ObjectIsland* island);

#endif  // ATREST_PIPELINE_ISLANDS_H_
