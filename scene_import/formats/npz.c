// NumPy's archives: NPY files in a ZIP file, which libzip unpacks. Assimp exports a zip_open, a
// zip_close and a zip_strerror of its own, so those must not be called.
#include <string.h>
#include <zip.h>

#include "scene_import/formats/codecs.h"
#include "scene_import/formats/parts.h"
#include "scene_import/limits.h"

// The header of an array of plain numbers has 128 bytes.
enum { MOST_HEADER_BYTES = 1024 };

typedef struct {
  zip_t* zip;
  zip_file_t* member;
} Archive;

static void archive_release(void* object) {
  Archive* archive = object;
  if (archive->member) zip_fclose(archive->member);
  if (archive->zip) zip_discard(archive->zip);
}

static bool fail_zip(zip_error_t* fault, Error* error) {
  if (zip_error_code_zip(fault) == ZIP_ER_MEMORY) out_of_memory();
  return FAIL_DAMAGED(error, "NPZ", zip_error_strerror(fault));
}

// libzip takes memory for each entry of the directory as it opens the file. Each starts with this
// mark, which samples hold once in 4 GB.
static bool check_entries(Bytes bytes, Error* error) {
  int count = 0;
  const char* end = bytes.data + bytes.size;
  for (const char* at = bytes.data; (at = memchr(at, 'P', (size_t)(end - at))); at++)
    count += end - at >= 4 && memcmp(at, "PK\1\2", 4) == 0;
  return count <= MAX_PARTS ||
         FAIL(error, ERROR_INPUT, "holds over %d arrays; save fewer in it", MAX_PARTS);
}

static bool archive_open(Archive* archive, Bytes bytes, Error* error) {
  zip_error_t fault;
  zip_error_init(&fault);
  zip_source_t* source = zip_source_buffer_create(bytes.data, bytes.size, 0, &fault);
  archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &fault) : NULL;
  if (!archive->zip) {
    zip_source_free(source);
    fail_zip(&fault, error);
  }
  zip_error_fini(&fault);
  return archive->zip != NULL;
}

// Reads the first `size` bytes of a member, or all if it has fewer.
static bool unpack(Arena* arena, Archive* archive, int index, size_t size, Bytes* bytes,
                   Error* error) {
  char* data = NEW(arena, char, size + 1);
  if (archive->member) zip_fclose(archive->member);
  archive->member = zip_fopen_index(archive->zip, (zip_uint64_t)index, 0);
  if (!archive->member) return fail_zip(zip_get_error(archive->zip), error);
  *bytes = (Bytes){data, 0};
  for (zip_int64_t got = 1; got && bytes->size < size; bytes->size += (size_t)got) {
    got = zip_fread(archive->member, data + bytes->size, size - bytes->size);
    if (got < 0) return fail_zip(zip_file_get_error(archive->member), error);
  }
  return true;
}

// `size` is that of the whole NPY file.
static bool read_header(Arena* arena, Archive* archive, int index, Array* array, double* size,
                        Error* error) {
  Bytes start;
  if (!unpack(arena, archive, index, MOST_HEADER_BYTES, &start, error)) return false;
  if (!bytes_start_with(start, "\x93NUMPY"))
    return FAIL(error, ERROR_INPUT, "is a ZIP file, but not NumPy's; save it with numpy.savez");
  Bytes rest = start;
  if (!npy_take_header(arena, &rest, array, error)) return false;
  *size = (double)(start.size - rest.size) + array_bytes(array);
  return true;
}

// Matrices, boxes and scores that are saved with the images have a short side.
static bool is_image(const Array* array) {
  enum { LEAST_SIDE = 8 };
  int long_axes = 0;
  for (int i = 0; i < array->rank; i++) long_axes += array->axes[i].length >= LEAST_SIDE;
  return long_axes >= 2;
}

// The named array; else the only one; else the image whose name suits best; else the only image.
static bool choose(Arena* arena, Archive* archive, const ImageQuery* query, int* chosen,
                   Error* error) {
  const int count = (int)zip_get_num_entries(archive->zip, 0);
  Paths names = {0};
  int best = 0, ties = 0;
  for (int i = 0; i < count; i++) {
    const char* file = zip_get_name(archive->zip, (zip_uint64_t)i, 0);
    if (!file) return fail_zip(zip_get_error(archive->zip), error);
    const int length = (int)strlen(file) - (path_has_extension(file, ".npy") ? 4 : 0);
    PUSH(arena, names, arena_format(arena, "%.*s", length, file));
    Array array;
    int score = query->part ? strcmp(names.items[i], query->part) == 0 : count == 1;
    if (!query->part && !score &&
        read_header(arena, archive, i, &array, &(double){0}, &(Error){0}) && is_image(&array))
      score = 1 + part_suits(names.items[i], query->role);
    if (!score || score < best) continue;
    ties = score == best ? ties + 1 : 1;
    best = score;
    *chosen = i;
  }
  // The depth of a file that holds nothing else is no mask.
  const bool is_other = ties == 1 && !query->part && query->role != IMAGE_DEPTH &&
                        part_suits(names.items[*chosen], IMAGE_DEPTH);
  return (ties == 1 && !is_other) || part_refuse(arena, query, "array", ".npz", names, error);
}

bool npz_decode(Arena* arena, Bytes bytes, const ImageQuery* query, Raster* raster, Error* error) {
  Archive* archive = NEW(arena, Archive, 1);
  arena_defer(arena, archive_release, archive);
  int index = 0;
  Array array;
  double size;
  zip_stat_t stated;
  if (!check_entries(bytes, error) || !archive_open(archive, bytes, error) ||
      !choose(arena, archive, query, &index, error) ||
      !read_header(arena, archive, index, &array, &size, error) ||
      !array_check(&array, query, error))
    return false;
  if (zip_stat_index(archive->zip, (zip_uint64_t)index, 0, &stated) != 0 ||
      (double)stated.size != size)
    return FAIL_DAMAGED(error, "NPZ", "its sizes disagree");
  // Reading past the end makes libzip compare the checksum.
  Bytes npy;
  if (!unpack(arena, archive, index, stated.size + 1, &npy, error)) return false;
  if (npy.size != stated.size) return FAIL_DAMAGED(error, "NPZ", "its sizes disagree");
  return npy_decode_image(arena, npy, query, raster, error);
}

bool npz_member_starts(Arena* arena, Bytes bytes, size_t size, NpzMembers* members, Error* error) {
  Archive* archive = NEW(arena, Archive, 1);
  arena_defer(arena, archive_release, archive);
  if (!check_entries(bytes, error) || !archive_open(archive, bytes, error)) return false;
  for (int i = 0; i < zip_get_num_entries(archive->zip, 0); i++) {
    const char* file = zip_get_name(archive->zip, (zip_uint64_t)i, 0);
    if (!file) return fail_zip(zip_get_error(archive->zip), error);
    NpzMember member = {.name = path_stem(arena, file)};
    if (!unpack(arena, archive, i, size, &member.npy, error)) return false;
    PUSH(arena, *members, member);
  }
  return true;
}
