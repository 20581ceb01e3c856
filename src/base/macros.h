/* What all code shares, the kernels of passes included. */
#ifndef ASPHODEL_BASE_MACROS_H
#define ASPHODEL_BASE_MACROS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CACHE_LINE = 64 };

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define INLINE static inline __attribute__((always_inline))

/* How many words of 32 hold so many bits. */
static inline size_t words_for(size_t bits)
{
    return (bits + 31) / 32;
}

#define FOR_EACH_BIT(bit, bits)                                                                    \
    for (unsigned bit##_left = (bits), bit; bit##_left && ((bit) = __builtin_ctz(bit##_left), 1);  \
         bit##_left &= bit##_left - 1)

/* An array that base/memory.h can grow; starts as {0}. */
#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#endif
