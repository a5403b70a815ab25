// The solver's input: the Frames, with what perception has made of them.
#ifndef ATREST_SCENE_OBSERVATION_H_
#define ATREST_SCENE_OBSERVATION_H_

#include "scene/frames.h"
#include "scene/seen_points.h"

/// What a piece of scenery was made from.
typedef enum {
  SCENERY_SLAB,    ///< a flat surface that was seen or given
  SCENERY_HIDDEN,  ///< a floor or a wall that no view shows, and whose place is inferred
  SCENERY_HULLS,   ///< coarse hulls around something that is not flat
} SceneryKind;

/// A static body that is no object, such as a table, a wall or a shelf's board.
typedef struct {
  const char* name;
  double friction;  ///< Coulomb coefficient
  Affine pose;      ///< rigid; its own frame to the model's
  Hull* hulls;      ///< in its own frame
  int hull_count;
  /// Only its top face, z = 0 in its own frame, is known, and its one hull is an oversized box. The
  /// Estimate cuts that down to the `points` and to what stands on it.
  bool is_slab;
  Cloud points;  ///< those of the background that lie on it, in the model's frame
  SceneryKind kind;
} Scenery;

/// What decided which way is up.
typedef enum {
  UP_FROM_GRAVITY,  ///< the given gravity
  UP_FROM_SUPPORT,  ///< the given plane of the support
  UP_FROM_WORLD,    ///< the z axis of the cameras' poses
  UP_FROM_SURFACE,  ///< the surface that the objects stand on
  UP_FROM_WALLS,    ///< the walls around the objects, since no surface shows under them
} UpSource;

typedef struct {
  // In the user's world. These are the Frames', unless perception has found or changed objects.
  View* views;
  int view_count;
  ObservedObject* objects;
  int object_count;
  Vec3 viewpoint;
  View cloud_view;  ///< if there are no views: the clouds, rendered from the viewpoint
  /// Perception made the labels, from unlabelled views or points. Object i then has the label i + 1
  /// in the files that are written for the user to correct.
  bool has_own_labels;
  bool is_from_flags;      ///< as in the Frames
  bool has_found_objects;  ///< nobody picked them: they had no masks, or a segmenter's raw ones

  double radius;  ///< m; of what was seen of the median object
  double noise;   ///< m; the expected distance of an observed point from a good model

  // In the model's frame, where gravity is -z.
  Affine world_to_model;  ///< rigid; the identity for a world that is already z-up
  UpSource up_source;
  const char* up_reason;  ///< the same as a sentence, with its evidence
  double gravity;         ///< m/s²
  Scenery* scenery;       ///< the first is the support
  int scenery_count;
  /// May be NULL. Per object: what the views of earlier fits saw of it, where that lies now. An
  /// object that is hidden now has these points alone, and an empty cloud.
  const SeenSurface* remembered;
} Observation;

/// Whether a camera saw a point of an object's surface: the point faces it, and projects onto a
/// pixel of that object at about its depth; or it is remembered. `point` and its outward `normal`
/// are in the model's frame.
bool observation_shows(const Observation* observation, int object, Vec3 point, Vec3 normal);

#endif  // ATREST_SCENE_OBSERVATION_H_
