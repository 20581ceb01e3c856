#include "base/anchor.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

static const char descriptors[] = "/proc/self/fd/";

char *anchor_path(int descriptor)
{
    return memory_format("%s%d", descriptors, descriptor);
}

void anchor_reveal(char *message, size_t capacity)
{
    size_t prefix = strlen(descriptors);
    for (char *at = strstr(message, descriptors); at; at = strstr(at + 1, descriptors)) {
        int length = (int)(prefix + strspn(at + prefix, "0123456789"));
        char link[PATH_MAX], target[PATH_MAX] = "", rest[ERROR_MESSAGE_SIZE];
        snprintf(link, sizeof link, "%.*s", length, at);
        snprintf(rest, sizeof rest, "%s", at + length);
        /* A user's own path of this form may lead to a pipe, which has no name. */
        if (readlink(link, target, sizeof target - 1) > 0 && target[0] == '/')
            snprintf(at, capacity - (size_t)(at - message), "%s%s", target, rest);
    }
}
