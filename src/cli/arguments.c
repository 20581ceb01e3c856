#include "cli/arguments.h"

#include <string.h>

#include "base/memory.h"
#include "params/read.h"
#include "params/spelling.h"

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

static const Option *find_option(const Command *command, const char *word, Error *error)
{
    size_t length = strcspn(word, "=");
    Guess guess = {0};
    for (int i = 0; i < OPTION_COUNT; i++) {
        const Option *option = &option_table[i];
        if (!command->options[i])
            continue;
        if (strlen(option->name) == length && strncmp(word, option->name, length) == 0)
            return option;
        guess_consider(&guess, word + strspn(word, "-"), option->name + 2, option->name);
    }
    refuse_word("option", word, &guess, command, error);
    return NULL;
}

/* Moves `*words` to the option's value if that is a word of its own. */
static bool parse_option(char ***words, Request *request, Error *error)
{
    const Option *option = find_option(request->command, **words, error);
    if (!option)
        return false;
    Arguments *arguments = &request->arguments;
    void *member = (char *)arguments + option->offset;
    const char *equals = strchr(**words, '=');
    if (!option->value) {
        *(bool *)member = true;
        return !equals || error_set(error, STATUS_BAD_INPUT, "%s takes no value", option->name);
    }
    const char *value = equals ? equals + 1 : *++*words;
    if (!value)
        return error_set(error, STATUS_BAD_INPUT, "%s needs %s", option->name, option->value);
    if (option == &option_table[OPTION_SET])
        arguments->assignments[arguments->assignment_count++] = value;
    else
        *(const char **)member = value;
    return true;
}

static bool refuse_operand(const Command *command, const char *word, Error *error)
{
    if (command->options[OPTION_SET] && strchr(word, '='))
        return error_set(error, STATUS_BAD_INPUT, "'%s' needs a --set of its own", word);
    return error_set(error, STATUS_BAD_INPUT, "unexpected argument '%s'; see 'asphodel %s --help'",
                     word, command->name);
}

static bool parse_arguments(char **words, Request *request, Error *error)
{
    const Command *command = request->command;
    size_t most = command_operand_count(command);
    size_t count = 0;
    for (bool options_ended = false; *words; words++) {
        const char *word = *words;
        if (options_ended || word[0] != '-' || !word[1]) {
            if (count == most)
                return refuse_operand(command, word, error);
            request->arguments.operands[count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (find_query(word)) {
            request->wants_help = find_query(word) == find_query("--help");
            request->query = request->wants_help ? NULL : find_query(word);
            return true;
        } else if (!parse_option(&words, request, error)) {
            return false;
        }
    }
    return count + command->optional_operands >= most ||
           error_set(error, STATUS_BAD_INPUT, "'%s' needs %s; see 'asphodel %s --help'",
                     command->name, command->operands[count], command->name);
}

bool request_parse(char **words, Request *request, Error *error)
{
    size_t count = 0;
    while (words[count])
        count++;
    *request = (Request){.arguments.assignments = NEW_ZEROED(const char *, count)};
    if (count == 0)
        return error_set(error, STATUS_BAD_INPUT, "no command; see 'asphodel --help'");
    request->query = find_query(words[0]);
    return request->query ||
           (find_command(words[0], request, error) && parse_arguments(words + 1, request, error));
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
