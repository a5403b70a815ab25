// The faces of a union of hulls, laid out for many searches in vector instructions.
#ifndef ATREST_GEOMETRY_FACE_TABLE_H_
#define ATREST_GEOMETRY_FACE_TABLE_H_

#include "geometry/union.h"

typedef struct FaceTable FaceTable;

/// The hulls must outlive the table, and stay as they are. One thread at a time may use it.
FaceTable* face_table_create(Arena* arena, const Hull* hulls, int count);

/// As union_nearest, with two filters at most. Of points whose distances differ by less than a
/// float's rounding, it may give any.
bool face_table_nearest(FaceTable* table, Vec3 p, const Facing* filters, int filter_count,
                        double reach, SurfacePoint* nearest);

/// Whether the line through `p` meets a hull whose box is within `reach` of `p`.
bool face_table_meets_line(const FaceTable* table, Vec3 p, Vec3 direction, double reach);

#endif  // ATREST_GEOMETRY_FACE_TABLE_H_
