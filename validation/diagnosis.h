// Why a body does not rest: the evidence that a run leaves, and the likely cause.
#ifndef ATREST_VALIDATION_DIAGNOSIS_H_
#define ATREST_VALIDATION_DIAGNOSIS_H_

#include "validation/tested_model.h"

/// How far a body's loaded contacts have moved since the start: means in metres, by force.
typedef struct {
  double load;      ///< N; the sum of the normal forces
  double slip;      ///< along the other surface
  double sink;      ///< into it
  double carried;   ///< the other surface's own travel
  int carrier;      ///< the other geom with the largest force
  int mover;        ///< the other geom with the largest part in `carried`
  double friction;  ///< the coefficient at the carrier
} ContactMotion;

typedef struct {
  double depth;
  int geom;     ///< the other one
  bool struck;  ///< the other one came from beyond the drift limit
} Overlap;

/// A time is NAN until its event.
typedef struct {
  Overlap first, deepest;
  double first_speed;  ///< of its fastest point
  double sank_at;      ///< when it passed the penetration limit
  double left_at;      ///< when it passed the drift limit
  double free_fall;    ///< how far it went before anything held it
  // These are kept up only until it has clearly left, since what follows hides the cause.
  ContactMotion contacts;  ///< the last with a load
  double drift;            ///< at that contacts
  double rise;             ///< the most energy that it gained, as a height
  int reversals;           ///< of its direction, while faster than the stop speed
} Evidence;

/// The answer for a body whose run did not break down.
Check diagnose(Arena* arena, const TestedModel* tested, const FreeBody* body,
               const Evidence* evidence, const SettleFigures* figures, double seconds);

#endif  // ATREST_VALIDATION_DIAGNOSIS_H_
