// Model → MJCF text. MuJoCo's own writer takes only a model that it has compiled, with every plugin
// that it names at hand. The text uses only elements and attributes that every MuJoCo from 3.2.7 to
// 4.1 reads.
#ifndef ATREST_MJCF_EXPORT_MJCF_H_
#define ATREST_MJCF_EXPORT_MJCF_H_

#include "core/arena.h"
#include "mjcf_export/contact_profile.h"
#include "scene/model.h"

/// The paths of a body's files, as seen from the model. A mesh without one goes into the text.
typedef struct {
  const char** geoms;  ///< per geom; may be NULL
  const char *visual, *texture;
} BodyPaths;

/// The name of a body's visual geom and mesh. Those of scenery cannot be an object's.
const char* mjcf_visual_name(Arena* arena, const Model* model, int body);

/// `paths` is per body, and may be NULL for a model without textures. A mesh that several objects
/// have needs a path only at its owner (mesh_owners.h).
const char* mjcf_scene(Arena* arena, const Model* model, ContactProfile profile,
                       const BodyPaths* paths, bool add_sensors);

/// A model from model_of_object, to be included in a host that has a table at z = 0. Its meshes are
/// in the text, and its texture, if it has one, is the file `texture`.
const char* mjcf_object(Arena* arena, const Model* model, ContactProfile profile,
                        const char* texture);

#endif  // ATREST_MJCF_EXPORT_MJCF_H_
