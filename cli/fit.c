// atrest fit
#include <stdio.h>

#include "commands.h"
#include "process.h"
#include "terminal.h"

static const char kIntro[] =
    "usage: atrest fit SCENE.json -o DIR [options]\n"
    "       atrest fit CLOUD.pcd -o DIR [options]\n"
    "       atrest fit --depth FILE --intrinsics FILE [--mask FILE] -o DIR [options]\n"
    "\n"
    "Fits a scene, and tests it in MuJoCo. Writes scene.xml, assets/, objects/, report.json and\n"
    "report.html into DIR.\n";

static const char kOutro[] =
    "Exit code: 0 at rest; 1 written, but not at rest or short of variants; 2 bad input or usage,\n"
    "nothing written.\n";

typedef struct {
  const char *path, *folder;
  AtrestCapture capture;
  Words masks;
  AtrestOptions options;
  bool json, quiet;
} Fit;

static void add_flags(Command* command, Fit* fit) {
  AtrestCapture* capture = &fit->capture;
  // clang-format off
  command_add(command, (Flag[]){
      {"output", "DIR", "where the results go", .text = &fit->folder, .letter = 'o'},
      {"json", "", "print the report instead of the table", .on = &fit->json},
      {"quiet", "", "print no progress and no table", .on = &fit->quiet, .letter = 'q'},
      {.name = ""}});
  command_add_options(command, atrest_fit_option, &fit->options, sizeof fit->options);
  command_add(command, (Flag[]){
      {"depth", "FILE", "without a manifest: the depth image", .text = &capture->depth},
      {"mask", "FILE", "labels, colours, a stack, COCO JSON, a folder, or one per object", .list = &fit->masks},
      {"intrinsics", "FILE", "the camera's", .text = &capture->intrinsics},
      {"camera", "NAME", "which of several in the intrinsics' file", .text = &capture->camera},
      {"images", "KIND", "raw, if they still have the lens's distortion, or rectified",
       .text = &capture->images},
      {"color", "FILE", "a picture aligned with the depth", .text = &capture->color},
      {"depth-unit", "METRES", "of a depth or a cloud's value (default: mm if whole, or else m)",
       .number = &capture->depth_unit},
      {"ignore", "LABELS", "neither table nor object, as in 7,10-19", .text = &capture->ignore},
      {"ignore-mask", "FILE", "the same as a silhouette", .text = &capture->ignore_mask},
      {"background", "LABELS", "the table's, besides 0", .text = &capture->background},
      {"group-labels", "N", "10 makes labels 20 to 29 one object", .count = &capture->group_labels},
      {"camera-to-world", "M00,...,M33", "the camera's pose: 16 numbers by rows",
       .numbers = &capture->camera_to_world, .number_count = 16},
      {"support-plane", "A,B,C,D", "the table top ax + by + cz + d = 0, normal up",
       .numbers = &capture->support_plane, .number_count = 4},
      {"gravity", "X,Y,Z", "in m/s^2", .numbers = &capture->gravity, .number_count = 3},
      {.name = ""}});
  // clang-format on
}

static bool names_images(const Fit* fit) {
  const AtrestCapture* capture = &fit->capture;
  return capture->depth || fit->masks.count || capture->intrinsics || capture->color ||
         capture->camera || capture->images || capture->ignore_mask;
}

static bool is_capture(const Fit* fit) {
  const AtrestCapture* capture = &fit->capture;
  return names_images(fit) || capture->depth_unit != 0 || capture->ignore || capture->background ||
         capture->group_labels || capture->camera_to_world || capture->support_plane ||
         capture->gravity;
}

static int check_usage(const Command* command, const Fit* fit, const Words* operands) {
  if (operands->count > 1)
    return command_refuse(command, "fit takes one scene, but there is also %s", operands->items[1]);
  if (fit->path && names_images(fit))
    return command_refuse(command, "give either %s or --depth with its files", fit->path);
  if (fit->path && is_capture(fit) && names_manifest(fit->path)) {
    return command_refuse(command,
                          "%s is a manifest, so it must state its units, labels and world itself",
                          fit->path);
  }
  if (!fit->path && !names_images(fit))
    return command_refuse(command, "fit needs a manifest such as scene.json, a cloud, or --depth");
  if (!fit->path && !(fit->capture.depth && fit->capture.intrinsics))
    return command_refuse(command, "without a manifest, fit needs --depth and --intrinsics");
  if (!fit->folder) return command_refuse(command, "fit needs an output folder, such as -o out");
  if (fit->options.prefix && !fit->options.host)
    return command_refuse(command, "--prefix needs --host");
  return EXIT_DONE;
}

static AtrestStatus fit_and_save(Fit* fit, AtrestResult** result, AtrestError* error) {
  ProgressLine line = progress_line_start(fit->quiet);
  AtrestOptions options = fit->options;
  options.progress = progress_line_show;
  options.warning = progress_line_warn;
  options.user = &line;
  fit->capture.cloud = fit->path;
  fit->capture.masks = fit->masks.items;
  fit->capture.mask_count = fit->masks.count;

  // Nothing is written before the save, so until then an interrupt may end the process at once.
  AtrestStatus status = is_capture(fit) ? atrest_fit_capture(&fit->capture, &options, result, error)
                                        : atrest_fit_file(fit->path, &options, result, error);
  progress_line_clear(&line);
  if (status != ATREST_OK) return status;
  hold_interrupts();
  status = atrest_result_save(*result, fit->folder, error);
  release_interrupts();
  return status;
}

static int fit_and_report(Fit* fit) {
  AtrestResult* result;
  AtrestError error;
  if (fit_and_save(fit, &result, &error) != ATREST_OK) {
    atrest_result_free(result);
    return print_error(&error);
  }
  if (fit->json) {
    fputs(atrest_result_report(result), stdout);
  } else if (!fit->quiet) {
    print_table(result, fit->folder, fit->options.host ? "combined.xml" : "scene.xml");
  }
  fflush(stdout);
  print_failures(result);
  const int missing = atrest_result_missing_variants(result);
  if (fit->options.variants && !fit->json && !fit->quiet) {
    printf("%d of %d ", fit->options.variants - missing, fit->options.variants);
    print_path("variants", fit->folder, "variants/");
  }
  int code = atrest_result_at_rest(result) && !missing ? EXIT_DONE : EXIT_CHECK_FAILED;
  atrest_result_free(result);
  return code;
}

int run_fit(int count, char** words) {
  Fit fit = {.capture = {.size = sizeof(AtrestCapture)}, .options = atrest_default_options()};
  Command command = {.name = "fit", .intro = kIntro, .outro = kOutro};
  Words operands;
  int code;
  add_flags(&command, &fit);
  if (!command_parse(&command, count, words, &operands, &code)) return code;
  fit.path = operands.count ? operands.items[0] : NULL;
  code = check_usage(&command, &fit, &operands);
  if (code != EXIT_DONE) return code;

  // The flags are read again, so that they override the manifest's options.
  AtrestError error;
  if (fit.path && atrest_read_options(fit.path, &fit.options, &error) != ATREST_OK)
    return print_error(&error);
  return command_parse(&command, count, words, &operands, &code) ? fit_and_report(&fit) : code;
}
