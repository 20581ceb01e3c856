#include "cli/help.h"

#include <stdio.h>

#include "base/memory.h"
#include "params/row.h"

static const char purpose[] = "smoothed particle hydrodynamics";
static const char launching[] =
    "Start it with mpirun or srun for several ranks; OMP_NUM_THREADS sets the threads of each.";
static const char exit_status[] = "0 finished or stopped cleanly, 1 failed, 2 bad input.";

static char *option_text(const Option *option)
{
    return memory_format("%s%s%s", option->name, option->value ? " " : "",
                         option->value ? option->value : "");
}

static char *synopsis(const Command *command, bool with_options)
{
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    fputs(command->name, out);
    size_t count = command_operand_count(command);
    for (size_t i = 0; i < count; i++)
        fprintf(out, i + command->optional_operands < count ? " %s" : " [%s]",
                command->operands[i]);
    for (int i = 0; with_options && i < OPTION_COUNT; i++)
        if (command->options[i]) {
            char *option = option_text(&option_table[i]);
            fprintf(out, " [%s]%s", option, i == OPTION_SET ? "..." : "");
            free(option);
        }
    return memory_stream_finish(&text);
}

/* Prints a term with its meaning, and frees the term. */
typedef void PrintItem(char *term, const char *meaning);

static void print_plain_item(char *term, const char *meaning)
{
    printf("  %-24s %s\n", term, meaning);
    free(term);
}

static void print_options(const Command *command, PrintItem *print)
{
    for (int i = 0; i < OPTION_COUNT; i++)
        if (command->options[i])
            print(option_text(&option_table[i]), command->options[i]);
}

static void print_queries(PrintItem *print)
{
    for (const Query *query = query_table; query->name; query++)
        print(memory_format("%s", query->name), query->help);
}

void help_print_overview(void)
{
    printf("Asphodel: %s.\n\nUsage: asphodel COMMAND [ARGUMENTS]\n\nCommands:\n", purpose);
    for (const Command *command = command_table; command->name; command++)
        print_plain_item(synopsis(command, false), command->summary);
    printf("\nOptions:\n");
    print_queries(print_plain_item);
    printf("\n%s\nExit status: %s\n", launching, exit_status);
}

void help_print_command(const Command *command)
{
    char *usage = synopsis(command, true);
    printf("Usage: asphodel %s\n\n%s\n\nOptions:\n", usage, command->summary);
    free(usage);
    print_options(command, print_plain_item);
    print_plain_item(memory_format("--help"), "Print this text.");
}

void help_print_version(void)
{
    printf("asphodel %s\n", ASPHODEL_VERSION);
}

/* One line of text that roff takes literally. */
static void print_roff_line(const char *text)
{
    printf("\\&");
    for (; *text; text++)
        if (*text == '\\')
            printf("\\e");
        else
            printf(*text == '-' ? "\\%c" : "%c", *text);
    printf("\n");
}

static void print_roff_item(char *term, const char *meaning)
{
    printf(".TP\n.B\n");
    print_roff_line(term);
    print_roff_line(meaning);
    free(term);
}

void help_print_manual(void)
{
    printf(".TH ASPHODEL 1 \"\" \"Asphodel %s\" \"User Commands\"\n", ASPHODEL_VERSION);
    printf(".SH NAME\nasphodel \\- %s\n", purpose);
    printf(".SH SYNOPSIS\n.B asphodel\nCOMMAND [ARGUMENTS]\n.SH DESCRIPTION\n");
    print_roff_line(launching);
    printf(".SH COMMANDS\n");
    for (const Command *command = command_table; command->name; command++) {
        print_roff_item(synopsis(command, true), command->summary);
        printf(".RS\n");
        print_options(command, print_roff_item);
        printf(".RE\n");
    }
    printf(".SH OPTIONS\n");
    print_queries(print_roff_item);
    printf(".SH PARAMETERS\nA parameter file is YAML. For defaults and ranges, run\n"
           ".BR \"asphodel params\" .\n");
    FOR_EACH_ROW (row, &parameter_table)
        print_roff_item(memory_format("%s", row->key), row->help);
    printf(".SH EXIT STATUS\n%s\n.SH SEE ALSO\n.BR mpirun (1),\n.BR srun (1)\n", exit_status);
}
