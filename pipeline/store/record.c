// One walk over the result serves to measure, to write and to read, so the three cannot disagree.
#include "pipeline/store/record.h"

#include <string.h>

#include "core/file.h"

typedef enum { MEASURE, WRITE, READ } Direction;

typedef struct {
  Direction direction;
  char* bytes;
  size_t position, size;
  bool embeds, broken;
  Arena* arena;        // for what is read
  const char* folder;  // of the files that are not embedded
} Tape;

// The next `size` bytes. When reading, they stay on the tape, which is aligned for any of them.
static const void* pass_block(Tape* tape, const void* block, size_t size) {
  size_t start = tape->position;
  if (tape->direction == READ && (tape->broken || size > tape->size - start)) {
    tape->broken = true;
    return NULL;
  }
  tape->position += (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
  if (tape->direction == WRITE && size) memcpy(tape->bytes + start, block, size);
  return tape->direction == READ ? tape->bytes + start : block;
}

static void pass_value(Tape* tape, void* value, size_t size) {
  const void* stored = pass_block(tape, value, size);
  if (tape->direction == READ && stored) memcpy(value, stored, size);
}

#define PASS(tape, value) pass_value(tape, &(value), sizeof(value))

static bool pass_flag(Tape* tape, bool flag) {
  unsigned char byte = flag;
  PASS(tape, byte);
  tape->broken |= byte > 1;
  return byte;
}

static const char* pass_text(Tape* tape, const char* text) {
  size_t size = text ? strlen(text) + 1 : 0;
  PASS(tape, size);
  const char* stored = pass_block(tape, text, size);
  if (stored && size && stored[size - 1]) tape->broken = true;
  return size && !tape->broken ? stored : NULL;
}

// Passes the count of a list, and gives a copy of its items, or room for them.
static void* pass_list(Tape* tape, const void* items, int* count, size_t item_size) {
  PASS(tape, *count);
  if (tape->direction != READ) return arena_copy(tape->arena, items, (size_t)*count, item_size);
  if (*count < 0 || (size_t)*count > tape->size) tape->broken = true;
  if (tape->broken) *count = 0;
  return arena_alloc(tape->arena, (size_t)*count, item_size);
}

static const char** pass_texts(Tape* tape, const char* const* texts, int* count) {
  const char** copy = (const char**)pass_list(tape, (const void*)texts, count, sizeof *texts);
  for (int i = 0; i < *count; i++) copy[i] = pass_text(tape, copy[i]);
  return copy;
}

static void pass_object(Tape* tape, AtrestObject* object) {
  object->name = pass_text(tape, object->name);
  object->status = pass_text(tape, object->status);
  object->reason = pass_text(tape, object->reason);
  object->model_file = pass_text(tape, object->model_file);
  object->doubt_reason = pass_text(tape, object->doubt_reason);
  object->shape_group = pass_text(tape, object->shape_group);
  object->shape_note = pass_text(tape, object->shape_note);
  object->change = pass_text(tape, object->change);
  object->rests_on = pass_texts(tape, object->rests_on, &object->rests_on_count);
  object->match = pass_text(tape, object->match);
  object->runner_up = pass_text(tape, object->runner_up);
  PASS(tape, object->match_score);
  PASS(tape, object->runner_up_score);
  object->is_match_ambiguous = pass_flag(tape, object->is_match_ambiguous);
  PASS(tape, object->pose);
  PASS(tape, object->estimated_pose);
  PASS(tape, object->mass);
  PASS(tape, object->fit);
  PASS(tape, object->drift);
  PASS(tape, object->seen_share);
  PASS(tape, object->invented_share);
  PASS(tape, object->density_change);
  PASS(tape, object->least_friction);
  PASS(tape, object->hull_count);
  PASS(tape, object->point_count);
  object->points =
      pass_block(tape, object->points, 3 * sizeof(float) * (size_t)object->point_count);
}

static void pass_file(Tape* tape, AtrestFile* file) {
  file->path = pass_text(tape, file->path);
  PASS(tape, file->size);
  tape->broken |= !file->path || file->size == SIZE_MAX;
  if (tape->embeds) {
    file->data = pass_block(tape, file->data, file->size + 1);
    return;
  }
  Digest digest = tape->direction == WRITE ? digest_of(file->data, file->size) : (Digest){0};
  PASS(tape, digest);
  if (tape->direction != READ || tape->broken) return;
  Bytes found = {0};
  const char* path = arena_format(tape->arena, "%s/%s", tape->folder, file->path);
  tape->broken = !file_read(tape->arena, path, &found, &(Error){0}) || found.size != file->size ||
                 !digests_match(digest, digest_of(found.data, found.size));
  file->data = found.data;
}

// It works on copies, so a result that is written is not touched.
static AtrestResult pass_result(Tape* tape, AtrestResult result, Digest inputs) {
  pass_block(tape, RECORD_MARK, sizeof RECORD_MARK);
  Digest stored = inputs;
  PASS(tape, stored);
  tape->broken |= !digests_match(stored, inputs);
  tape->embeds = pass_flag(tape, tape->embeds);
  result.at_rest = pass_flag(tape, result.at_rest);
  PASS(tape, result.missing_variants);
  result.gone.items = pass_texts(tape, result.gone.items, &result.gone.count);
  result.warnings.items = pass_texts(tape, result.warnings.items, &result.warnings.count);
  result.objects = pass_list(tape, result.objects, &result.object_count, sizeof(AtrestObject));
  for (int i = 0; i < result.object_count; i++) pass_object(tape, &result.objects[i]);
  result.files.items = pass_list(tape, result.files.items, &result.files.count, sizeof(AtrestFile));
  for (int i = 0; i < result.files.count; i++) pass_file(tape, &result.files.items[i]);
  return result;
}

AtrestFile record_make(Arena* arena, const char* name, const AtrestResult* result, Digest inputs,
                       bool embeds) {
  Tape tape = {.direction = MEASURE, .embeds = embeds, .arena = arena};
  pass_result(&tape, *result, inputs);
  size_t size = tape.position;
  tape.direction = WRITE;
  tape.position = 0;
  tape.bytes = NEW(arena, char, size + sizeof(Digest));
  pass_result(&tape, *result, inputs);
  Digest checksum = digest_of(tape.bytes, size);
  PASS(&tape, checksum);
  return (AtrestFile){name, tape.bytes, tape.position};
}

static bool read_checked(Arena* arena, const char* path, Bytes* bytes) {
  Digest checksum;
  if (!file_read(arena, path, bytes, &(Error){0}) || bytes->size < sizeof checksum ||
      bytes->size % sizeof(double))
    return false;
  bytes->size -= sizeof checksum;
  memcpy(&checksum, bytes->data + bytes->size, sizeof checksum);
  return digests_match(checksum, digest_of(bytes->data, bytes->size));
}

bool record_read(const char* folder, const char* name, Digest inputs, AtrestResult* result) {
  Arena* arena = &result->arena;
  Bytes bytes;
  if (read_checked(arena, arena_format(arena, "%s/%s", folder, name), &bytes)) {
    Tape tape = {READ, (char*)bytes.data, .size = bytes.size, .arena = arena, .folder = folder};
    AtrestResult found = pass_result(&tape, (AtrestResult){0}, inputs);
    if (!tape.broken) {
      found.arena = *arena;
      *result = found;
      return true;
    }
  }
  arena_release(arena);
  return false;
}
