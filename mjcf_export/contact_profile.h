// What a target simulator needs of the contacts, so that a scene in balance stays at rest in it.
#ifndef ATREST_MJCF_EXPORT_CONTACT_PROFILE_H_
#define ATREST_MJCF_EXPORT_CONTACT_PROFILE_H_

#include <stdbool.h>

#include "scene/model.h"

/// Lengths are in clearances, so that they follow the size of the scene. With no feet and no turn,
/// the geoms are the Estimate's plain hulls.
typedef struct {
  // These shape the Model's geoms.
  bool has_feet;   ///< each loaded contact gets a geom of its own; see feet.h
  double press;    ///< how deep a foot starts in what it lands on
  Vec3 hull_turn;  ///< rotation vector of the frame that each hull's mesh is given in

  // These are settings of MuJoCo's solver.
  double impedance_ratio;  ///< `impratio`, with the elliptic cone; 0 leaves MuJoCo's defaults
  double tolerance;        ///< of the solver; 0 leaves MuJoCo's default
  double solref[2];        ///< time constant in seconds, and damping ratio
  double solimp[3];        ///< impedance at first touch, full impedance, and the depth between them
  double least_width;      ///< m; that depth is never less
  bool is_light;           ///< the settings depend on whether the model has feet
  bool is_soft;            ///< bodies sink and creep, which the test allows for
  /// The scenery belongs to a host, and has MuJoCo's default settings. The feet that land on it
  /// then have `table_impedance`.
  bool on_hosts_table;
  double table_impedance;
} ContactProfile;

/// Firm contacts for MuJoCo, with the scene's own scenery or on a host's table.
ContactProfile contact_profile_mujoco(bool on_hosts_table);

/// Soft contacts for MuJoCo: smooth under a push and stable with few solver iterations, at the cost
/// of creep.
ContactProfile contact_profile_soft(bool on_hosts_table);

/// Either of those, for light shapes.
ContactProfile contact_profile_light(ContactProfile profile);

/// The settings to write for `model`. A light one that needs no feet gets those that MJX runs well.
/// The result holds for any part of the model too.
ContactProfile contact_profile_for(const Model* model, ContactProfile profile);

#endif  // ATREST_MJCF_EXPORT_CONTACT_PROFILE_H_
