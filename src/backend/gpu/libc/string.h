/* Stands in for the C library's header when code is compiled for a card. */
#ifndef ASPHODEL_BACKEND_GPU_LIBC_STRING_H
#define ASPHODEL_BACKEND_GPU_LIBC_STRING_H

#include <stddef.h>

#define memcpy __builtin_memcpy
#define memset __builtin_memset

static inline int memcmp(const void *first, const void *second, size_t bytes)
{
    const unsigned char *a = first, *b = second;
    for (size_t k = 0; k < bytes; k++)
        if (a[k] != b[k])
            return a[k] - b[k];
    return 0;
}

#endif
