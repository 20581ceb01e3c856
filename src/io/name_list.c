#include "io/name_list.h"

#include <string.h>

void name_list_take(NameList *list, char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], name) == 0) {
            free(name);
            return;
        }
    LIST_APPEND(list, name);
}

void name_list_free(NameList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    LIST_FREE(list);
}

char *name_list_join(const NameList *list)
{
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    for (size_t i = 0; i < list->count; i++)
        fprintf(out, "%s%s", i > 0 ? ", " : "", list->items[i]);
    return memory_stream_finish(&text);
}
