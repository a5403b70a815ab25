#include "scene_import/formats/mesh_readers.h"

#include <libxml/uri.h>
#include <limits.h>
#include <string.h>

// Exporters write the path that it had on their machine; people then copy it beside the mesh.
const char* companion_path(const MeshScene* scene, const char* origin, const char* name) {
  const char* path = path_beside(scene->arena, origin, name);
  return inputs_have(scene->inputs, path) ? path
                                          : path_beside(scene->arena, origin, path_name(path));
}

// Many exporters do not encode names, so a percent sign may also stand for itself.
const char* companion_at_uri(const MeshScene* scene, const char* uri) {
  static const char kScheme[] = "file://";
  if (strncmp(uri, kScheme, strlen(kScheme)) == 0) uri += strlen(kScheme);
  char* name = arena_format(scene->arena, "%.*s", PATH_MAX, uri);
  const char* verbatim = companion_path(scene, scene->path, name);
  if (!strchr(name, '%')) return verbatim;
  const char* decoded = companion_path(scene, scene->path, xmlURIUnescapeString(name, 0, name));
  return inputs_have(scene->inputs, decoded) || !inputs_have(scene->inputs, verbatim) ? decoded
                                                                                      : verbatim;
}

Bytes take_statement(Bytes* text) {
  while (text->size) {
    size_t size = 0;
    while (size < text->size && text->data[size] != '\n' && text->data[size] != '\r') size++;
    Bytes line = take(text, size + (size < text->size));
    const Bytes statement = trim(take_until(&line, '#'));
    if (statement.size) return statement;
  }
  return *text;
}
