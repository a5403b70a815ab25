// The atrest command.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"

static const char kUsage[] =
    "usage: atrest fit SCENE.json -o DIR     fit a scene, and write it for MuJoCo\n"
    "       atrest batch DIR -o OUT          fit every scene under a folder\n"
    "       atrest export RESULT -o DIR      write a fit's result as MJCF, URDF or USD\n"
    "       atrest validate MODEL.xml        test whether any MuJoCo scene is sound\n"
    "       atrest view FILE                 look at a model or a manifest, and play with it\n"
    "       atrest import FORMAT FOLDER ...  write a manifest for another tool's output\n"
    "       atrest --help | --version\n"
    "\n"
    "atrest turns RGB-D views of a cluttered table into a MuJoCo scene that stays at rest.\n"
    "'atrest COMMAND --help' lists a command's options.\n";

// The viewer is a program beside this one, so that no other command loads a window system.
static int run_view(int count, char** words) {
  (void)count;
  char self[PATH_MAX] = {0}, viewer[PATH_MAX + sizeof "atrest-view"];
  const char* slash =
      readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : 0;
  snprintf(viewer, sizeof viewer, "%.*satrest-view", slash ? (int)(slash + 1 - self) : 0, self);
  words[0] = viewer;
  execvp(viewer, words);
  fprintf(stderr, "atrest: cannot start %s: %s; it is built where GLFW is found\n", viewer,
          strerror(errno));
  return EXIT_NOT_DONE;
}

static int dispatch(int count, char** words) {
  static const struct {
    const char* name;
    int (*run)(int count, char** words);
  } commands[] = {{"fit", run_fit},           {"batch", run_batch}, {"export", run_export},
                  {"validate", run_validate}, {"view", run_view},   {"import", run_import}};
  if (count == 0) {
    fputs(kUsage, stderr);
    return EXIT_NOT_DONE;
  }
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
    if (strcmp(words[0], commands[i].name) == 0) return commands[i].run(count, words);
  if (strcmp(words[0], "--version") == 0) {
    printf("atrest %s (MuJoCo %s)\n", atrest_version(), atrest_mujoco_version());
    return EXIT_DONE;
  }
  if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) {
    fputs(kUsage, stdout);
    return EXIT_DONE;
  }
  fprintf(stderr, "atrest: unknown command '%s'; see 'atrest --help'\n", words[0]);
  return EXIT_NOT_DONE;
}

int main(int argc, char** argv) {
  int code = dispatch(argc - 1, argv + 1);
  if (fflush(stdout) == 0 && !ferror(stdout)) return code;
  fputs("atrest: cannot write to standard output\n", stderr);
  return EXIT_NOT_DONE;
}
