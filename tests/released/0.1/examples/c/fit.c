// Fits a manifest, lists the objects and saves the result.
//
//   example_fit build/demo/input/scene.json out
#include <atrest.h>
#include <stdio.h>

static void print_warning(void* user, const char* message) {
  (void)user;
  fprintf(stderr, "warning: %s\n", message);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s MANIFEST FOLDER\n", argv[0]);
    return 2;
  }
  AtrestOptions options = atrest_default_options();
  options.warning = print_warning;
  AtrestResult* result;
  AtrestError error;
  if (atrest_fit_file(argv[1], &options, &result, &error) != ATREST_OK ||
      atrest_result_save(result, argv[2], &error) != ATREST_OK) {
    fprintf(stderr, "%s\n", error.message);
    atrest_result_free(result);
    return 2;
  }
  for (int i = 0; i < atrest_result_object_count(result); i++) {
    const AtrestObject* object = atrest_result_object(result, i);
    printf("%-12s %6.3f kg  %s\n", object->name, object->mass, object->status);
  }
  bool at_rest = atrest_result_at_rest(result);
  atrest_result_free(result);
  return at_rest ? 0 : 1;
}
