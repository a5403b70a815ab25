#include "mjcf_export/urdf.h"

#include "core/json.h"
#include "core/text.h"
#include "mjcf_export/identifiers.h"
#include "mjcf_export/mesh_owners.h"

static const unsigned char kLoader[] = {
#include "load_pybullet.inc"
};

typedef struct {
  Arena* arena;
  const Model* model;
  bool is_soft;
  const char* const* identifiers;  // per body
  const MeshOwners* owners;        // per body
  Assets* files;
} Writer;

// URDF's rotation is Rz(yaw)·Ry(pitch)·Rx(roll). Each angle comes from what the one before leaves,
// so the three are right together even where pitch is a right angle.
static void write_origin(Text* xml, Affine pose) {
  const double yaw = atan2(pose.linear.x.y, pose.linear.x.x);
  const Mat3 rest = mat_mul(rotation_from_vector(vec3(0, 0, -yaw)), pose.linear);
  text_format(xml, "      <origin xyz=\"%.9g %.9g %.9g\" rpy=\"%.9g %.9g %.9g\"/>\n", pose.offset.x,
              pose.offset.y, pose.offset.z, atan2(-rest.z.y, rest.y.y), atan2(-rest.x.z, rest.x.x),
              yaw);
}

static void write_inertial(Text* xml, MassProperties mass) {
  Mat3 axes = mat_identity();
  const Vec3 moments = mass.mass > 0 ? symmetric_eigen(mass.inertia, &axes) : vec3(0, 0, 0);
  text_add(xml, "    <inertial>\n");
  write_origin(xml, (Affine){axes, mass.center});
  text_format(
      xml,
      "      <mass value=\"%.9g\"/>\n"
      "      <inertia ixx=\"%.9g\" iyy=\"%.9g\" izz=\"%.9g\" ixy=\"0\" ixz=\"0\" iyz=\"0\"/>\n"
      "    </inertial>\n",
      mass.mass, moments.x, moments.y, moments.z);
}

static const char* mesh_shape(const Writer* w, Asset asset) {
  return arena_format(w->arena, "<mesh filename=\"../%s\"/>",
                      assets_add(w->arena, w->files, asset));
}

static void write_element(Text* xml, const char* tag, Affine pose, const char* shape,
                          const char* more) {
  text_format(xml, "    <%s>\n", tag);
  write_origin(xml, pose);
  text_format(xml, "      <geometry>%s</geometry>\n%s    </%s>\n", shape, more, tag);
}

static void write_solid(const Writer* w, Text* xml, const char* tag, const char* label,
                        const ModelGeom* geom, Affine pose, const char* more) {
  const Vec3 half = geom->half_size;
  pose = compose(pose, geom->frame);
  if (geom->kind == PRIMITIVE_NONE) {
    const Asset asset = asset_from_mesh(w->arena, label, &(MappedMesh){.mesh = geom->mesh});
    write_element(xml, tag, pose, mesh_shape(w, asset), more);
  } else if (geom->kind == PRIMITIVE_BOX) {
    write_element(xml, tag, pose,
                  arena_format(w->arena, "<box size=\"%.9g %.9g %.9g\"/>", 2 * half.x, 2 * half.y,
                               2 * half.z),
                  more);
  } else {
    const char* ball = arena_format(w->arena, "<sphere radius=\"%.9g\"/>", half.x);
    write_element(xml, tag, pose,
                  geom->kind == PRIMITIVE_SPHERE
                      ? ball
                      : arena_format(w->arena, "<cylinder radius=\"%.9g\" length=\"%.9g\"/>",
                                     half.x, 2 * half.z),
                  more);
    for (int end = -1; geom->kind == PRIMITIVE_CAPSULE && end <= 1; end += 2)
      write_element(xml, tag, compose(pose, (Affine){mat_identity(), {0, 0, end * half.z}}), ball,
                    more);
  }
}

static void write_link(const Writer* w, Text* xml, int index, Affine pose) {
  const ModelBody* body = &w->model->bodies[index];
  const Visual* visual = &body->visual;
  const char* name = w->identifiers[index];
  text_format(xml, "  <link name=\"%s\">\n", name);
  text_format(xml, "    <contact><lateral_friction value=\"%.9g\"/></contact>\n",
              sqrt(body->friction));
  write_inertial(xml, body->is_static ? (MassProperties){0} : body->mass);
  const char* paint = arena_format(
      w->arena, "      <material name=\"%s\"><color rgba=\"%.6g %.6g %.6g 1\"/></material>\n", name,
      visual->color.x, visual->color.y, visual->color.z);
  if (visual->texture.rgb) {
    const Asset texture = asset_from_texture(w->arena, name, &visual->texture);
    const Asset material = asset_from_material(w->arena, name, &texture, visual->color);
    assets_add(w->arena, w->files, texture);
    assets_add(w->arena, w->files, material);
    write_element(xml, "visual", pose,
                  mesh_shape(w, asset_from_surface(w->arena, name, &visual->surface, &material)),
                  "");
  } else if (visual->surface.mesh.triangle_count) {
    write_element(
        xml, "visual", pose,
        mesh_shape(w, asset_from_surface(w->arena, w->identifiers[w->owners[index].visual],
                                         &visual->surface, NULL)),
        paint);
  }
  for (int g = 0; g < body->geom_count && !body->geoms[g].is_foot; g++) {
    const char* label =
        arena_format(w->arena, "%s_hull%d", w->identifiers[w->owners[index].hulls], g);
    if (!visual->surface.mesh.triangle_count)
      write_solid(w, xml, "visual", label, &body->geoms[g], pose, paint);
    write_solid(w, xml, "collision", label, &body->geoms[g], pose, "");
  }
  text_add(xml, "  </link>\n");
}

static Text start_robot(const Writer* w, const char* name) {
  Text xml = {.arena = w->arena};
  text_format(&xml, "<?xml version=\"1.0\"?>\n<robot name=\"%s\">\n", name);
  return xml;
}

static json_t* finish_robot(const Writer* w, Text* xml, const char* identifier,
                            const ModelBody* body) {
  text_add(xml, "</robot>\n");
  const char *stem = asset_stem(w->arena, identifier),
             *path = arena_format(w->arena, URDF_FOLDER "/%s.urdf", stem);
  const Asset stamped = asset_from_model(w->arena, stem, xml->data);
  PUSH(w->arena, *w->files, (Asset){path, stamped.text, stamped.size});
  const Vec3 p = body->pose.offset;
  const Quat q = quat_from_rotation(body->pose.linear);
  return OBJECT({"name", value_text(body->name)}, {"file", value_text(path)},
                {"position", value_numbers((double[]){p.x, p.y, p.z}, 3)},
                {"quaternion_xyzw", value_numbers((double[]){q.x, q.y, q.z, q.w}, 4)},
                {"static", json_boolean(body->is_static)},
                {"friction", value_number(body->friction)});
}

static json_t* add_scenery(const Writer* w) {
  const Model* model = w->model;
  if (model->body_count == model->object_count) return json_null();
  Text xml = start_robot(w, "scenery");
  text_add(&xml, "  <link name=\"scenery\">\n");
  write_inertial(&xml, (MassProperties){0});
  text_add(&xml, "  </link>\n");
  for (int b = model->object_count; b < model->body_count; b++) {
    write_link(w, &xml, b, model->bodies[b].pose);
    text_format(&xml,
                "  <joint name=\"%s_joint\" type=\"fixed\"><parent link=\"scenery\"/><child "
                "link=\"%s\"/></joint>\n",
                w->identifiers[b], w->identifiers[b]);
  }
  return finish_robot(w, &xml, "scenery",
                      &(ModelBody){"world", affine_identity(), true,
                                   .friction = model->bodies[model->object_count].friction});
}

Assets urdf_files(Arena* arena, const Model* model, bool is_soft) {
  Assets files = {0};
  const Writer w = {
      arena, model, is_soft, body_identifiers(arena, model), mesh_owners_find(arena, model),
      &files};
  json_t* objects = json_array();
  for (int b = 0; b < model->object_count; b++) {
    Text xml = start_robot(&w, w.identifiers[b]);
    write_link(&w, &xml, b, affine_identity());
    objects = array_append(objects, finish_robot(&w, &xml, w.identifiers[b], &model->bodies[b]));
  }
  const char* poses =
      value_dump(arena, OBJECT({"gravity", value_numbers((double[]){0, 0, -model->gravity}, 3)},
                               {"scenery", add_scenery(&w)}, {"objects", objects}));
  PUSH(arena, files, (Asset){POSES_FILE, poses, strlen(poses)});
  PUSH(arena, files,
       (Asset){LOADER_FILE, COPY(arena, char, kLoader, sizeof kLoader), sizeof kLoader});
  return files;
}
