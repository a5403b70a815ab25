// The most that is read, well above real use. Input past a limit is refused before it takes memory.
#ifndef ATREST_SCENE_IMPORT_LIMITS_H_
#define ATREST_SCENE_IMPORT_LIMITS_H_

enum {
  MAX_VIEWS = 256,
  MAX_OBJECTS = 4096,         ///< an object's index must fit a View's label
  MAX_LIBRARY_MESHES = 4096,  ///< each takes 180 kB of memory
  MAX_NAME_BYTES = 200,
  MAX_MASK_ID = 65535,            ///< a label image holds 16 bits at most
  MAX_MEGAPIXELS = 64,            ///< of one image or cloud
  MAX_SCENE_MEGAPIXELS = 256,     ///< of all views together
  MAX_STACK_MEGAPIXELS = 1000,    ///< of all masks in one file: 480 of 1920x1080
  MAX_UNPACKED_MEGABYTES = 1024,  ///< of the samples of one image file
  MAX_PACKED_MEGABYTES = 128,     ///< of an EXR or NPZ file
  MAX_PARTS = 4096,               ///< arrays of an NPZ, or channels of an EXR
  MAX_EXR_HEADER_KILOBYTES = 256,
  MAX_COCO_MEGABYTES = 64,
  MAX_COCO_IMAGES = 200000,
  MAX_COCO_CATEGORIES = 16384,   ///< later ones name no object
  MAX_COCO_ENTRY_MEGABYTES = 1,  ///< of one annotation
  MAX_COCO_VIEW_MEGABYTES = 16,  ///< of the annotations of one image
  MAX_TRIANGLES = 10000000,      ///< of one mesh: ten times a raw scan
  MAX_GIVEN_HULLS = 256,         ///< of one object
  MAX_IGNORE_MASKS = 64,         ///< of one view
  MAX_CAMERAS = 4096,            ///< in one file of intrinsics
  MAX_NESTING = 32,              ///< of JSON and YAML; a manifest has 5 levels
};

// Of mesh files.
enum {
  MAX_MESH_PARTS = 100000,   ///< nodes, groups and shapes, each as often as it is shown
  MAX_NODE_DEPTH = 256,      ///< of nodes, and of DAE's XML
  MAX_GLTF_VALUES = 300000,  ///< in its JSON
  MAX_GLTF_MEGABYTES = 32,   ///< of its JSON
  MAX_DAE_TAGS = 120000,     ///< with their attributes
  MAX_DAE_MEGABYTES = 64,
  MAX_OFF_MEGABYTES = 128,
};

#endif  // ATREST_SCENE_IMPORT_LIMITS_H_
