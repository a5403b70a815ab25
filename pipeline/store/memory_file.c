#include "pipeline/store/memory_file.h"

#include <inttypes.h>
#include <string.h>

#include "core/hash.h"
#include "core/text.h"

// A vertex as the file has it, on the little-endian machines that MuJoCo runs on.
typedef struct {
  float numbers[9];  // position, normal, and the direction to the camera
  uint8_t rgb[3], has_color;
  uint32_t object;
} Vertex;

_Static_assert(sizeof(Vertex) == 44, "a vertex has no padding");

static const char kHeaderEnd[] = "end_header\n";

// It holds a hash of the vertices, so a file is intact if it has the header that is due.
static const char* header_for(Arena* arena, Bytes vertices, int object_count) {
  return arena_format(arena,
                      "ply\nformat binary_little_endian 1.0\n"
                      "comment atrest seen 1, objects %d, hash %08" PRIx32
                      "\nelement vertex %zu\n"
                      "property float x\nproperty float y\nproperty float z\n"
                      "property float nx\nproperty float ny\nproperty float nz\n"
                      "property float to_camera_x\nproperty float to_camera_y\n"
                      "property float to_camera_z\n"
                      "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                      "property uchar has_color\nproperty uint object\n%s",
                      object_count, digest_short(digest_of(vertices.data, vertices.size)),
                      vertices.size / sizeof(Vertex), kHeaderEnd);
}

AtrestFile memory_file_make(Arena* arena, const Memory* memories, int count) {
  Arena* scratch = arena_child(arena);
  int total = 0;
  for (int b = 0; b < count; b++) total += memories[b].points.count;
  LIST(Vertex) vertices = {NEW_UNSET(scratch, Vertex, total), 0, total};
  for (int b = 0; b < count; b++) {
    for (int i = 0; i < memories[b].points.count; i++) {
      const SeenPoint seen = memories[b].points.items[i];
      const Vec3 parts[3] = {seen.position, seen.normal, seen.toward};
      Vertex vertex = {.has_color = memories[b].rgb != NULL, .object = (uint32_t)b};
      for (int k = 0; k < 9; k++) vertex.numbers[k] = (float)component(parts[k / 3], k % 3);
      if (vertex.has_color) memcpy(vertex.rgb, memories[b].rgb + 3 * (size_t)i, 3);
      PUSH(scratch, vertices, vertex);
    }
  }
  const Bytes data = {(const char*)vertices.items, (size_t)vertices.count * sizeof(Vertex)};
  Text file = {.arena = arena};
  text_add(&file, header_for(scratch, data, count));
  text_add_bytes(&file, data.data, data.size);
  arena_release(scratch);
  return (AtrestFile){MEMORY_FILE, file.data, file.size};
}

static Vec3 vector_at(const float* numbers) {
  return vec3(numbers[0], numbers[1], numbers[2]);
}

// Of a run of vertices of one object. False if a number is not finite.
static bool read_memory(Arena* arena, const Vertex* vertices, int count, Memory* memory) {
  *memory = (Memory){{NEW(arena, SeenPoint, count), count, 0},
                     count && vertices->has_color ? NEW(arena, uint8_t, 3 * count) : NULL};
  double sum = 0;
  for (int i = 0; i < count; i++) {
    const float* n = vertices[i].numbers;
    memory->points.items[i] = (SeenPoint){vector_at(n), vector_at(n + 3), vector_at(n + 6)};
    for (int k = 0; k < 9; k++) sum += n[k];
    if (memory->rgb) memcpy(memory->rgb + 3 * (size_t)i, vertices[i].rgb, 3);
  }
  return isfinite(sum);
}

bool memory_file_read(Arena* arena, Bytes file, Memory* memories, int count, Error* error) {
  const char* end = strstr(file.data, kHeaderEnd);
  const size_t header = end ? (size_t)(end - file.data) + strlen(kHeaderEnd) : file.size;
  const Bytes data = {file.data + header, file.size - header};
  const int total = (int)(data.size / sizeof(Vertex));
  const Vertex* vertices = COPY(arena, Vertex, data.data, total);
  bool is_sound = bytes_start_with(file, header_for(arena, data, count));
  int first = 0;
  for (int b = 0; b < count && is_sound; b++) {
    int next = first;
    while (next < total && vertices[next].object == (uint32_t)b) next++;
    is_sound = read_memory(arena, vertices + first, next - first, &memories[b]);
    first = next;
  }
  return (is_sound && first == total) ||
         FAIL(error, ERROR_INPUT, "it is damaged, or belongs to another result");
}
