#include "cli/arguments.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>

#include "base/memory.h"
#include "params/read.h"
#include "params/spelling.h"

/* What getopt_long returns for an operand, and for the first row of option_table. */
enum { OPERAND = 1, FIRST_OPTION = UCHAR_MAX + 1 };

static bool refuse_word(const char *kind, const char *word, const Guess *guess,
                        const Command *command, Error *error)
{
    if (guess->best)
        return error_set(error, STATUS_BAD_INPUT, "unknown %s '%s'; did you mean '%s'?", kind, word,
                         guess->best);
    return error_set(error, STATUS_BAD_INPUT, "unknown %s '%s'; see 'asphodel %s%s--help'", kind,
                     word, command ? command->name : "", command ? " " : "");
}

static bool find_command(const char *word, Request *request, Error *error)
{
    Guess guess = {0};
    for (const Command *command = command_table; command->name; command++) {
        if (strcmp(word, command->name) == 0) {
            request->command = command;
            return true;
        }
        guess_consider(&guess, word, command->name, command->name);
    }
    for (const Query *query = query_table; query->name; query++)
        guess_consider(&guess, word, query->name, query->name);
    if (strchr(word, '.'))
        guess.best = NULL;
    return refuse_word(word[0] == '-' ? "option" : "command", word, &guess, NULL, error);
}

static const Query *find_query(const char *word)
{
    const char *name = strcmp(word, "-h") == 0 ? "--help" : word;
    for (const Query *query = query_table; query->name; query++)
        if (strcmp(name, query->name) == 0)
            return query;
    return NULL;
}

static bool refuse_option(const Command *command, const char *word, Error *error)
{
    Guess guess = {0};
    for (const Option *row = option_table; row < option_table + OPTION_COUNT; row++)
        if (command->options[row - option_table])
            guess_consider(&guess, word + strspn(word, "-"), row->name + 2, row->name);
    return refuse_word("option", word, &guess, command, error);
}

/* `found` is what getopt_long returned for `word`. */
static bool add_option(int found, const char *word, Request *request, Error *error)
{
    int index = (found < FIRST_OPTION ? optopt : found) - FIRST_OPTION;
    /* No abbreviations: --o must not overwrite a run. */
    if (index < 0 || strcspn(word, "=") != strlen(option_table[index].name))
        return refuse_option(request->command, word, error);
    const Option *option = &option_table[index];
    Arguments *arguments = &request->arguments;
    if (found == ':')
        return error_set(error, STATUS_BAD_INPUT, "%s needs %s", option->name, option->value);
    if (found == '?')
        return error_set(error, STATUS_BAD_INPUT, "%s takes no value", option->name);
    if (index == OPTION_SET)
        arguments->assignments[arguments->assignment_count++] = optarg;
    else if (option->value)
        *(const char **)((char *)arguments + option->offset) = optarg;
    else
        *(bool *)((char *)arguments + option->offset) = true;
    return true;
}

static bool add_operand(const char *word, size_t *count, Request *request, Error *error)
{
    const Command *command = request->command;
    if (*count < command_operand_count(command)) {
        request->arguments.operands[(*count)++] = word;
        return true;
    }
    if (command->options[OPTION_SET] && strchr(word, '='))
        return error_set(error, STATUS_BAD_INPUT, "'%s' needs a --set of its own", word);
    return error_set(error, STATUS_BAD_INPUT, "unexpected argument '%s'; see 'asphodel %s --help'",
                     word, command->name);
}

/* `argv` starts with the command. */
static bool parse_arguments(int argc, char **argv, Request *request, Error *error)
{
    const Command *command = request->command;
    struct option known[OPTION_COUNT + 1] = {0}, *next = known;
    for (int i = 0; i < OPTION_COUNT; i++)
        if (command->options[i])
            *next++ = (struct option){option_table[i].name + 2, option_table[i].value != NULL, NULL,
                                      FIRST_OPTION + i};
    size_t count = 0;
    /* "-:" keeps the words in their order, and leaves the messages to us. */
    for (int at = 1, found; (found = getopt_long(argc, argv, "-:", known, NULL)) >= 0;
         at = optind) {
        const Query *query = find_query(argv[at]);
        if (query) {
            request->wants_help = query == find_query("--help");
            request->query = request->wants_help ? NULL : query;
            return true;
        }
        if (found == OPERAND ? !add_operand(optarg, &count, request, error)
                             : !add_option(found, argv[at], request, error))
            return false;
    }
    for (int after_dashes = optind; after_dashes < argc; after_dashes++)
        if (!add_operand(argv[after_dashes], &count, request, error))
            return false;
    return count + command->optional_operands >= command_operand_count(command) ||
           error_set(error, STATUS_BAD_INPUT, "'%s' needs %s; see 'asphodel %s --help'",
                     command->name, command->operands[count], command->name);
}

bool request_parse(int argc, char **argv, Request *request, Error *error)
{
    *request = (Request){.arguments.assignments = NEW_ZEROED(const char *, (size_t)argc)};
    if (argc < 2)
        return error_set(error, STATUS_BAD_INPUT, "no command; see 'asphodel --help'");
    request->query = find_query(argv[1]);
    return request->query || (find_command(argv[1], request, error) &&
                              parse_arguments(argc - 1, argv + 1, request, error));
}

void request_free(Request *request)
{
    free((void *)request->arguments.assignments);
}

bool arguments_load_params(MPI_Comm comm, const Arguments *arguments, Params *params, Error *error)
{
    params_init(params);
    if (!params_load(comm, params, arguments->operands[0], error))
        return false;
    for (size_t i = 0; i < arguments->assignment_count; i++)
        if (!params_override(params, arguments->assignments[i], error))
            return false;
    return true;
}
