#include "arguments.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double kRadiansPerDegree = M_PI / 180;

enum { JSON = 256, THREADS, MAX_HULLS, CONE_SHARE, TILT, RETRIES };

static const struct option kOptions[] = {{"output", required_argument, NULL, 'o'},
                                         {"json", no_argument, NULL, JSON},
                                         {"quiet", no_argument, NULL, 'q'},
                                         {"threads", required_argument, NULL, THREADS},
                                         {"max-hulls", required_argument, NULL, MAX_HULLS},
                                         {"cone-share", required_argument, NULL, CONE_SHARE},
                                         {"tilt", required_argument, NULL, TILT},
                                         {"retries", required_argument, NULL, RETRIES},
                                         {"help", no_argument, NULL, 'h'},
                                         {NULL, 0, NULL, 0}};

void print_fit_help(void) {
  AtrestOptions defaults = atrest_default_options();
  printf(
      "usage: atrest fit SCENE.json -o DIR [options]\n"
      "\n"
      "Fits the scene that a manifest describes, and tests it in MuJoCo.\n"
      "Writes DIR/scene.xml, DIR/assets/ and DIR/report.json.\n"
      "\n"
      "  -o, --output DIR    where the results go\n"
      "      --json          print the report instead of the table\n"
      "  -q, --quiet         print no progress and no table\n"
      "      --threads N     0 means one per core (default %d)\n"
      "      --max-hulls N   the most convex hulls in one object (default %d)\n"
      "      --cone-share X  share of each friction cone that is free to use (default %g)\n"
      "      --tilt DEGREES  tilt of gravity that the balance should survive (default %g)\n"
      "      --retries N     how often to seat the scene again if it moves (default %d)\n"
      "  -h, --help          print this\n"
      "\n"
      "Exit code: 0 at rest; 1 written, but not at rest; 2 bad input or usage, nothing written.\n",
      defaults.threads, defaults.max_hulls, defaults.cone_share, defaults.tilt / kRadiansPerDegree,
      defaults.retries);
}

static bool refuse(const char* problem, const char* word) {
  fprintf(stderr, "atrest: %s%s; see 'atrest fit --help'\n", problem, word);
  return false;
}

static bool read_number(const char* option, const char* word, double unit, double* value) {
  char* end;
  *value = unit * strtod(word, &end);
  if (end != word && !*end && isfinite(*value)) return true;
  fprintf(stderr, "atrest: %s needs a number, not '%s'\n", option, word);
  return false;
}

static bool read_count(const char* option, const char* word, int* value) {
  char* end;
  long long count = strtoll(word, &end, 10);
  *value = (int)count;
  if (end != word && !*end && count >= 0 && count <= INT_MAX) return true;
  fprintf(stderr, "atrest: %s needs a whole number from 0, not '%s'\n", option, word);
  return false;
}

static bool read_manifest(const char* word, FitArguments* arguments) {
  if (arguments->manifest) return refuse("fit takes one manifest, but there is also ", word);
  arguments->manifest = word;
  return true;
}

// `word` is the one on the command line that `code` came from.
static bool read_option(int code, const char* word, FitArguments* arguments) {
  AtrestOptions* options = &arguments->options;
  switch (code) {
    case 1:
      return read_manifest(optarg, arguments);
    case 'o':
      arguments->folder = optarg;
      return true;
    case JSON:
      return arguments->json = true;
    case 'q':
      return arguments->quiet = true;
    case 'h':
      return arguments->help = true;
    case THREADS:
      return read_count("--threads", optarg, &options->threads);
    case MAX_HULLS:
      return read_count("--max-hulls", optarg, &options->max_hulls);
    case RETRIES:
      return read_count("--retries", optarg, &options->retries);
    case CONE_SHARE:
      return read_number("--cone-share", optarg, 1, &options->cone_share);
    case TILT:
      return read_number("--tilt", optarg, kRadiansPerDegree, &options->tilt);
    case ':':
      return refuse("a value is missing after ", word);
    default:
      return refuse("unknown option ", word);
  }
}

bool parse_fit_arguments(int count, char** words, FitArguments* arguments) {
  *arguments = (FitArguments){.options = atrest_default_options()};
  for (;;) {
    const char* word = words[optind];
    int code = getopt_long(count, words, "-:o:qh", kOptions, NULL);
    if (code == -1) break;
    if (!read_option(code, word, arguments)) return false;
  }
  for (int i = optind; i < count; i++) {  // those after "--"
    if (!read_manifest(words[i], arguments)) return false;
  }
  if (arguments->help) return true;
  if (!arguments->manifest) return refuse("fit needs a manifest, such as ", "scene.json");
  if (!arguments->folder || !*arguments->folder)
    return refuse("fit needs an output folder, such as ", "-o out");
  return true;
}
