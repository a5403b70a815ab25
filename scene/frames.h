// What the user gave, once it is read and checked: views, labels and what is known beforehand.
// Lengths are in metres, in the user's world.
#ifndef ATREST_SCENE_FRAMES_H_
#define ATREST_SCENE_FRAMES_H_

#include <stdbool.h>
#include <stdint.h>

#include "geometry/camera.h"
#include "geometry/hull.h"
#include "geometry/lens.h"
#include "geometry/mesh.h"
#include "geometry/vec.h"

/// A pixel that shows none of the objects.
enum { LABEL_BACKGROUND = -1 };
/// A pixel that shows something that hides objects, but is neither one of them nor the table.
enum { LABEL_IGNORED = -2 };

/// The Coulomb coefficient of all that the user gave none for.
static const double kDefaultFriction = 0.8;

/// One mask of a segmenter's raw output. It may overlap others, and need not show an object.
typedef struct {
  const char* name;
  int* pixels;  ///< indices into the view's images
  int count;
} Proposal;

/// Images are stored by rows, at the camera's size.
typedef struct {
  Camera camera;
  float* depth;    ///< along the optical axis; 0 is no reading
  int16_t* label;  ///< index into the objects, LABEL_BACKGROUND or LABEL_IGNORED
  uint8_t* color;  ///< red, green and blue per pixel; may be NULL
  /// It came without labels, so each pixel is background or ignored until perception segments it.
  bool is_unlabelled;
  bool is_flipped;      ///< the user's cloud and images have their rows in the reverse order
  Proposal* proposals;  ///< of an unlabelled view; if there are any, its objects are among them
  int proposal_count;
  /// If the images were corrected for a lens, the camera that took them; otherwise NULL. `camera`
  /// is then a pinhole one, whose images may be larger.
  const RawCamera* raw;
} View;

typedef struct {
  Vec3* points;
  int* views;  ///< the view that saw each point; NULL if there are no views
  int count;
} Cloud;

/// Colours on a mesh's surface, evenly spread; none if it has no colours or they were not asked
/// for.
typedef struct {
  Vec3* points;  ///< in the mesh's frame
  uint8_t* rgb;  ///< three per point
  int count;
} ColorSamples;

/// What a library of meshes made of an object. A score is from 0 to 1, and a match has over a half.
typedef struct {
  bool is_sought;    ///< it was compared with a library; all else is 0 if not
  const char* name;  ///< of the mesh that it was given; NULL if none matches
  double score;
  const char* runner_up;  ///< the best other mesh; may be NULL
  double runner_up_score;
  bool is_ambiguous;    ///< the runner-up has another shape, and fits about as well
  bool has_made_hulls;  ///< the object's hulls are atrest's decomposition, and not the user's
  bool is_withdrawn;    ///< the runner-up did match, and then failed in the fit
  const struct ObservedObject* unmatched;  ///< the object as it was before it got the mesh
} Match;

typedef struct ObservedObject {
  const char* name;
  Cloud cloud;  ///< its pixels, less the rim of the mask
  Mesh mesh;  ///< the shape prior, in metres, in its own frame; without triangles if there is none
  Affine pose;        ///< mesh to world; rough, and may hold a scale
  double friction;    ///< Coulomb coefficient
  double mass;        ///< kg; 0 unless given
  double density;     ///< kg/m³; 0 unless given
  bool is_static;     ///< fixed to the world
  bool has_friction;  ///< `friction` was given
  bool is_mass_kept;  ///< `mass` was not given, but is that of an earlier result
  bool lacks_pose;    ///< `pose` is the identity, and means nothing
  bool is_exact;      ///< the mesh is the true shape, so only its pose is estimated
  bool is_held;       ///< nothing in view could carry it, so it is also `is_static`
  Hull* hulls;        ///< the user's own decomposition of `mesh`, in its frame
  int hull_count;     ///< 0 if there is none
  ColorSamples colors;
  const char* shape_group;  ///< objects with the same text have one shape; may be NULL
  Match match;
} ObservedObject;

/// Without a mesh, its shape is a guess.
static inline bool object_has_mesh(const ObservedObject* object) {
  return object->mesh.triangle_count > 0;
}

typedef struct {
  View* views;
  int view_count;
  ObservedObject* objects;
  int object_count;  ///< 0 if perception is to find them
  bool has_names;    ///< the user named the objects; otherwise their names only tell their labels
  Vec3 viewpoint;    ///< where the clouds were seen from, if there are no views
  Cloud background;  ///< an even sample of the pixels that show no object
  bool has_world;    ///< false: no camera pose was given, and the world is the first camera
  bool has_support;
  Plane support;  ///< unit normal, pointing up
  double support_friction;
  bool has_support_friction;  ///< it was given
  bool has_gravity;
  Vec3 gravity;  ///< m/s²
  bool has_region;
  Box region;           ///< objects are sought only inside it
  const char* library;  ///< the folder of known meshes that the manifest names; may be NULL
  bool is_from_flags;   ///< the user has no manifest, so advice names the command's flags
} Frames;

/// How a message tells the user to give the support's plane.
static inline const char* support_setting(const Frames* frames) {
  return frames->is_from_flags ? "--support-plane a,b,c,d"
                               : "\"support\": {\"plane\": [a, b, c, d]}";
}

/// The same for the camera's pose or gravity, as the end of a sentence.
static inline const char* pose_or_gravity(const Frames* frames) {
  return frames->is_from_flags ? "check --camera-to-world, or give --gravity"
                               : "check \"camera_to_world\", or give \"gravity\"";
}

#endif  // ATREST_SCENE_FRAMES_H_
