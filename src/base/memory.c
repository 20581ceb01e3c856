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

void *memory_allocate(size_t count, size_t size)
{
    void *block = NULL;
    if ((size > 0 && count > SIZE_MAX / size) ||
        posix_memalign(&block, CACHE_LINE, MAX(count * size, 1)) != 0)
        out_of_memory((double)count * (double)size);
    prefer_huge_pages(block, count * size);
    return block;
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
    free(block);
    *capacity = grown;
    return larger;
}

/* Linux answers with zeros for a page of the heap that it was told to drop. It refuses to drop
 * pages that are locked. */
void memory_clear(void *start, size_t bytes)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), before = MIN(-(uintptr_t)start % page, bytes);
    size_t dropped = (bytes - before) / page * page;
    if (dropped > 0 && madvise((char *)start + before, dropped, MADV_DONTNEED) != 0)
        dropped = 0;
    memset(start, 0, before);
    memset((char *)start + before + dropped, 0, bytes - before - dropped);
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
