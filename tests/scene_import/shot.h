// One rendered view of two turned boxes before a table, and writers of the files that hold it.
#ifndef ATREST_TESTS_SCENE_IMPORT_SHOT_H_
#define ATREST_TESTS_SCENE_IMPORT_SHOT_H_

#include "scene_import/fixtures.h"
#include "scene_import/import.h"

enum { BOXES = 2 };

/// The world is the camera.
typedef struct {
  Sandbox* box;
  Camera camera;
  int pixels;
  Vec3 size;  ///< of each box
  Affine poses[BOXES];
  float* depth;      ///< the first pixel has no reading
  uint16_t* labels;  ///< 0, 1 and 2
  Frames seen;       ///< for the result of an import
  const char* warnings;
} Shot;

/// The image is 4 by 3 times `scale` pixels, with a focal length of 5 times `scale`.
Shot* shot_create(Sandbox* box, int scale);

/// Options that collect warnings in the shot, from now on.
ImportOptions shot_options(Shot* shot);

/// Text with double quotes for single ones. Folders are made as needed, here and below.
void write_json(Sandbox* box, const char* path, const char* text);

/// Saves a text file in UTF-8 again: 0 with a byte order mark and Windows' line ends, 1 with an old
/// Mac's, and 2 and 3 as UTF-16 in either byte order.
void write_resaved(Sandbox* box, const char* path, int way);

/// Writes scene.json and imports it.
bool shot_import(Shot* shot, const char* json);

/// Asserts that the object's points lie on the box of that index, and that there are many.
void assert_shows_box(const Shot* shot, const ObservedObject* object, int index);

void write_depth_png(const Shot* shot, const char* path, double unit);
void write_labels_png(const Shot* shot, const char* path);

/// One box's mask, as a PNG of that colour type. With alpha, the colours are noise.
void write_silhouette(const Shot* shot, const char* path, int index, int color_type);

/// `header` is the dictionary, without its braces.
void write_npy(Sandbox* box, const char* path, const char* header, Bytes samples);

/// Floats. `mode` is libtiff's, and tells the byte order.
void write_depth_tiff(const Shot* shot, const char* path, const char* mode, bool is_tiled);

/// An organised cloud with the labels 1, 20 to 21 and 30 to 31, all in the colour 10, 20, 30.
void write_pcd(const Shot* shot, const char* path, const char* encoding);

/// The same points as a list, in doubles and millimetres, with the shot's own labels.
void write_ply_cloud(const Shot* shot, const char* path, bool is_text);

const char* with_folders(Sandbox* box, const char* path);

#endif  // ATREST_TESTS_SCENE_IMPORT_SHOT_H_
