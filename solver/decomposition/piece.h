// The part of a solid that lies in a convex cell, kept as exact polygons of its mesh.
#ifndef ATREST_SOLVER_DECOMPOSITION_PIECE_H_
#define ATREST_SOLVER_DECOMPOSITION_PIECE_H_

#include "solver/decomposition/hollows.h"

/// What is left of one triangle.
typedef struct {
  int triangle;
  int count;
  const Vec3* corners;  ///< NULL if it is whole
} Polygon;

typedef struct {
  const Plane* planes;  ///< its cell lies below all of them
  int plane_count;
  LIST(Polygon) polygons;
  Hull hull;           ///< empty if it is flat
  LIST(int) covered;   ///< the probes that the hull contains
  double error;        ///< Σ (intrusion / tolerance)² over them
  int worst;           ///< the one with the largest term
  double worst_ratio;  ///< its intrusion / tolerance; 0 if there is none
  int stalls;  ///< how many of the last cuts that made it, in a row, did not lower the error
} Piece;

Piece piece_whole(Arena* arena, const Hollows* hollows);

/// The two pieces on either side of the best cut found. False if cuts have ceased to help.
bool piece_split(Arena* arena, const Hollows* hollows, const Piece* piece, Piece halves[2]);

/// The hull around two pieces, and its error. It has no cell or polygons, so it cannot be split.
Piece piece_join(Arena* arena, const Hollows* hollows, const Piece* a, const Piece* b);

#endif  // ATREST_SOLVER_DECOMPOSITION_PIECE_H_
