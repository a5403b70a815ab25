// A scene, or one of its objects, as MJCF text. MuJoCo's own writer takes only a model that it has
// compiled, with every plugin that it names at hand. The text uses only elements and attributes
// that every MuJoCo from 3.2.7 to 4.1 reads.
#ifndef ATREST_MJCF_EXPORT_MJCF_H_
#define ATREST_MJCF_EXPORT_MJCF_H_

#include "mjcf_export/parts.h"
#include "mjcf_export/visual.h"

/// The paths of a body's files, as seen from the model.
typedef struct {
  const char** parts;  ///< per part
  const char *visual, *texture;
} BodyPaths;

/// What the objects stand on.
typedef enum {
  TABLE_OWN,       ///< the support, with the scene's contact settings
  TABLE_HOSTS,     ///< a table of the host's, so the model has none
  TABLE_STAND_IN,  ///< for testing TABLE_HOSTS: the support, with MuJoCo's default settings
  TABLE_AT_ZERO,   ///< for mjcf_object: a table of the host's at z = 0
} Table;

typedef struct {
  const SceneParts* parts;
  const Visuals* visuals;  ///< NULL for a model that is only simulated
  const Affine* poses;     ///< per body; NULL for the estimate's
  const BodyPaths* paths;  ///< per body; NULL puts the meshes into the text
  Table table;
  bool add_sensors;
} MjcfScene;

const char* mjcf_scene(Arena* arena, const MjcfScene* scene);

/// One body, turned as in the scene and standing on z = 0 at the origin. Its meshes are in the
/// text, and its texture, if it has one, is the file `texture`.
const char* mjcf_object(Arena* arena, const MjcfScene* scene, int body, const char* texture);

#endif  // ATREST_MJCF_EXPORT_MJCF_H_
