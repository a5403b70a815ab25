"""The structs of atrest.h, under its names."""

from ctypes import (
  CFUNCTYPE,
  POINTER,
  Structure,
  c_bool,
  c_char,
  c_char_p,
  c_double,
  c_int,
  c_size_t,
  c_void_p,
)

ProgressCallback = CFUNCTYPE(c_bool, c_void_p, c_char_p, c_double)
WarningCallback = CFUNCTYPE(None, c_void_p, c_char_p)
FoundCallback = CFUNCTYPE(None, c_void_p, c_char_p, c_char_p)


def _each(kind: type, names: str) -> list[tuple[str, type]]:
  return [(name, kind) for name in names.split()]


class AtrestError(Structure):
  _fields_ = (("message", c_char * 2048),)


class AtrestFile(Structure):
  _fields_ = (("path", c_char_p), ("data", c_void_p), ("size", c_size_t))


class AtrestOption(Structure):
  _fields_ = (
    *_each(c_char_p, "name help advice flag unit"),
    ("words", POINTER(c_char_p)),
    *_each(c_double, "low high"),
    *_each(c_size_t, "offset size"),
    *_each(c_int, "type omit"),
    ("above_low", c_bool),
    ("parts", c_char_p),
    ("count", c_int),
  )


class AtrestOutcome(Structure):
  _fields_ = (
    ("size", c_size_t),
    *_each(c_char_p, "name manifest status"),
    *_each(c_double, "worst_fit worst_drift seconds"),
    ("objects", c_int),
    ("reused", c_bool),
    ("reserved", c_char * 3),
    ("message", c_char * 2048),
    ("doubtful", c_int),
  )


class AtrestView(Structure):
  _fields_ = (
    ("size", c_size_t),
    *_each(c_void_p, "depth mask color camera_to_world"),
    *_each(c_double, "fx fy cx cy"),
    *_each(c_int, "width height mask_width mask_height color_width color_height"),
    *_each(c_int, "mask_count mask_channels"),
    ("distortion", c_void_p),
    ("distortion_model", c_char_p),
    *_each(c_int, "distortion_count reserved"),
  )


class AtrestPrior(Structure):
  _fields_ = (
    ("size", c_size_t),
    *_each(c_char_p, "name mesh_file"),
    *_each(c_void_p, "vertices triangles pose"),
    *_each(c_double, "mesh_unit friction mass density"),
    *_each(c_int, "vertex_count triangle_count mask_id"),
    *_each(c_bool, "is_static is_exact"),
    ("reserved", c_char * 2),
    ("shape_group", c_char_p),
  )


class AtrestScene(Structure):
  _fields_ = (
    ("size", c_size_t),
    *_each(c_void_p, "views objects ignored_ids support_plane gravity"),
    ("support_friction", c_double),
    *_each(c_int, "view_count object_count ignored_count reserved"),
  )
