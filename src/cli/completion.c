#include <stdio.h>
#include <string.h>

#include "cli/help.h"
#include "params/row.h"

static void print_command_case(const Command *command)
{
    printf("    %s)\n        options='--help", command->name);
    for (int i = 0; i < OPTION_COUNT; i++)
        if (command->options[i])
            printf(" %s", option_table[i].name);
    printf("'\n        formats='%s'\n", command->formats ? command->formats : "");
    if (command->operands[0] && strcmp(command->operands[0], "SECTION") == 0) {
        printf("        words='");
        FOR_EACH_ROW (row, &parameter_table)
            if (row_starts_section(row))
                printf(" %.*s", row_section_length(row), row->key);
        printf("'\n");
    }
    printf("        ;;\n");
}

/* Where the function offers nothing, bash completes file names. */
void help_print_completion(void)
{
    printf("# shellcheck shell=bash\n"
           "_asphodel() {\n"
           "    local options='' formats='' words=''\n"
           "    case ${COMP_WORDS[1]} in\n");
    for (const Command *command = command_table; command->name; command++)
        print_command_case(command);
    printf("    esac\n    if ((COMP_CWORD == 1)); then\n        words='");
    for (const Command *command = command_table; command->name; command++)
        printf(" %s", command->name);
    for (const Query *query = query_table; query->name; query++)
        printf(" %s", query->name);
    printf("'\n    elif [[ $3 == --set ]]; then\n        compopt -o nospace\n        words='");
    FOR_EACH_ROW (row, &parameter_table)
        printf("\n            %s=", row->key);
    printf("'\n"
           "    elif [[ $3 == --format ]]; then\n"
           "        words=$formats\n"
           "    elif [[ $2 == -* ]]; then\n"
           "        words=$options\n"
           "    fi\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
           "}\n"
           "complete -o default -F _asphodel asphodel\n");
}
