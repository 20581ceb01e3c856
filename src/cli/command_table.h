/* The commands and options: one row each drives parsing, --help, the man page and completion. */
#ifndef ASPHODEL_CLI_COMMAND_TABLE_H
#define ASPHODEL_CLI_COMMAND_TABLE_H

#include "cli/command.h"

typedef enum {
    OPTION_SET,
    OPTION_RESTART,
    OPTION_FORCE,
    OPTION_OVERWRITE,
    OPTION_DRY_RUN,
    OPTION_FORMAT,
    OPTION_COUNT
} OptionName;

typedef struct {
    const char *name;
    const char *value; /* what follows it, in capitals; NULL for a flag */
    size_t offset;     /* of its bool or string in Arguments; --set has a list instead */
} Option;

typedef struct {
    const char *name;
    const char *operands[2];
    size_t optional_operands; /* how many of the last may be left out */
    const char *summary;
    const char *options[OPTION_COUNT]; /* the help of each option that it takes */
    const char *formats;               /* the values of --format, separated by spaces */
    bool catches_signals;              /* it stops by itself when asked to */
    /* One of these two. `print` runs without starting MPI. */
    bool (*run)(MPI_Comm comm, const Arguments *arguments, Error *error);
    bool (*print)(const Arguments *arguments, Error *error);
} Command;

/* An option of the program itself, which prints something and ends it. */
typedef struct {
    const char *name, *help;
    void (*print)(void);
} Query;

extern const Option option_table[OPTION_COUNT];
/* Both end with a row whose name is NULL. */
extern const Command command_table[];
extern const Query query_table[];

size_t command_operand_count(const Command *command);

#endif
