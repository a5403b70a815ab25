#include "mjcf_export/urdf.h"

#include "core/json.h"
#include "core/text.h"
#include "mjcf_export/bullet_shapes.h"
#include "mjcf_export/compliance.h"
#include "mjcf_export/identifiers.h"
#include "mjcf_export/mesh_owners.h"

static const unsigned char kLoader[] = {
#include "load_pybullet.inc"
    0};

typedef struct {
  Arena* arena;
  const Model* model;
  Model for_bullet;
  bool is_soft;
  const char* const* identifiers;  // per body
  const MeshOwners* owners;        // per body
  const double* frictions;         // per body, for Bullet
  const char** visuals;            // per body, the elements that both of its files have
  Assets files;
} Writer;

typedef enum { FOR_BULLET, EXACT } Dialect;

// ---- Shapes

// URDF's rotation is Rz(yaw)·Ry(pitch)·Rx(roll). Pitch and roll come from what the yaw leaves, so
// the three are right together even where pitch is a right angle.
static void write_origin(Text* xml, Affine pose) {
  const double yaw = atan2(pose.linear.x.y, pose.linear.x.x);
  const Mat3 rest = mat_mul(rotation_from_vector(vec3(0, 0, -yaw)), pose.linear);
  const double pitch = atan2(-rest.x.z, rest.x.x), roll = atan2(-rest.z.y, rest.y.y);
  text_format(xml, "      <origin xyz=\"%.9g %.9g %.9g\" rpy=\"%.9g %.9g %.9g\"/>\n", pose.offset.x,
              pose.offset.y, pose.offset.z, roll + 0.0, pitch + 0.0, yaw + 0.0);  // and not -0
}

// A <visual> or a <collision>, but for its shape.
typedef struct {
  const char* tag;
  Affine pose;
  const char* ending;  // what follows the geometry
} Element;

static void write_element(Text* xml, Element element, const char* shape) {
  text_format(xml, "    <%s>\n", element.tag);
  write_origin(xml, element.pose);
  text_format(xml, "      <geometry>%s</geometry>\n%s    </%s>\n", shape, element.ending,
              element.tag);
}

// `inside` is the content of the element.
static const char* mesh_shape(Writer* w, Asset mesh, const char* inside) {
  const char* path = assets_add(w->arena, &w->files, mesh);
  return inside ? arena_format(w->arena, "<mesh filename=\"../%s\">%s</mesh>", path, inside)
                : arena_format(w->arena, "<mesh filename=\"../%s\"/>", path);
}

// URDF has no capsule, so that is a cylinder and two spheres.
static void write_primitive(Text* xml, Element element, const ModelGeom* geom, Dialect dialect) {
  const Vec3 half = geom->half_size;
  if (geom->kind == PRIMITIVE_BOX) {
    write_element(xml, element,
                  arena_format(xml->arena, "<box size=\"%.9g %.9g %.9g\"/>", 2 * half.x, 2 * half.y,
                               2 * half.z));
    return;
  }
  const bool is_capsule = geom->kind == PRIMITIVE_CAPSULE;
  if (half.z > 0) {
    const double radius = is_capsule && dialect == FOR_BULLET ? bullet_inset(half.x) : half.x;
    write_element(xml, element,
                  arena_format(xml->arena, "<cylinder radius=\"%.9g\" length=\"%.9g\"/>", radius,
                               2 * half.z));
  }
  if (geom->kind == PRIMITIVE_CYLINDER) return;
  const Affine middle = element.pose;
  for (int end = half.z > 0 ? -1 : 1; end <= 1; end += 2) {
    element.pose.offset = transform(middle, vec3(0, 0, end * half.z));
    write_element(xml, element, arena_format(xml->arena, "<sphere radius=\"%.9g\"/>", half.x));
  }
}

// ---- Links

// From a body's frame to its link's. All scenery is in one file, whose frame is the world's.
static Affine link_frame(const Model* model, int body) {
  return body < model->object_count ? affine_identity() : model->bodies[body].pose;
}

// The texture goes into an MTL file, which more programs heed than URDF's own <texture>. A surface
// that names one is therefore not shared.
static const char* textured_shape(Writer* w, int index) {
  const Visual* visual = &w->model->bodies[index].visual;
  const char* label = arena_format(w->arena, "%s_visual", w->identifiers[index]);
  const Asset texture = asset_from_texture(w->arena, label, &visual->texture);
  const Asset material = asset_from_material(w->arena, label, texture);
  (void)assets_add(w->arena, &w->files, texture);
  (void)assets_add(w->arena, &w->files, material);
  return mesh_shape(w, asset_from_surface(w->arena, label, &visual->surface, &material), NULL);
}

static const char* plain_shape(Writer* w, int owner, const MappedMesh* surface) {
  const char* label = arena_format(w->arena, "%s_visual", w->identifiers[owner]);
  return mesh_shape(w, asset_from_surface(w->arena, label, surface, NULL), NULL);
}

static const char* visual_elements(Writer* w, int index) {
  const ModelBody* body = &w->model->bodies[index];
  const Visual* visual = &body->visual;
  const Affine frame = link_frame(w->model, index);
  const Vec3 color = visual->color;
  const char* paint = arena_format(
      w->arena, "      <material name=\"%s\"><color rgba=\"%.6g %.6g %.6g 1\"/></material>\n",
      w->identifiers[index], color.x, color.y, color.z);
  Text xml = {.arena = w->arena};
  if (visual->texture.rgb) {
    write_element(&xml, (Element){"visual", frame, ""}, textured_shape(w, index));
  } else if (visual->surface.mesh.triangle_count) {
    write_element(&xml, (Element){"visual", frame, paint},
                  plain_shape(w, w->owners[index].visual, &visual->surface));
  } else {
    for (const ModelGeom* geom = body->geoms; geom < body->geoms + body->geom_count; geom++) {
      const Element element = {"visual", compose(frame, geom->frame), paint};
      if (is_primitive(geom)) {
        write_primitive(&xml, element, geom, EXACT);
      } else if (!geom->is_foot) {
        write_element(&xml, element, plain_shape(w, index, &(MappedMesh){.mesh = geom->mesh}));
      }
    }
  }
  return xml.data ? xml.data : "";
}

static void write_collisions(Writer* w, Text* xml, int index, Dialect dialect) {
  const bool is_exact = dialect == EXACT;
  const ModelBody* body = &(is_exact ? w->model : &w->for_bullet)->bodies[index];
  const char* friction = arena_format(w->arena,
                                      "      <drake:proximity_properties>\n"
                                      "        <drake:mu_static value=\"%.9g\"/>\n"
                                      "        <drake:mu_dynamic value=\"%.9g\"/>\n"
                                      "      </drake:proximity_properties>\n",
                                      body->friction, body->friction);
  for (int g = 0; g < body->geom_count && !body->geoms[g].is_foot; g++) {
    const ModelGeom* geom = &body->geoms[g];
    const Element element = {"collision", compose(link_frame(w->model, index), geom->frame),
                             is_exact ? friction : ""};
    if (is_primitive(geom)) {
      write_primitive(xml, element, geom, dialect);
      continue;
    }
    const char* label = arena_format(w->arena, "%s_%s%d", w->identifiers[w->owners[index].hulls],
                                     is_exact ? "hull" : "core", g);
    const Asset mesh = asset_from_mesh(w->arena, label, &(MappedMesh){.mesh = geom->mesh});
    write_element(xml, element, mesh_shape(w, mesh, is_exact ? "<drake:declare_convex/>" : NULL));
  }
}

// Along the principal axes, so that no reader has to find them.
static void write_inertial(Text* xml, MassProperties mass) {
  Mat3 axes = mat_identity();
  const Vec3 moments = mass.mass > 0 ? symmetric_eigen(mass.inertia, &axes) : vec3(0, 0, 0);
  text_add(xml, "    <inertial>\n");
  write_origin(xml, (Affine){axes, mass.center});
  text_format(xml, "      <mass value=\"%.9g\"/>\n", mass.mass);
  text_format(xml,
              "      <inertia ixx=\"%.9g\" iyy=\"%.9g\" izz=\"%.9g\" ixy=\"0\" ixz=\"0\" "
              "iyz=\"0\"/>\n    </inertial>\n",
              moments.x, moments.y, moments.z);
}

// Bullet multiplies the frictions of two links, where MuJoCo takes the larger. So each body starts
// with the root of its own, and then, from the scenery on, gets as much as leaves none of its pairs
// above MuJoCo's. That is exact if all objects, or all bodies but one, have the same friction.
static const double* friction_factors(Arena* arena, const Model* model) {
  const ModelBody* bodies = model->bodies;
  double* factors = NEW(arena, double, model->body_count);
  for (int b = 0; b < model->body_count; b++) factors[b] = sqrt(bodies[b].friction);
  for (int b = model->body_count - 1; b >= 0; b--) {
    double most = INFINITY;
    for (int other = 0; other < model->body_count; other++) {
      if (other == b || !(factors[other] > 0) || (bodies[b].is_static && bodies[other].is_static))
        continue;
      most = lesser(most, greater(bodies[b].friction, bodies[other].friction) / factors[other]);
    }
    if (isfinite(most)) factors[b] = most;
  }
  return factors;
}

// Without anchors, Bullet's friction only opposes velocity, and whatever leans creeps.
static void write_contact(const Writer* w, Text* xml, int index) {
  const ModelBody* body = &w->model->bodies[index];
  text_format(xml,
              "    <contact>\n"
              "      <lateral_friction value=\"%.9g\"/>\n"
              "      <friction_anchor/>\n",
              w->frictions[index]);
  if (w->is_soft && !body->is_static) {
    const Compliance soft = soft_compliance(w->model, index);
    text_format(xml, "      <stiffness value=\"%.6g\"/>\n      <damping value=\"%.6g\"/>\n",
                soft.stiffness, soft.damping);
  }
  text_add(xml, "    </contact>\n");
}

// Bullet fixes a body that has no mass.
static void write_link(Writer* w, Text* xml, int index, Dialect dialect) {
  const ModelBody* body = &w->model->bodies[index];
  const bool has_mass = dialect == EXACT ? index < w->model->object_count : !body->is_static;
  text_format(xml, "  <link name=\"%s\">\n", w->identifiers[index]);
  if (dialect == FOR_BULLET) write_contact(w, xml, index);
  write_inertial(xml, has_mass ? body->mass : (MassProperties){0});
  text_add(xml, w->visuals[index]);
  write_collisions(w, xml, index, dialect);
  text_add(xml, "  </link>\n");
}

// A link has one friction and one texture, so each piece gets its own.
static void write_scenery(Writer* w, Text* xml, Dialect dialect) {
  text_add(xml, "  <link name=\"scenery\">\n");
  write_inertial(xml, (MassProperties){0});
  text_add(xml, "  </link>\n");
  for (int b = w->model->object_count; b < w->model->body_count; b++) {
    write_link(w, xml, b, dialect);
    text_format(xml,
                "  <joint name=\"scenery_to_%s\" type=\"fixed\">\n"
                "    <parent link=\"scenery\"/>\n"
                "    <child link=\"%s\"/>\n"
                "  </joint>\n",
                w->identifiers[b], w->identifiers[b]);
  }
}

// ---- Files. An `index` past the objects stands for all scenery.

static const char* robot_name(const Writer* w, int index) {
  return index < w->model->object_count ? w->identifiers[index] : "scenery";
}

static const char* robot_path(const Writer* w, int index, Dialect dialect) {
  return arena_format(w->arena, "%s/%s.urdf", dialect == EXACT ? EXACT_URDF_FOLDER : URDF_FOLDER,
                      asset_stem(w->arena, robot_name(w, index)));
}

static void add_robot(Writer* w, int index, Dialect dialect) {
  Text xml = {.arena = w->arena};
  text_add(&xml, "<?xml version=\"1.0\"?>\n");
  if (dialect == FOR_BULLET) {
    text_add(&xml,
             "<!-- For PyBullet: meshes and cylinders allow for its collision margin of 1 mm, and "
             "frictions for\n     its product of two. " EXACT_URDF_FOLDER
             "/ has the true shapes. -->\n");
  }
  text_format(&xml, "<robot name=\"%s\"%s>\n", robot_name(w, index),
              dialect == EXACT ? " xmlns:drake=\"http://drake.mit.edu\"" : "");
  if (index < w->model->object_count) {
    write_link(w, &xml, index, dialect);
  } else {
    write_scenery(w, &xml, dialect);
  }
  text_add(&xml, "</robot>\n");
  Asset file = asset_from_model(w->arena, asset_stem(w->arena, robot_name(w, index)), xml.data);
  file.path = robot_path(w, index, dialect);
  PUSH(w->arena, w->files, file);
}

static json_t* pose_entry(const Writer* w, int index) {
  const ModelBody* body = &w->model->bodies[index];
  const bool is_object = index < w->model->object_count;
  const Affine pose = is_object ? body->pose : affine_identity();
  const Vec3 p = pose.offset;
  const Quat q = quat_from_rotation(pose.linear);
  return OBJECT({"name", value_text(is_object ? body->name : "world")},
                {"file", value_text(robot_path(w, index, FOR_BULLET))},
                {"exact_file", value_text(robot_path(w, index, EXACT))},
                {"link", value_text(robot_name(w, index))},
                {"position", value_numbers((double[]){p.x, p.y, p.z}, 3)},
                {"quaternion_xyzw", value_numbers((double[]){q.x, q.y, q.z, q.w}, 4)},
                {"static", json_boolean(body->is_static)},
                {"friction", value_number(body->friction)});
}

static void add_poses(Writer* w) {
  const Model* model = w->model;
  json_t* objects = json_array();
  for (int b = 0; b < model->object_count; b++) objects = array_append(objects, pose_entry(w, b));
  const bool has_scenery = model->body_count > model->object_count;
  const char* text = value_dump(
      w->arena, OBJECT({"gravity", value_numbers((double[]){0, 0, -model->gravity}, 3)},
                       {"scenery", has_scenery ? pose_entry(w, model->object_count) : json_null()},
                       {"objects", objects}));
  PUSH(w->arena, w->files, (Asset){POSES_FILE, text, strlen(text)});
}

Assets urdf_files(Arena* arena, const Model* model, bool is_soft) {
  Writer w = {arena,
              model,
              bullet_shapes(arena, model),
              is_soft,
              body_identifiers(arena, model),
              mesh_owners_find(arena, model),
              friction_factors(arena, model),
              .visuals = NEW(arena, const char*, model->body_count)};
  for (int b = 0; b < model->body_count; b++) w.visuals[b] = visual_elements(&w, b);
  for (int b = 0; b < imin(model->object_count + 1, model->body_count); b++) {
    add_robot(&w, b, FOR_BULLET);
    add_robot(&w, b, EXACT);
  }
  add_poses(&w);
  PUSH(arena, w.files, (Asset){LOADER_FILE, (const char*)kLoader, sizeof kLoader - 1});
  return w.files;
}
