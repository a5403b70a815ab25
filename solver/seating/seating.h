// Seating: force steps and shape steps in turn, until closed contacts alone hold the scene.
#ifndef ATREST_SOLVER_SEATING_SEATING_H_
#define ATREST_SOLVER_SEATING_SEATING_H_

#include "solver/contact/roundness.h"
#include "solver/contact/sites.h"

typedef struct {
  Arena* memory[2];  ///< for this round's pairs and sites, and for the last round's
  Pairs pairs;
  Sites sites;               ///< after seating: the few closed ones that carry the scene
  double* residuals;         ///< per body, in its own weights; after seating, under upright gravity
  double* tilted_residuals;  ///< the same under the worst tilt
  double* reach;             ///< per body, how far it looks for support
  double* least_frictions;   ///< per body, as in Confidence
  Roundness* rounds;         ///< per body; none is round until seating_find_round_bodies
  bool* looks_far;           ///< per body: if it cannot stand, it looks farther for support
  bool* sought_base;         ///< per body: a hidden base has been tried
  bool* avoids_wall_friction;  ///< per body, as in ForceOptions
  bool* is_unsupportable;      ///< per body: nothing near enough could hold it
  bool* is_disturbed;          ///< per body: it is to be seated, as all are at first
  bool* has_new_forces;        ///< per body: its entry in `least_frictions` is out of date
  int solves;
} Seating;

Seating seating_create(Arena* arena, int body_count);

/// Notes which bodies are round, before any contact has changed their shapes.
void seating_find_round_bodies(Arena* scratch, Scene* scene, Seating* seating);

/// Seats the disturbed bodies, which were fitted alone or, with `again`, were seated before. Others
/// move only as far as those need room.
bool seat(Arena* scratch, Scene* scene, Seating* seating, bool again, Error* error);

/// Finds the sites that carry a scene that another method has balanced. It changes no shape and
/// no density.
void seating_read_contacts(Arena* scratch, Scene* scene, Seating* seating);

/// Marks the seated bodies that would stand under every tilt if only the ramps that they lie on had
/// more friction. The result is in `arena`, per body.
const bool* seating_find_sliders(Arena* arena, Scene* scene, const Seating* seating);

/// Whether a seated body is near enough to any other for a foot to bridge the gap.
bool seating_touches(const Seating* seating, int body);

/// Estimates from the sites near each body what it carries, and the mass that a counterweight
/// needs. It changes no shape.
void seating_find_burdens(Arena* scratch, Scene* scene);

#endif  // ATREST_SOLVER_SEATING_SEATING_H_
