// Remedies that change the start. Each is a RemedyKind's `propose`.
#ifndef ATREST_VALIDATION_PLACING_H_
#define ATREST_VALIDATION_PLACING_H_

#include "validation/fault.h"

/// Starts from the model's keyframe with the index `level`, unless the user has chosen one.
void start_at_keyframe(Arena* arena, const Fault* fault, double level, Edits* edits);

/// Takes the bodies' velocities out of the keyframe.
void start_still(Arena* arena, const Fault* fault, double level, Edits* edits);

/// Shifts the bodies out of what they overlap, and then down until they touch. What lies on them
/// follows.
void seat_bodies(Arena* arena, const Fault* fault, double level, Edits* edits);

/// Shifts the bodies against the way in which they tip, by `level` of their radii. What lies on
/// them follows.
void shift_onto_support(Arena* arena, const Fault* fault, double level, Edits* edits);

/// Starts where a damped run comes to rest, unless a body has then gone far from its place.
void start_at_rest(Arena* arena, const Fault* fault, double level, Edits* edits);

#endif  // ATREST_VALIDATION_PLACING_H_
