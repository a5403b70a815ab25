#include "report/shape_groups.h"

static const char* cause_of(Departure departure) {
  switch (departure) {
    case DEPARTURE_POINTS:
      return "that shape misses its points";
    case DEPARTURE_SIZE:
      return "it was measured to have another size";
    case DEPARTURE_EMPTY:
      return "that shape would lie in space that was seen empty";
    case DEPARTURE_OCCUPIED:
      return "that shape would lie in the scenery or in another object";
    case DEPARTURE_SUPPORT:
      return "that shape would not reach what carries it";
    case DEPARTURE_EARLIER:
      return "it keeps the shape that it has in the earlier result";
    case DEPARTURE_BALANCE:
      return "it had to yield in order to rest";
    case DEPARTURE_NONE:
      break;
  }
  return NULL;
}

const char* shape_note(Arena* arena, const EstimatedBody* body) {
  const char* cause = cause_of(body->departure);
  return cause ? arena_format(arena, "It does not have the shape of the group \"%s\", since %s.",
                              body->left_group, cause)
               : NULL;
}

// An exact shape yields by less than the noise, which is worth a note but no warning.
TextList shape_group_warnings(Arena* arena, const Observation* observation,
                              const Estimate* estimate) {
  TextList warnings = {0};
  for (int b = 0; b < estimate->object_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    const ObservedObject* object = &observation->objects[b];
    if (!object->shape_group) continue;
    if (body->fault == FAULT_MISFIT) {
      PUSH(arena, warnings,
           arena_format(arena,
                        "\"%s\" is a misfit, and may not have the shape of its \"shape_group\" "
                        "\"%s\"; check that it belongs there",
                        body->name, object->shape_group));
    } else if (body->departure != DEPARTURE_NONE &&
               !(object->is_exact &&
                 (body->departure == DEPARTURE_BALANCE || body->departure == DEPARTURE_EARLIER))) {
      PUSH(arena, warnings,
           arena_format(arena,
                        "\"%s\" does not have the shape of its \"shape_group\" \"%s\", since %s; "
                        "check its mask, and that it belongs there",
                        body->name, object->shape_group, cause_of(body->departure)));
    }
  }
  return warnings;
}
