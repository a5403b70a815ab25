// Labels for the views that came without, and the objects that they show.
#ifndef ATREST_PERCEPTION_OBJECTS_OBJECTS_H_
#define ATREST_PERCEPTION_OBJECTS_OBJECTS_H_

#include "perception/perception.h"
#include "perception/surfaces/depth_map.h"

/// The labels as perception works on them. Its views are copies, which `maps` point to.
typedef struct {
  Arena *arena, *scratch;  ///< for what the Observation keeps, and for all else
  const Frames* frames;
  PerceptionOptions options;
  View* views;  ///< the Frames', or one that is rendered from their clouds
  DepthMaps maps;
  /// Per object, the name of its mask's file; NULL if it is to be numbered. Unused if `are_given`.
  LIST(const char*) names;
  bool are_given;  ///< the objects are those of the Frames, and further views only add to them
  bool are_found;  ///< nobody picked them: they had no masks, or a segmenter's raw ones
} Labelling;

/// Copies the views, and segments those that have no labels.
Labelling labelling_create(Arena* arena, Arena* scratch, const Frames* frames,
                           PerceptionOptions options);

/// Gives the pixels of object i the label `labels[i]`, which may be LABEL_BACKGROUND or that of
/// another object, and numbers the objects that are left without gaps. Not if `are_given`.
void labelling_change(Labelling* labelling, const int* labels);

/// Sets the observation's views and objects.
void labelling_deliver(const Labelling* labelling, Observation* observation);

#endif  // ATREST_PERCEPTION_OBJECTS_OBJECTS_H_
