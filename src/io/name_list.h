/* Names collected for a message. */
#ifndef ASPHODEL_IO_NAME_LIST_H
#define ASPHODEL_IO_NAME_LIST_H

#include "base/memory.h"

/* Starts as {0}. */
typedef LIST_OF(char *) NameList;

/* Takes `name`, and drops it if the list has it already. */
void name_list_take(NameList *list, char *name);
void name_list_free(NameList *list);

/* The names, separated by commas, for the caller to free. */
char *name_list_join(const NameList *list);

#endif
