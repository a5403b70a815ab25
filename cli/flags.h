// Command lines, read and explained from one table.
#ifndef ATREST_CLI_FLAGS_H_
#define ATREST_CLI_FLAGS_H_

#include <atrest.h>

enum { EXIT_DONE = 0, EXIT_CHECK_FAILED = 1, EXIT_NOT_DONE = 2 };

enum { MOST_WORDS = 4096, MOST_FLAGS = 128, MOST_NUMBERS = 16 };

typedef struct {
  const char* items[MOST_WORDS];
  int count;
} Words;

/// Exactly one of the targets is set. What it holds beforehand is the default.
typedef struct {
  char name[48];   ///< without its dashes; an empty one ends a table
  char value[64];  ///< what the help calls its value; empty if it takes none
  const char* help;
  bool *on, *off;
  const char** text;
  Words* list;  ///< the flag may be repeated
  double* number;
  double* degrees;             ///< given in degrees, and stored in radians
  int* count;                  ///< a whole number from 0
  const char* const* choices;  ///< if set, `count` gets the index of one of these; ends with NULL
  const double** numbers;      ///< gets `storage`, with `number_count` numbers in it
  int number_count;
  double storage[MOST_NUMBERS];
  char letter;  ///< its short form, if it has one
} Flag;

typedef struct {
  const char* name;
  const char *intro, *outro;  ///< the help's text around the flags
  Flag flags[MOST_FLAGS];
} Command;

/// Appends a table of flags.
void command_add(Command* command, const Flag* flags);

/// Appends a flag for each row of one of the library's tables. The flags fill `options`, a struct
/// of `size` bytes that holds the defaults. A switch that is on by default becomes --no-NAME.
void command_add_options(Command* command, const AtrestOption* (*table)(int index), void* options,
                         size_t size);

/// Reads `words`, which start with the command's name; those that are no flags go to `operands`.
/// False, with the exit code, after printing the help or saying what is wrong.
bool command_parse(Command* command, int count, char** words, Words* operands, int* code);

/// Says what is wrong with the command line, and gives EXIT_NOT_DONE.
int command_refuse(const Command* command, const char* format, ...)
    __attribute__((format(printf, 2, 3)));

/// False unless all of the word is a finite number, which is then multiplied by `unit`.
bool read_number(const char* word, double unit, double* value);

/// Whether the path ends as a manifest's does.
bool names_manifest(const char* path);

#endif  // ATREST_CLI_FLAGS_H_
