// A remedy that undoes an unusual setting comes before one that works around it: with friction
// 1000, a better cone may help, but the friction is the cause. More friction comes after the
// remedies for creep, since it makes creep worse.
#include "validation/remedies.h"

#include "validation/placing.h"
#include "validation/reshaping.h"
#include "validation/tuning.h"

#define ON(cause) (1U << CAUSE_##cause)
// Friction may be at fault.
#define SLIDING (ON(SLIPS) | ON(TIPS) | ON(PUSHED) | ON(UNSTEADY) | ON(DID_NOT_STOP))
// The normal force may be.
#define YIELDING (ON(SINKS) | ON(TUNNELS) | ON(PUSHED) | ON(TIPS))
#define UNSTABLE (ON(JITTERS) | ON(DIVERGES) | ON(GAINS_ENERGY))
#define FALLING (ON(FLOATS) | ON(TUNNELS))
#define MOVING (SLIDING | YIELDING | UNSTABLE | FALLING)
#define ANY (MOVING | ON(STARTS_OVERLAPPING))

const char kCreeps[] = "is enough, but soft contacts let it creep inside the friction cone";
static const char kTooSoft[] = "its contacts are too soft for the load";
static const char kSpringy[] = "its solref is too stiff for the step, or too little damped";
static const char kOverhangs[] = "its support does not reach under its centre of mass";
static const char kLongStep[] = "the step is too long";
static const char kOtherStart[] = "the model rests from a keyframe, but not from its initial state";

// clang-format off
const RemedyKind kRemedies[] = {
    {"a keyframe", start_at_keyframe, 0, ANY, FAMILY_START, .reason = kOtherStart},
    {"the second keyframe", start_at_keyframe, 1, ANY, FAMILY_START, .reason = kOtherStart},
    {"the third keyframe", start_at_keyframe, 2, ANY, FAMILY_START, .reason = kOtherStart},
    {"a still start", start_still, 0, ON(STARTS_MOVING), FAMILY_START, AIM_CLEAR,
     .reason = "the keyframe has a qvel for it"},
    {"constraints switched on", enable_flags,
     mjDSBL_CONSTRAINT | mjDSBL_CONTACT | mjDSBL_EQUALITY | mjDSBL_LIMIT, FALLING | ON(SINKS),
     FAMILY_OTHER, AIM_CLEAR, .reason = "a flag switches off what would hold it"},
    {"collision with its support", let_collide, 0, FALLING, FAMILY_FILTER, AIM_CLEAR,
     .reason = "contype, conaffinity or an <exclude> keeps it from colliding with its support"},
    {"a start in contact", seat_bodies, 0, ON(FLOATS), FAMILY_START, AIM_CLEAR,
     .reason = "it starts above its support"},
    {"a start without overlap", seat_bodies, 0, ON(STARTS_OVERLAPPING), FAMILY_START, AIM_CLEAR,
     .reason = "it is placed too deep"},
    {"a longer run", lengthen_run, 0, ON(DID_NOT_STOP), FAMILY_OTHER, .names_friction = true,
     .reason = "needs more time to stop it"},
    {"more memory", add_memory, 0, ON(DIVERGES), FAMILY_OTHER, AIM_CLEAR,
     .reason = "its contacts and constraints do not fit into the memory of <size>"},

    {"no override", end_override, 0, MOVING, FAMILY_OTHER,
     .reason = "the override of <option> replaces its contact parameters"},
    {"condim 3", add_sliding_friction, 0, SLIDING, FAMILY_CONDIM,
     .reason = "with condim 1, its contacts have no friction"},
    {"less friction", lower_friction, 2, ON(SINKS) | ON(TUNNELS), FAMILY_FRICTION, AIM_CLEAR,
     .names_friction = true, .reason = "makes its contacts give way"},
    {"friction 1 in place of more", lower_friction, 1, MOVING, FAMILY_FRICTION,
     .names_friction = true, .reason = "is so high that it upsets its contacts"},
    {"no margin", remove_margins, 0, MOVING, FAMILY_OTHER,
     .reason = "it starts inside the margin of its contacts, which pushes it away"},
    {"damped contacts", damp_contacts, 0.02, MOVING, FAMILY_STIFFNESS, .reason = kSpringy},
    {"damped, stiff contacts", damp_contacts, 0.004, MOVING, FAMILY_STIFFNESS, .reason = kSpringy},
    {"no damping of its joint", undamp_joints, 0, ON(FLOATS), FAMILY_OTHER,
     .reason = "the damping of its free joint holds it back"},
    {"refsafe", enable_flags, mjDSBL_REFSAFE, MOVING, FAMILY_OTHER,
     .reason = "with refsafe off, its contacts are too stiff for the step"},
    {"the default solver", restore_solver, 0, MOVING, FAMILY_SOLVER,
     .reason = "the solver stops before it has converged"},
    {"multiccd", enable_flags, mjDSBL_MULTICCD, MOVING, FAMILY_OTHER,
     .reason = "with multiccd off, a face rests on one contact"},
    {"nativeccd", enable_flags, mjDSBL_NATIVECCD, MOVING, FAMILY_OTHER,
     .reason = "with nativeccd off, its contacts are unsteady"},
    {"a step of 2 ms", shorten_step, 0.002, MOVING, FAMILY_STEP, .reason = kLongStep},
    {"a centre of mass inside it", center_mass, 0, SLIDING | UNSTABLE | ON(SINKS), FAMILY_OTHER,
     .reason = "its centre of mass lies outside its collision geoms"},
    {"a box for the plane", box_for_plane, 0, MOVING & ~ON(FLOATS), FAMILY_SHAPE,
     .reason = "a plane gives a mesh too few contacts, three at most"},
    {"stiffer constraints", stiffen_holders, 0.99, MOVING, FAMILY_OTHER,
     .reason = "the constraint that holds it is too soft for the load"},

    {"an elliptic cone with impratio 100", use_elliptic_cone, 100, SLIDING, FAMILY_CONE,
     .names_friction = true, .reason = kCreeps},
    {"noslip", use_noslip, 10, SLIDING, FAMILY_CONE, .names_friction = true, .reason = kCreeps},
    {"an elliptic cone with impratio 10000", use_elliptic_cone, 1e4, SLIDING, FAMILY_CONE,
     .names_friction = true, .reason = kCreeps},
    {"friction 1", raise_friction, 1, SLIDING, FAMILY_FRICTION, .names_friction = true,
     .reason = "does not hold it"},
    {"friction 2", raise_friction, 2, SLIDING, FAMILY_FRICTION, .names_friction = true,
     .reason = "does not hold it"},
    {"rolling friction", add_rolling_friction, 0.01, SLIDING, FAMILY_CONDIM,
     .reason = "it is round, and has too little rolling friction"},
    {"the integrator implicitfast", use_implicit_integrator, 0, UNSTABLE, FAMILY_OTHER,
     .reason = "an explicit integrator is unstable with this damping or gain"},
    {"stiffer contacts", stiffen_contacts, 0.95, YIELDING | UNSTABLE, FAMILY_STIFFNESS,
     .reason = kTooSoft},
    {"rigid contacts", stiffen_contacts, 0.9999, YIELDING, FAMILY_STIFFNESS, .reason = kTooSoft},
    {"rigid contacts", stiffen_contacts, 0.9999, ON(SLIPS) | ON(UNSTEADY), FAMILY_STIFFNESS,
     .names_friction = true, .reason = kCreeps},
    {"softer contacts", soften_contacts, 0.99, UNSTABLE | SLIDING, FAMILY_STIFFNESS,
     .reason = "its solimp is so high that its contacts chatter"},
    {"an elliptic cone", use_elliptic_cone, 0, UNSTABLE | ON(SINKS) | ON(TUNNELS), FAMILY_CONE,
     .reason = "the pyramidal cone couples friction into the normal force"},
    {"a step of 0.5 ms", shorten_step, 0.0005, MOVING & ~ON(FLOATS), FAMILY_STEP,
     .reason = kLongStep},
    {"stiffer contacts at a step of 0.5 ms", stiffen_at_step, 0.0005, ON(SINKS) | ON(TUNNELS),
     FAMILY_STEP, .reason = "contacts that are stiff enough for it need a shorter step"},

    {"a small shift onto its support", shift_onto_support, 0.2, ON(TIPS), FAMILY_START, AIM_LAST,
     .reason = kOverhangs},
    {"a large shift onto its support", shift_onto_support, 0.6, ON(TIPS), FAMILY_START, AIM_LAST,
     .reason = kOverhangs},
    {"a start where it comes to rest", start_at_rest, 0,
     ON(TIPS) | ON(SLIPS) | ON(FLOATS) | ON(PUSHED) | ON(JITTERS), FAMILY_START, AIM_LAST,
     .reason = "it is not in balance where it starts"},
};
// clang-format on
const int kRemedyCount = sizeof kRemedies / sizeof *kRemedies;
