// What a refit knows of the objects of an earlier result, and what it finds became of them.
#ifndef ATREST_SCENE_EARLIER_H_
#define ATREST_SCENE_EARLIER_H_

#include "scene/estimate.h"
#include "scene/frames.h"
#include "scene/seen_points.h"

/// All that the views so far have seen of an object, in its own frame.
typedef struct {
  SeenPoints points;
  uint8_t* rgb;  ///< three per point; NULL if no view had colour
} Memory;

typedef struct {
  EstimatedBody body;  ///< its pose is in the present model's frame
  Mesh surface;        ///< the outer surface of its hulls, in its own frame
  Memory memory;
  const char* mesh_hash;  ///< of the mesh that its shape came from; NULL if it was guessed
  bool is_exact;          ///< that mesh was its true shape
  bool has_given_mass;    ///< its mass or its density was given, and is no guess
  Match match;            ///< only its names and scores
  int* carriers;          ///< the earlier objects that it rested on
  int carrier_count;
} EarlierObject;

typedef struct {
  EarlierObject* items;
  int count;
} EarlierObjects;

typedef enum {
  FATE_STAYED,
  FATE_MOVED,
  FATE_HIDDEN,  ///< it is none of the present objects, but no view shows its place empty
  FATE_WENT,
} Fate;

typedef enum {
  SHAPE_KEPT,      ///< the views agree with it
  SHAPE_ADJUSTED,  ///< they differ a little, so it is fitted to them
  SHAPE_REBUILT,   ///< they show another shape, so it is made anew
} ShapeChange;

/// What became of an earlier object.
typedef struct {
  Fate fate;
  int object;       ///< its index among the present objects; -1 if it is not among them
  bool is_located;  ///< otherwise only its name or its colours tell that it is that object
  Affine pose;      ///< its earlier frame to the present model's, if it is located
  ShapeChange shape;
  double novel_share;  ///< of its present points, the share on surface that was not seen before
} Track;

#endif  // ATREST_SCENE_EARLIER_H_
