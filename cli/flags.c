#include "flags.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/path.h"

static const double kRadiansPerDegree = M_PI / 180;

// What getopt_long returns for an operand, and for the first flag of the table by its long name.
enum { OPERAND = 1, FIRST_FLAG = 256 };
enum { HELP_COLUMN = 28 };

void command_add(Command* command, const Flag* flags) {
  int count = 0;
  while (command->flags[count].name[0]) count++;
  for (; flags->name[0] && count < MOST_FLAGS - 1; flags++) command->flags[count++] = *flags;
}

// What the help calls an option's value.
static const char* value_name(const AtrestOption* option) {
  static const char* const names[] = {[ATREST_OPTION_BOOL] = "",     [ATREST_OPTION_INT] = "N",
                                      [ATREST_OPTION_CHOICE] = "",   [ATREST_OPTION_NUMBER] = "X",
                                      [ATREST_OPTION_TEXT] = "TEXT", [ATREST_OPTION_PATH] = "PATH",
                                      [ATREST_OPTION_LIST] = "LIST"};
  if (option->parts) return option->parts;
  if (!option->unit) return names[option->type];
  return strcmp(option->unit, "rad") == 0 ? "degrees" : option->unit;
}

static Flag flag_for_option(const AtrestOption* option, void* field) {
  Flag flag = {.help = option->help, .choices = option->words};
  snprintf(flag.value, sizeof flag.value, "%s", value_name(option));
  for (char* c = flag.value; *c; c++) *c = (char)toupper(*c);
  for (const char* const* word = option->words; word && *word; word++) {
    size_t used = strlen(flag.value);
    snprintf(flag.value + used, sizeof flag.value - used, "%s%s", used ? "|" : "", *word);
  }
  if (option->type == ATREST_OPTION_BOOL) {
    *(*(bool*)field ? &flag.off : &flag.on) = field;
  } else if (option->type == ATREST_OPTION_NUMBER) {
    *(strcmp(flag.value, "DEGREES") == 0 ? &flag.degrees : &flag.number) = field;
  } else if (option->type == ATREST_OPTION_NUMBERS) {
    flag.numbers = (const double**)field;
    flag.number_count = option->count;
  } else if (option->type >= ATREST_OPTION_TEXT) {
    flag.text = field;
  } else {
    flag.count = field;
  }
  snprintf(flag.name, sizeof flag.name, "%s%s", flag.off ? "no-" : "",
           option->flag ? option->flag : option->name);
  for (char* c = flag.name; (c = strchr(c, '_'));) *c = '-';
  return flag;
}

void command_add_options(Command* command, const AtrestOption* (*table)(int index), void* options,
                         size_t size) {
  for (int i = 0; table(i) && table(i)->offset < size; i++)
    command_add(command, (Flag[2]){flag_for_option(table(i), (char*)options + table(i)->offset)});
}

int command_refuse(const Command* command, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("atrest: ", stderr);
  vfprintf(stderr, format, arguments);
  fprintf(stderr, "; see 'atrest %s --help'\n", command->name);
  va_end(arguments);
  return EXIT_NOT_DONE;
}

// A default of 0, or of none of the words, stands for a choice that the flag's help explains.
static void print_flag(const Flag* flag) {
  int width = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");
  width += printf("--%s %s", flag->name, flag->value);
  printf("%*s%s", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", flag->off ? "do not " : "");
  fputs(flag->help, stdout);
  double value = flag->number    ? *flag->number
                 : flag->degrees ? *flag->degrees / kRadiansPerDegree
                 : flag->count   ? *flag->count
                                 : 0;
  if (flag->choices) {
    if (value >= 0) printf(" (default %s)", flag->choices[(int)value]);
  } else if (value != 0) {
    printf(" (default %g)", value);
  }
  putchar('\n');
}

static void print_help(const Command* command) {
  printf("%s\n", command->intro);
  for (const Flag* flag = command->flags; flag->name[0]; flag++) print_flag(flag);
  print_flag(&(Flag){"help", .help = "print this", .letter = 'h'});
  printf("\n%s", command->outro);
}

bool read_number(const char* word, double unit, double* value) {
  char* end;
  *value = unit * strtod(word, &end);
  return end != word && !*end && isfinite(*value);
}

static bool read_numbers(const char* word, Flag* flag) {
  for (int i = 0; i < flag->number_count && i < MOST_NUMBERS; i++) {
    char* end;
    flag->storage[i] = strtod(word, &end);
    if (end == word || *end != (i + 1 < flag->number_count ? ',' : '\0')) return false;
    word = end + 1;
  }
  *flag->numbers = flag->storage;
  return true;
}

static bool read_count(const char* word, int* value) {
  char* end;
  long long count = strtoll(word, &end, 10);
  *value = (int)count;
  return end != word && !*end && count >= 0 && count <= INT_MAX;
}

static bool read_choice(const char* word, const char* const* choices, int* value) {
  for (*value = 0; choices[*value]; ++*value)
    if (strcmp(word, choices[*value]) == 0) return true;
  return false;
}

static bool add_word(Words* words, const char* word) {
  if (words->count == MOST_WORDS) return false;
  words->items[words->count++] = word;
  return true;
}

// Stores `word` in the flag's target. Returns NULL, or else what the flag needs instead of `word`.
static const char* read_flag(Flag* flag, const char* word) {
  if (flag->on) *flag->on = true;
  if (flag->off) *flag->off = false;
  if (flag->text) *flag->text = word;
  if (flag->text) return *word ? NULL : flag->value;
  if (flag->list) return add_word(flag->list, word) ? NULL : "fewer values";
  if (flag->number) return read_number(word, 1, flag->number) ? NULL : "a number";
  if (flag->degrees) return read_number(word, kRadiansPerDegree, flag->degrees) ? NULL : "a number";
  if (flag->numbers) return read_numbers(word, flag) ? NULL : flag->value;
  if (flag->choices) return read_choice(word, flag->choices, flag->count) ? NULL : flag->value;
  if (flag->count) return read_count(word, flag->count) ? NULL : "a whole number from 0";
  return NULL;
}

typedef struct {
  struct option names[MOST_FLAGS + 1];
  char letters[2 * MOST_FLAGS + 4];
} Syntax;

static Syntax syntax_of(const Command* command) {
  Syntax syntax = {.names = {{"help", no_argument, NULL, 'h'}}, .letters = "-:h"};
  size_t length = strlen(syntax.letters);
  for (int i = 0; command->flags[i].name[0]; i++) {
    const Flag* flag = &command->flags[i];
    syntax.names[i + 1] = (struct option){flag->name, flag->value[0] != 0, NULL, FIRST_FLAG + i};
    if (flag->letter) syntax.letters[length++] = flag->letter;
    if (flag->letter && flag->value[0]) syntax.letters[length++] = ':';
  }
  return syntax;
}

static Flag* flag_for(Command* command, int key) {
  if (key >= FIRST_FLAG) return &command->flags[key - FIRST_FLAG];
  for (Flag* flag = command->flags; flag->name[0]; flag++)
    if (flag->letter == key) return flag;
  return NULL;
}

// `word` is the one on the command line that `key` came from.
static int read_key(Command* command, int key, const char* word, Words* operands) {
  if (key == OPERAND)
    return add_word(operands, optarg) ? EXIT_DONE : command_refuse(command, "too many arguments");
  if (key == ':') return command_refuse(command, "a value is missing after %s", word);
  Flag* flag = flag_for(command, key);
  if (!flag) return command_refuse(command, "unknown option %s", word);
  const char* needed = read_flag(flag, optarg);
  if (!needed) return EXIT_DONE;
  return command_refuse(command, "--%s needs %s, not '%s'", flag->name, needed, optarg);
}

static bool asks_for_help(const Syntax* syntax, int count, char** words) {
  optind = 0;
  for (int key; (key = getopt_long(count, words, syntax->letters, syntax->names, NULL)) != -1;)
    if (key == 'h') return true;
  return false;
}

bool command_parse(Command* command, int count, char** words, Words* operands, int* code) {
  Syntax syntax = syntax_of(command);
  *code = EXIT_DONE;
  if (asks_for_help(&syntax, count, words)) {  // first, while the targets hold the defaults
    print_help(command);
    return false;
  }
  operands->count = 0;
  for (const Flag* flag = command->flags; flag->name[0]; flag++)
    if (flag->list) flag->list->count = 0;
  for (optind = 0; *code == EXIT_DONE;) {
    const char* word = words[optind ? optind : 1];
    int key = getopt_long(count, words, syntax.letters, syntax.names, NULL);
    if (key == -1) break;
    *code = read_key(command, key, word, operands);
  }
  for (int i = optind; i < count && *code == EXIT_DONE; i++) {  // those after "--"
    optarg = words[i];
    *code = read_key(command, OPERAND, optarg, operands);
  }
  return *code == EXIT_DONE;
}

bool names_manifest(const char* path) {
  return path_has_extension(path, ".json") || path_has_extension(path, ".atrest");
}
