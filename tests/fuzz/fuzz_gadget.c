/* libFuzzer target: any bytes are refused with a message, or every particle that they announce
 * lies within them and can be read. */
#include "base/memory.h"
#include "io/gadget_format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_everything(FILE *file, const FilePart *part, size_t size)
{
    Error error = {0};
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        if (part->counts[type] < 0 || (size_t)part->counts[type] > size)
            abort();
        Span rows = {0, part->counts[type]};
        StreamCursor cursor = stream_start(&(Stream){.spans = &rows, .span_count = 1}, ~0U);
        cursor.batch.count = (size_t)MIN(rows.count, BATCH_CAPACITY);
        if (!read_gadget_rows(file, "input", part, type, 0, &cursor.batch, &error))
            abort();
        stream_stop(&cursor);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fmemopen((void *)data, size, "rb");
    if (!file)
        return 0;
    FilePart part;
    Error error = {0};
    if (read_gadget_scan(file, "input", &part, &error))
        read_everything(file, &part, size);
    else if (error.status != STATUS_BAD_INPUT || error.message[0] == '\0')
        abort();
    fclose(file);
    return 0;
}
