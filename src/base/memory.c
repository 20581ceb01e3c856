#include "base/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static _Noreturn void out_of_memory(double bytes)
{
    error_abort("out of memory: cannot allocate %.4g MB more on one rank; use more nodes or fewer "
                "particles",
                bytes / 1e6);
}

/* A neighbor search jumps about in memory, and with small pages it waits for the page tables. */
static void prefer_huge_pages(char *block, size_t bytes)
{
    const size_t huge_page = (size_t)2 << 20;
    size_t skip = -(uintptr_t)block % huge_page;
    if (bytes >= skip + huge_page)
        madvise(block + skip, (bytes - skip) / huge_page * huge_page, MADV_HUGEPAGE);
}

/* For an aligned block, glibc 2.36 looks for a hole with room to spare, so it never finds the one
 * that an equal block has left, and the heap grows with each round. Plain malloc finds it. */
static void *aligned_block(size_t bytes)
{
    enum { WORTH_A_TRY = 1 << 14 };
    void *block = bytes >= WORTH_A_TRY ? malloc(bytes) : NULL;
    if (block && (uintptr_t)block % CACHE_LINE == 0)
        return block;
    free(block);
    return posix_memalign(&block, CACHE_LINE, MAX(bytes, 1)) == 0 ? block : NULL;
}

void *memory_allocate(size_t count, size_t size)
{
    void *block = size > 0 && count > SIZE_MAX / size ? NULL : aligned_block(count * size);
    if (!block)
        out_of_memory((double)count * (double)size);
    prefer_huge_pages(block, count * size);
    return block;
}

void *memory_allocate_staggered(size_t bytes, size_t number)
{
    /* Addresses this far apart compete for the same few places in the first cache. */
    enum { PERIOD = 4096 };
    char *block = memory_allocate(bytes + PERIOD, 1);
    char *data = block + PERIOD - ((uintptr_t)block + 5 * number * CACHE_LINE) % PERIOD;
    ((void **)data)[-1] = block;
    return data;
}

void memory_discard_staggered(void *data)
{
    if (data)
        memory_discard(((void **)data)[-1]);
}

void *memory_zeroed(size_t count, size_t size)
{
    return memset(memory_allocate(count, size), 0, count * size);
}

void *memory_reserve(void *block, size_t *capacity, size_t count, size_t size)
{
    if (block && count <= *capacity)
        return block;
    size_t grown = MAX(count + count / 4 + 16, 2 * *capacity);
    void *larger = memory_allocate(grown, size);
    if (block)
        memcpy(larger, block, *capacity * size);
    memory_discard(block);
    *capacity = grown;
    return larger;
}

/* Drops the whole pages among these bytes, which then read as zeros, and returns their bytes.
 * Linux refuses for pages that are locked. */
static size_t drop_pages(char *start, size_t bytes, size_t *before)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    *before = MIN(-(uintptr_t)start % page, bytes);
    size_t whole = (bytes - *before) / page * page;
    return whole > 0 && madvise(start + *before, whole, MADV_DONTNEED) == 0 ? whole : 0;
}

void memory_clear(void *start, size_t bytes)
{
    size_t before, dropped = drop_pages(start, bytes, &before);
    memset(start, 0, before);
    memset((char *)start + before + dropped, 0, bytes - before - dropped);
}

void memory_discard(void *block)
{
    /* Smaller holes are soon filled again, and their pages would only have to be fetched back. */
    enum { WORTH_DROPPING = 1 << 20 };
    size_t bytes = malloc_usable_size(block), before;
    if (bytes >= WORTH_DROPPING)
        drop_pages(block, bytes, &before);
    free(block);
}

void memory_return_unused(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

char *memory_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        out_of_memory((double)strlen(format));
    return text;
}

FILE *memory_stream_open(MemoryStream *stream)
{
    stream->file = open_memstream(&stream->text, &stream->length);
    if (!stream->file)
        out_of_memory(BUFSIZ);
    return stream->file;
}

char *memory_stream_finish(MemoryStream *stream)
{
    bool failed = ferror(stream->file);
    if (fclose(stream->file) != 0 || failed || !stream->text)
        out_of_memory(BUFSIZ);
    return stream->text;
}
