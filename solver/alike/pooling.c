#include "solver/alike/pooling.h"

#include "solver/alike/floor.h"
#include "solver/alike/tuning.h"
#include "solver/objective/objective.h"

typedef LIST(SeenPoint) Points;

static void add_points(Arena* arena, Points* all, SeenPoints points, int stride, Affine pose) {
  for (int i = 0; i < points.count; i += stride) {
    const SeenPoint* p = &points.items[i];
    PUSH(arena, *all,
         (SeenPoint){transform(pose, p->position), mat_apply(pose.linear, p->normal),
                     mat_apply(pose.linear, p->toward)});
  }
}

// The shape after one fit to all the witnesses at their present poses.
static SharedShape* fit_shape(Arena* arena, Arena* scratch, const Scene* scene, SharedShape* shape,
                              const Witness* witnesses, int count) {
  const Visibility* own = &scene->visibility;
  Visibility visibility = {NEW(scratch, VisibilityView, count * own->count), 0, own->noise};
  Body pooled = scene->bodies[witnesses->body];
  body_take_shape(scratch, &pooled, shape, affine_identity());
  body_leave_group(&pooled, DEPARTURE_NONE);
  Points points = {0}, outline = {0};
  for (const Witness* witness = witnesses; witness < witnesses + count; witness++) {
    const Affine back = affine_inverse(witness->pose);
    Body placed = scene->bodies[witness->body];
    body_take_shape(scratch, &placed, shape, witness->pose);
    add_points(scratch, &points, points_with_floor(scratch, scene, &placed), 1, back);
    // An outline only pulls outward, so at full weight each would add its errors to the shape.
    add_points(scratch, &outline, placed.outline, count, back);
    for (int v = 0; v < own->count; v++) {
      VisibilityView* view = &visibility.views[visibility.count++];
      *view = own->views[v];
      view->camera.pose = compose(back, view->camera.pose);
    }
  }
  pooled.points = (SeenPoints){points.items, points.count, own->noise};
  pooled.outline = (SeenPoints){outline.items, outline.count, own->noise};
  return objective_minimize(scratch, &pooled, &visibility)
             ? shape_of_body(arena, &pooled, shape->name)
             : NULL;
}

static bool fit_pose(Arena* scratch, const Scene* scene, SharedShape* shape, Witness* witness) {
  Body body = scene->bodies[witness->body];
  body_take_shape(scratch, &body, shape, witness->pose);
  if (!fit_on_floor(scratch, scene, &body)) return false;
  witness->pose = member_pose(&body);
  return true;
}

SharedShape* pool_shape(Arena* arena, Arena* scratch, const Scene* scene, Witness* witnesses,
                        int count, const char* name) {
  SharedShape* shape = shape_of_body(scratch, &scene->bodies[witnesses->body], name);
  for (int turn = 0; turn < kPoolingTurns && shape; turn++) {
    for (int w = 0; w < count && turn; w++)
      if (!fit_pose(scratch, scene, shape, &witnesses[w])) return NULL;
    shape = fit_shape(turn + 1 < kPoolingTurns ? scratch : arena, scratch, scene, shape, witnesses,
                      count);
  }
  if (shape) shape->is_settled = shape->stiffness >= kExactStiffness;
  return shape;
}
