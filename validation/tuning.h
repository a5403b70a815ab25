// Remedies that change parameters. Each is a RemedyKind's `propose`.
#ifndef ATREST_VALIDATION_TUNING_H_
#define ATREST_VALIDATION_TUNING_H_

#include "validation/fault.h"

// Of the contacts that have a say in the fault.

/// Lowers the sliding friction to 1, if it is above `level`.
void lower_friction(Arena* arena, const Fault* fault, double level, Edits* edits);
/// `level` is the sliding friction.
void raise_friction(Arena* arena, const Fault* fault, double level, Edits* edits);
/// Turns frictionless contacts into ordinary ones.
void add_sliding_friction(Arena* arena, const Fault* fault, double level, Edits* edits);
/// For round geoms. `level` is in metres.
void add_rolling_friction(Arena* arena, const Fault* fault, double level, Edits* edits);
void remove_margins(Arena* arena, const Fault* fault, double level, Edits* edits);
/// Damps contacts critically. `level` is their new time constant, in seconds.
void damp_contacts(Arena* arena, const Fault* fault, double level, Edits* edits);
/// Gives MuJoCo's default `solimp` to contacts whose impedance is above `level`.
void soften_contacts(Arena* arena, const Fault* fault, double level, Edits* edits);
/// `level` is the impedance, here and for the constraints that hold the bodies.
void stiffen_contacts(Arena* arena, const Fault* fault, double level, Edits* edits);
void stiffen_holders(Arena* arena, const Fault* fault, double level, Edits* edits);
/// `level` is the step, in seconds.
void stiffen_at_step(Arena* arena, const Fault* fault, double level, Edits* edits);
/// Takes the damping from the bodies' free joints.
void undamp_joints(Arena* arena, const Fault* fault, double level, Edits* edits);

// Of the whole model.

/// `level` is a mask of mjtDisableBit.
void enable_flags(Arena* arena, const Fault* fault, double level, Edits* edits);
void end_override(Arena* arena, const Fault* fault, double level, Edits* edits);
/// If MuJoCo has warned that its arena is full.
void add_memory(Arena* arena, const Fault* fault, double level, Edits* edits);
void restore_solver(Arena* arena, const Fault* fault, double level, Edits* edits);
/// `level` is `impratio`; 0 keeps it.
void use_elliptic_cone(Arena* arena, const Fault* fault, double level, Edits* edits);
/// `level` is the number of iterations.
void use_noslip(Arena* arena, const Fault* fault, double level, Edits* edits);
/// `level` is the step, in seconds.
void shorten_step(Arena* arena, const Fault* fault, double level, Edits* edits);
void use_implicit_integrator(Arena* arena, const Fault* fault, double level, Edits* edits);
/// Gives friction the time to stop a slide.
void lengthen_run(Arena* arena, const Fault* fault, double level, Edits* edits);

#endif  // ATREST_VALIDATION_TUNING_H_
