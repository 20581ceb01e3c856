/* A string built piece by piece. */
#ifndef ASPHODEL_PARAMS_TEXT_H
#define ASPHODEL_PARAMS_TEXT_H

#include "base/memory.h"

/* Starts as {0}. */
typedef LIST_OF(char) Text;

PRINTF_LIKE(2) void text_append(Text *text, const char *format, ...);
/* Appends `piece` and frees it. */
void text_take(Text *text, char *piece);
/* Hands the string to the caller. */
char *text_finish(Text *text);

#endif
