/* What the program says about itself, on standard output. */
#ifndef ASPHODEL_CLI_HELP_H
#define ASPHODEL_CLI_HELP_H

#include "cli/command_table.h"

void help_print_overview(void);
void help_print_command(const Command *command);
void help_print_version(void);
void help_print_manual(void);
void help_print_completion(void);

#endif
