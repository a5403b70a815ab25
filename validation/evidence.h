// What a settle run records of each free body's contacts: how deep they are, what carries the body,
// and, if it leaves its place, the evidence from which diagnosis.h finds the cause.
#ifndef ATREST_VALIDATION_EVIDENCE_H_
#define ATREST_VALIDATION_EVIDENCE_H_

#include "validation/run.h"

/// How far a body's loaded contacts have moved since the start: means in metres, weighted by force.
typedef struct {
  double load;     ///< N; the sum of the normal forces
  double slip;     ///< along the other surface
  double sink;     ///< into it
  double carried;  ///< the other surface's own travel
  int carrier;     ///< the other geom with the largest force
  int mover;       ///< the other geom with the largest part in `carried`
} ContactMotion;

typedef struct {
  double depth;
  int own_geom, geom;  ///< `geom` is the other one; -1 for a flex
  bool struck;         ///< the other one came from beyond the drift limit
} Overlap;

/// A body's contacts at one sample.
typedef struct {
  Overlap overlap;     ///< the deepest
  ContactMotion sums;  ///< not yet divided by the load
  double carrier_force, mover_work;
} ContactSample;

/// A time is NAN until its event.
typedef struct {
  ContactSample now;
  double* lift;  ///< per body of the model: its upward force on this one, summed over the samples
  Overlap first, deepest;
  double first_speed;  ///< of its fastest point
  double first_energy;
  double sank_at;    ///< when it passed the penetration limit
  double left_at;    ///< when it passed the drift limit
  double free_fall;  ///< how far it went before anything held it, less the depth of its contacts
  Overlap unheld;    ///< at the last sample before that
  bool was_held;
  bool has_left;  ///< it has gone several drift limits, so its direction is clear
  // These are kept up only until it has left, since what follows hides the cause.
  ContactMotion contacts;  ///< at the last sample with a load
  double drift;            ///< at that sample
  double rise;             ///< the most energy that it gained, as a height
  Vec3 heading;            ///< its last velocity above the stop speed
  int reversals;           ///< of that heading
} Evidence;

/// Sets `now` and adds to `lift`, in `evidence`, which is per free body.
void evidence_read_contacts(const Run* run, Evidence* evidence);

/// Adds a sample of one body, after evidence_read_contacts. `speed` is that of its fastest point.
void evidence_update(const Run* run, const FreeBody* body, const Sample* sample, Motion motion,
                     double speed, Evidence* evidence);

#endif  // ATREST_VALIDATION_EVIDENCE_H_
