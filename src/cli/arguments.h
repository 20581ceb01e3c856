/* Parses the command line. */
#ifndef ASPHODEL_CLI_ARGUMENTS_H
#define ASPHODEL_CLI_ARGUMENTS_H

#include "cli/command_table.h"

/* A query if there is one; else a command, or its help. */
typedef struct {
    const Query *query;
    const Command *command;
    bool wants_help;
    Arguments arguments;
} Request;

/* Call it once. `argv` must outlive the request. request_free follows either outcome. */
bool request_parse(int argc, char **argv, Request *request, Error *error);
void request_free(Request *request);

#endif
