// Scenes of blocks: photographed, exported, and loaded as a user would.
#ifndef ATREST_TESTS_MJCF_EXPORT_EXPORTED_H_
#define ATREST_TESTS_MJCF_EXPORT_EXPORTED_H_

#include "harness/blocks.h"
#include "harness/sandbox.h"
#include "mjcf_export/export.h"

Model model_of(Sandbox* box, const Blocks* blocks, ContactProfile profile);
Model visible_model_of(Sandbox* box, const Blocks* blocks, bool textured);

/// For MuJoCo, with the scenery and with textures.
SceneFiles files_of(Sandbox* box, const Blocks* blocks, ExportOptions options);

/// By MuJoCo's own readers of XML, OBJ and PNG.
mjModel* load_model(Sandbox* box, const SceneFiles* files);

/// The colour that `photograph` gives a point of a body, in its frame. Its green is below 0.5.
Vec3 true_color(Vec3 point);

/// Replaces the view with a picture, from `eye`, of the bodies before a pure green background.
View* photograph(Blocks* blocks, Vec3 eye);

/// The colour that `photograph_all` gives a point of any scenery, in the model's frame. Its green
/// is above 0.7.
Vec3 scenery_color(Vec3 point);

/// The same as `photograph`, but the scenery shows too.
View* photograph_all(Blocks* blocks, Vec3 eye);

#endif  // ATREST_TESTS_MJCF_EXPORT_EXPORTED_H_
