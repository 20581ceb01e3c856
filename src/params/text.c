#include "params/text.h"

#include <stdarg.h>
#include <stdio.h>

void text_append(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    LIST_RESERVE(text, text->count + length + 1);
    va_start(arguments, format);
    vsnprintf(text->items + text->count, length + 1, format, arguments);
    va_end(arguments);
    text->count += length;
}

void text_take(Text *text, char *piece)
{
    text_append(text, "%s", piece);
    free(piece);
}

char *text_finish(Text *text)
{
    return text->items ? text->items : NEW_ZEROED(char, 1);
}
