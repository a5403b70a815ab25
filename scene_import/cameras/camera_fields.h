// One camera from the fields that apply to it.
#ifndef ATREST_SCENE_IMPORT_CAMERAS_CAMERA_FIELDS_H_
#define ATREST_SCENE_IMPORT_CAMERAS_CAMERA_FIELDS_H_

#include "scene_import/cameras/quantities.h"
#include "scene_import/formats/intrinsics.h"

/// Whether they are meant as a camera, even a wrong one.
bool fields_hold_camera(const CameraFields* fields);

/// Whether its numbers can be nothing but a camera matrix, whatever its key.
bool value_is_camera_matrix(const CameraValue* value);

/// `place` is for messages. On failure `k` has what could be read, its size first of all.
bool camera_from_fields(Fields place, const CameraFields* fields, Intrinsics* k);

/// Checks the ranges of fx, fy, cx and cy.
bool camera_check(Fields place, const Intrinsics* k);

#endif  // ATREST_SCENE_IMPORT_CAMERAS_CAMERA_FIELDS_H_
