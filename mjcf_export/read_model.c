#include "mjcf_export/read_model.h"

#include "core/file.h"
#include "mjcf_export/assets.h"
#include "mjcf_export/contact_profile.h"
#include "simulator/convert.h"
#include "simulator/simulator.h"

typedef struct {
  Arena *arena, *scratch;
  const char* path;
  const char* xml;
  mjSpec* spec;
  const mjModel** compiled;  // holds NULL until it is needed
  Model* model;
  Error* error;
} Reader;

typedef LIST(ModelBody) Bodies;

static const char* name_of(const Reader* r, mjsElement* element) {
  return arena_format(r->arena, "%s", mjs_getString(mjs_getName(element)));
}

static bool refuse(const Reader* r, mjsElement* element, const char* cause) {
  return FAIL(r->error, ERROR_INPUT, "%s: \"%s\" %s, so this is no model that atrest wrote",
              r->path, name_of(r, element), cause);
}

// Whether `name` ends in `word` and a number.
static bool is_numbered(const char* name, const char* word) {
  const char* last = strrchr(name, '_');
  if (!last || strncmp(last + 1, word, strlen(word)) != 0) return false;
  const char* number = last + 1 + strlen(word);
  return *number && strspn(number, "0123456789") == strlen(number);
}

static bool read_pose(const Reader* r, mjsElement* element, const double position[3],
                      const double quat[4], mjsOrientation other, Affine* pose) {
  double unit[4] = {quat[0], quat[1], quat[2], quat[3]};
  const double length = mju_normalize4(unit);
  *pose = load_pose(position, unit);
  if (mjs_getFrame(element)) return refuse(r, element, "lies in a <frame>");
  return (other.type == mjORIENTATION_QUAT && isfinite(length + norm2(pose->offset))) ||
         refuse(r, element, "has no finite pos and quat");
}

// ---- Assets

static bool read_asset(const Reader* r, const char* file, Asset* asset) {
  Bytes bytes = {0};
  asset->path = path_beside(r->scratch, r->path, file);
  const bool is_read = file_read(r->scratch, asset->path, &bytes, r->error);
  if (!is_read) error_prefix(r->error, "%s: ", asset->path);
  asset->text = bytes.data;
  asset->size = bytes.size;
  return is_read;
}

// A spec does not hand out the numbers of a mesh that is in its text, so it is compiled for them.
static bool read_mesh_in_text(const Reader* r, const mjsMesh* given, MappedMesh* mapped) {
  if (!*r->compiled) {
    mjSpec* copy = own_spec(r->scratch, mj_copySpec(r->spec));
    if (!copy) out_of_memory();
    mjs_setString(copy->modelfiledir, path_beside(r->scratch, r->path, "./"));
    *r->compiled = compile_scene(r->scratch, copy);
    if (!*r->compiled)
      return FAIL(r->error, ERROR_INPUT, "%s: it is damaged: %s", r->path, mjs_getError(copy));
  }
  const mjModel* m = *r->compiled;
  const int id = mj_name2id(m, mjOBJ_MESH, name_of(r, given->element));
  if (id < 0) return refuse(r, given->element, "is no mesh");
  const int count = m->mesh_vertnum[id], faces = m->mesh_facenum[id];
  const Affine back = load_pose(ROW(m->mesh_pos, id, 3), ROW(m->mesh_quat, id, 4));
  *mapped = (MappedMesh){
      {NEW(r->arena, Vec3, count), count,
       COPY(r->arena, Triangle, ROW(m->mesh_face, m->mesh_faceadr[id], 3), faces), faces},
      m->mesh_texcoordnum[id] == count ? NEW(r->arena, Uv, count) : NULL};
  for (int i = 0; i < count; i++) {
    const float* p = ROW(m->mesh_vert, m->mesh_vertadr[id] + i, 3);
    mapped->mesh.vertices[i] = transform(back, vec3(p[0], p[1], p[2]));
    if (!mapped->uvs) continue;
    const float* uv = ROW(m->mesh_texcoord, m->mesh_texcoordadr[id] + i, 2);
    mapped->uvs[i] = (Uv){uv[0], uv[1]};
  }
  return true;
}

static bool is_sound(const Mesh* mesh) {
  bool sound = mesh->triangle_count > 0;
  for (int i = 0; i < mesh->vertex_count; i++) sound &= isfinite(norm2(mesh->vertices[i]));
  for (int i = 0; i < 3 * mesh->triangle_count; i++)
    sound &= (unsigned)mesh->triangles[i / 3].v[i % 3] < (unsigned)mesh->vertex_count;
  return sound;
}

static bool read_mesh(const Reader* r, const mjsGeom* geom, MappedMesh* mapped) {
  const mjsMesh* given =
      mjs_asMesh(mjs_findElement(r->spec, mjOBJ_MESH, mjs_getString(geom->meshname)));
  if (!given || geom->type != mjGEOM_MESH) return refuse(r, geom->element, "has no mesh");
  if (distance2(load_vec(given->scale), vec3(1, 1, 1)) != 0)
    return refuse(r, given->element, "has a scale");
  Asset asset;
  if (!*mjs_getString(given->file)) {
    if (!read_mesh_in_text(r, given, mapped)) return false;
  } else if (!read_asset(r, mjs_getString(given->file), &asset)) {
    return false;
  } else if (asset_is_intact(path_name(asset.path), asset.text, asset.size)) {
    *mapped = asset_to_mesh(r->arena, asset);
  } else {
    return FAIL(r->error, ERROR_INPUT,
                "%s: it is damaged or edited, since it does not match the hash in its name",
                asset.path);
  }
  return is_sound(&mapped->mesh) || refuse(r, given->element, "is no sound mesh");
}

static bool read_paint(const Reader* r, const mjsGeom* geom, Visual* visual) {
  visual->color = vec3(geom->rgba[0], geom->rgba[1], geom->rgba[2]);
  if (!*mjs_getString(geom->material)) return true;
  // A texture has its material's name.
  const mjsTexture* texture =
      mjs_asTexture(mjs_findElement(r->spec, mjOBJ_TEXTURE, mjs_getString(geom->material)));
  if (!texture) return refuse(r, geom->element, "has a material without a texture");
  if (texture->builtin != mjBUILTIN_NONE) {
    visual->color = load_vec(texture->rgb1);
    return true;
  }
  Asset asset;
  if (!read_asset(r, mjs_getString(texture->file), &asset)) return false;
  visual->texture = asset_to_texture(r->arena, asset);
  if (visual->texture.rgb) return true;
  return FAIL(r->error, ERROR_INPUT, "%s: it is damaged, or no PNG image", asset.path);
}

// ---- Bodies

static bool is_visual(const mjsGeom* geom) {
  return !geom->contype && !geom->conaffinity;
}

// The surface gives a piece of scenery its frame, in which it then has its geoms.
static bool read_visual(const Reader* r, const mjsGeom* geom, Affine pose, ModelBody* body) {
  const Vec3 color = body->visual.color;
  if (!read_mesh(r, geom, &body->visual.surface) || !read_paint(r, geom, &body->visual))
    return false;
  if (body->geom_count && body->visual.texture.rgb) body->visual.color = color;  // its geoms'
  body->pose = compose(body->pose, pose);
  for (int g = 0; g < body->geom_count; g++)
    body->geoms[g].frame = compose(affine_inverse(pose), body->geoms[g].frame);
  return !body->visual.texture.rgb || body->visual.surface.uvs ||
         refuse(r, geom->element, "has a texture but no texture coordinates");
}

// Any other type is taken for a mesh, and refused unless it is one.
static ModelGeom solid_of(const mjsGeom* geom) {
  const double* size = geom->size;
  switch (geom->type) {
    case mjGEOM_BOX:
      return (ModelGeom){.kind = PRIMITIVE_BOX, .half_size = load_vec(size)};
    case mjGEOM_CYLINDER:
      return (ModelGeom){.kind = PRIMITIVE_CYLINDER, .half_size = {size[0], size[0], size[1]}};
    case mjGEOM_CAPSULE:
      return (ModelGeom){.kind = PRIMITIVE_CAPSULE, .half_size = {size[0], size[0], size[1]}};
    case mjGEOM_SPHERE:
      return (ModelGeom){.kind = PRIMITIVE_SPHERE, .half_size = {size[0], size[0], 0}};
    default:
      return (ModelGeom){.kind = PRIMITIVE_NONE};
  }
}

static bool read_geom(const Reader* r, const mjsGeom* geom, int* capacity, ModelBody* body) {
  ModelGeom solid = solid_of(geom);
  solid.name = name_of(r, geom->element);
  if (!read_pose(r, geom->element, geom->pos, geom->quat, geom->alt, &solid.frame)) return false;
  if (is_visual(geom)) return read_visual(r, geom, solid.frame, body);
  MappedMesh mapped = {0};
  if (!is_primitive(&solid) && !read_mesh(r, geom, &mapped)) return false;
  if (!(geom->friction[0] >= 0 && isfinite(geom->friction[0] + norm2(load_vec(geom->size)))))
    return refuse(r, geom->element, "has no finite friction and size");
  solid.mesh = mapped.mesh;
  solid.is_foot = is_numbered(solid.name, "foot");
  body->friction = geom->friction[0];
  body->geoms = arena_grow(r->arena, body->geoms, body->geom_count, capacity, sizeof solid);
  body->geoms[body->geom_count++] = solid;
  return true;
}

static bool read_object(const Reader* r, mjsBody* given, ModelBody* body) {
  *body = (ModelBody){.name = name_of(r, given->element),
                      .is_static = !mjs_firstChild(given, mjOBJ_JOINT, false)};
  mjsElement* joint = mjs_firstChild(given, mjOBJ_JOINT, false);
  if (joint && mjs_asJoint(joint)->type != mjJNT_FREE)
    return refuse(r, given->element, "has a joint that is not free");
  if (mjs_firstChild(given, mjOBJ_BODY, false))
    return refuse(r, given->element, "has a child body");
  Affine axes;
  if (!read_pose(r, given->element, given->pos, given->quat, given->alt, &body->pose)) return false;
  const Vec3 moments = load_vec(given->inertia);
  if (!(given->mass > 0 && isfinite(given->mass + norm2(moments))))
    return refuse(r, given->element, "has no mass");
  if (!read_pose(r, given->element, given->ipos, given->iquat, given->ialt, &axes)) return false;
  const Mat3 diagonal = {{moments.x, 0, 0}, {0, moments.y, 0}, {0, 0, moments.z}};
  body->mass = (MassProperties){given->mass, axes.offset,
                                mat_mul(axes.linear, mat_mul(diagonal, transpose(axes.linear)))};
  int capacity = 0;
  for (mjsElement* e = mjs_firstChild(given, mjOBJ_GEOM, false); e;
       e = mjs_nextChild(given, e, false)) {
    if (!read_geom(r, mjs_asGeom(e), &capacity, body)) return false;
  }
  return (body->geom_count && !body->geoms->is_foot) || refuse(r, given->element, "has no hulls");
}

// The world's geoms come piece by piece: the first under the piece's name, then its further parts
// and its surface.
static bool read_scenery(const Reader* r, mjsBody* world, Bodies* bodies) {
  int capacity = 0;
  for (mjsElement* e = mjs_firstChild(world, mjOBJ_GEOM, false); e;
       e = mjs_nextChild(world, e, false)) {
    const mjsGeom* geom = mjs_asGeom(e);
    const char* name = name_of(r, e);
    if (bodies->count == r->model->object_count ||
        (!is_visual(geom) && !is_numbered(name, "part"))) {
      capacity = 0;
      PUSH(r->arena, *bodies,
           (ModelBody){.name = name, .pose = affine_identity(), .is_static = true});
      if (!read_paint(r, geom, &bodies->items[bodies->count - 1].visual)) return false;
    }
    if (!read_geom(r, geom, &capacity, &bodies->items[bodies->count - 1])) return false;
  }
  return true;
}

// Undoes write_camera.
static bool read_cameras(const Reader* r, mjsBody* world) {
  const Affine flip = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {0, 0, 0}};
  LIST(Camera) cameras = {0};
  for (mjsElement* e = mjs_firstChild(world, mjOBJ_CAMERA, false); e;
       e = mjs_nextChild(world, e, false)) {
    const mjsCamera* given = mjs_asCamera(e);
    const int width = (int)given->resolution[0], height = (int)given->resolution[1];
    Affine pose;
    if (!read_pose(r, e, given->pos, given->quat, given->alt, &pose)) return false;
    PUSH(r->arena, cameras,
         (Camera){width, height, given->focal_pixel[0], given->focal_pixel[1],
                  (width - 1) / 2.0 - given->principal_pixel[0],
                  (height - 1) / 2.0 - given->principal_pixel[1], compose(pose, flip)});
  }
  r->model->cameras = cameras.items;
  r->model->camera_count = cameras.count;
  return true;
}

static double read_clearance(const Reader* r) {
  const mjsDefault* collision = mjs_findDefault(r->spec, "atrest_collision");
  return collision ? collision->geom->solimp[2] / contact_profile_mujoco(false).solimp[2] : 0;
}

static bool read_world(const Reader* r) {
  mjsBody* world = mjs_findBody(r->spec, "world");
  Bodies bodies = {0};
  for (mjsElement* e = mjs_firstChild(world, mjOBJ_BODY, false); e;
       e = mjs_nextChild(world, e, false)) {
    PUSH(r->arena, bodies, (ModelBody){0});
    if (!read_object(r, mjs_asBody(e), &bodies.items[bodies.count - 1])) return false;
  }
  if (!bodies.count) return refuse(r, world->element, "has no bodies");
  mjsElement* light = mjs_firstChild(world, mjOBJ_LIGHT, false);
  *r->model = (Model){.object_count = bodies.count,
                      .light = light ? load_vec(mjs_asLight(light)->pos) : vec3(0, 0, 0),
                      .gravity = -r->spec->option.gravity[2],
                      .clearance = read_clearance(r)};
  if (!read_scenery(r, world, &bodies)) return false;
  r->model->bodies = bodies.items;
  r->model->body_count = bodies.count;
  return read_cameras(r, world);
}

static void parse(void* context) {
  Reader* r = context;
  char refusal[1024] = "";
  r->spec = own_spec(r->scratch, mj_parseXMLString(r->xml, NULL, refusal, sizeof refusal));
  if (r->spec) {
    (void)read_world(r);
  } else {
    error_set(r->error, ERROR_INPUT, "%s: it is damaged: %s", r->path, refusal);
  }
}

bool model_read(Arena* arena, const char* path, Model* model, Error* error) {
  Error failure = {0};
  const mjModel* compiled = NULL;
  Reader r = {arena,          arena_child(arena), path, .compiled = &compiled,
              .model = model, .error = &failure};
  Asset text;
  if (read_asset(&r, path_name(path), &text)) {
    r.xml = text.text;
    (void)simulator_call(parse, &r, &failure);
  }
  arena_release(r.scratch);
  if (failure.kind != ERROR_NONE) *error = failure;
  return failure.kind == ERROR_NONE;
}
