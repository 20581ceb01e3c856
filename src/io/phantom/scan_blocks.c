#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "io/phantom/scanner.h"

enum { PARTICLE_BLOCK, SINK_BLOCK, FIELD_BLOCK = 3, MOST_BLOCKS_PER_PROCESS };
enum { MOST_PROCESSES = 65536, MOST_ARRAYS_OF_A_KIND = 4096 };

const char *const dump_array_tags[ARRAY_COUNT] = {
    "x",  "y",  "z",  "vx", "vy",    "vz",    "h",     "u",      "itype", "iorig", "apr_level",
    "Bx", "By", "Bz", "m",  "spinx", "spiny", "spinz", "tbirth", "hsoft", "J2"};

/* What Phantom itself computes again from the other arrays, or can start without. */
static const char *const derived_tags[] = {"alpha",  "divv",   "curlvx", "curlvy", "curlvz",
                                           "dt",     "poten",  "psi",    "divB",   "divBsymm",
                                           "curlBx", "curlBy", "curlBz"};

/* Arrays that show physics which no run has. */
static const struct {
    const char *pattern, *physics;
} foreign_tags[] = {{"eta_{*}", "non-ideal MHD"},
                    {"dustfrac*", "dust in its gas"},
                    {"xi", "radiation"},
                    {"px", "general relativity"}};

typedef struct {
    int64_t rows, arrays[KIND_COUNT];
} BlockHead;

static bool scan_block_head(DumpScanner *scanner, BlockHead *head)
{
    unsigned char bytes[BLOCK_HEAD_BYTES];
    if (!records_read(&scanner->records, bytes, sizeof bytes))
        return false;
    double rows = dump_decode(scanner->summary, KIND_INT64, bytes);
    if (rows < 0 || rows > (double)MOST_PARTICLES)
        return false;
    head->rows = (int64_t)rows;
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        head->arrays[kind] = (int64_t)dump_decode(scanner->summary, KIND_INT32,
                                                  bytes + sizeof(int64_t) + kind * sizeof(int32_t));
        if (head->arrays[kind] < 0 || head->arrays[kind] > MOST_ARRAYS_OF_A_KIND)
            return false;
    }
    return true;
}

static void note_other_array(DumpSummary *summary, const char *tag, bool is_first_process)
{
    for (size_t k = 0; k < COUNT_OF(foreign_tags); k++)
        if (fnmatch(foreign_tags[k].pattern, tag, 0) == 0)
            snprintf(summary->foreign_physics, FOREIGN_PHYSICS_SIZE, "%s", foreign_tags[k].physics);
    for (size_t k = 0; k < COUNT_OF(derived_tags); k++)
        if (strcmp(tag, derived_tags[k]) == 0)
            return;
    if (is_first_process)
        note_skipped(summary->unread, tag);
}

static bool is_of_field(DumpArray array)
{
    return array >= ARRAY_FIELD && array < ARRAY_MASS;
}

/* ARRAY_COUNT if it is none that a block in this place should have. */
static DumpArray array_named(const char *tag, NumberKind kind, int64_t place)
{
    DumpArray array = 0;
    while (array < ARRAY_COUNT && strcmp(tag, dump_array_tags[array]) != 0)
        array++;
    bool belongs = place == FIELD_BLOCK ? is_of_field(array)
                   : place == PARTICLE_BLOCK
                       ? array < ARRAY_MASS
                       : place == SINK_BLOCK && (array <= ARRAY_H || array >= ARRAY_MASS);
    return belongs && (array != ARRAY_ID || kind < KIND_REAL) ? array : ARRAY_COUNT;
}

static bool refuse_array(const DumpScanner *scanner, const char *tag, int64_t length)
{
    char shown[SKIPPED_BLOCKS_SIZE] = "";
    note_skipped(shown, tag);
    /* Fortran splits a longer record, and gives all pieces but the last a negative length. */
    if (length > INT32_MAX && records_next_length(&scanner->records) > INT32_MAX)
        return error_set(scanner->error, STATUS_BAD_INPUT,
                         "%s: its array '%s' is above 2 GiB in one block, which is not read",
                         scanner->path, shown);
    char *place = memory_format("its array '%s'", shown);
    scan_failed(scanner, place);
    free(place);
    return false;
}

static bool scan_arrays(DumpScanner *scanner, const BlockHead *head, int64_t process, int64_t place,
                        DumpBlock *block)
{
    *block = (DumpBlock){.holds_sinks = place == SINK_BLOCK, .rows = head->rows};
    for (NumberKind kind = 0; kind < KIND_COUNT; kind++)
        for (int64_t k = 0; k < head->arrays[kind]; k++) {
            unsigned char bytes[DUMP_TAG_BYTES];
            char tag[DUMP_TAG_BYTES + 1];
            if (!records_read(&scanner->records, bytes, sizeof bytes))
                return scan_failed(scanner, "the tag of an array");
            scan_tag(bytes, tag);
            int64_t offset = scanner->records.at + RECORD_MARKER_BYTES;
            int64_t length = head->rows * kind_width(kind, scanner->summary->real_width);
            if (!records_pass(&scanner->records, length))
                return refuse_array(scanner, tag, length);
            DumpArray array = array_named(tag, kind, place);
            if (array != ARRAY_COUNT) {
                block->arrays[array].offset = offset;
                block->arrays[array].kind = kind;
            } else if (place != SINK_BLOCK) {
                note_other_array(scanner->summary, tag, process == 0);
            }
        }
    return true;
}

/* A block that passes has bytes in the file for each of its rows. */
static bool add_block(const DumpScanner *scanner, DumpBlock block, DumpLayout *layout)
{
    DumpSummary *summary = &layout->summary;
    uint32_t arrays = 0;
    for (DumpArray array = 0; array < ARRAY_COUNT; array++)
        arrays |= (uint32_t)(block.arrays[array].offset != 0) << array;
    bool moves = arrays >> ARRAY_VELOCITY & 7, has_field = arrays >> ARRAY_FIELD & 7;
    for (DumpArray array = 0; array < ARRAY_COUNT; array++) {
        bool is_needed = array < ARRAY_VELOCITY || array == ARRAY_H || (array < ARRAY_H && moves) ||
                         (array == ARRAY_MASS && block.holds_sinks) ||
                         (is_of_field(array) && has_field);
        if (is_needed && !dump_has(arrays, array))
            return error_set(scanner->error, STATUS_BAD_INPUT, "%s: its %s have no array '%s'",
                             scanner->path, block.holds_sinks ? "sinks" : "particles",
                             dump_array_tags[array]);
    }
    uint32_t *common = block.holds_sinks ? &summary->sink_arrays : &summary->particle_arrays;
    if (*common != 0 && *common != arrays)
        return error_set(scanner->error, STATUS_BAD_INPUT,
                         "%s: its blocks of particles differ in their arrays", scanner->path);
    *common = arrays;
    if (!block.holds_sinks && layout->blocks.count > 0) {
        const DumpBlock *last = &layout->blocks.items[layout->blocks.count - 1];
        block.first_row = last->first_row + last->rows;
    }
    block.first_chunk = summary->chunk_count;
    summary->chunk_count += (block.rows + CHUNK_ROWS - 1) / CHUNK_ROWS;
    LIST_APPEND(&layout->blocks, block);
    return true;
}

static bool scan_process(DumpScanner *scanner, int64_t process, int64_t block_count,
                         DumpLayout *layout, DumpBlock *sinks)
{
    BlockHead heads[MOST_BLOCKS_PER_PROCESS];
    for (int64_t place = 0; place < block_count; place++)
        if (!scan_block_head(scanner, &heads[place]))
            return scan_failed(scanner, "the counts of a block");
    DumpBlock blocks[MOST_BLOCKS_PER_PROCESS] = {0}, *particles = &blocks[PARTICLE_BLOCK];
    for (int64_t place = 0; place < block_count; place++)
        if (!scan_arrays(scanner, &heads[place], process, place, &blocks[place]))
            return false;
    if (blocks[SINK_BLOCK].rows > 0)
        *sinks = blocks[SINK_BLOCK];
    for (DumpArray array = ARRAY_FIELD; is_of_field(array); array++) {
        if (blocks[FIELD_BLOCK].arrays[array].offset == 0)
            continue;
        if (blocks[FIELD_BLOCK].rows != particles->rows)
            return scan_failed(scanner, "the count of its magnetic fields");
        particles->arrays[array] = blocks[FIELD_BLOCK].arrays[array];
    }
    return particles->rows == 0 || add_block(scanner, *particles, layout);
}

static bool check_counts(const DumpScanner *scanner, const DumpLayout *layout)
{
    const DumpSummary *summary = &layout->summary;
    int64_t rows = 0;
    for (size_t b = 0; b < layout->blocks.count; b++)
        rows += layout->blocks.items[b].rows;
    double total = summary->numbers.nparttot;
    if (!isnan(total) && total != (double)rows)
        return error_set(scanner->error, STATUS_BAD_INPUT,
                         "%s: its header counts %.15g particles, and its blocks hold %" PRId64,
                         scanner->path, total, rows);
    for (int itype = ITYPE_GAS + 1; rows > 0 && itype <= MOST_ITYPES; itype++)
        if (summary->numbers.npartoftype[itype - 1] > 0 &&
            !dump_has(summary->particle_arrays, ARRAY_ITYPE))
            return error_set(scanner->error, STATUS_BAD_INPUT,
                             "%s: its header counts particles of itype %d, and there is no array "
                             "'itype'",
                             scanner->path, itype);
    return true;
}

bool dump_scan(FILE *stream, const char *path, DumpLayout *layout, Error *error)
{
    *layout = (DumpLayout){0};
    DumpScanner scanner = {records_start(stream), path, &layout->summary, error};
    if (!scan_dump_header(&scanner))
        return false;
    double stated = layout->summary.numbers.nblocks;
    int64_t processes = isnan(stated)                             ? 1
                        : stated >= 1 && stated <= MOST_PROCESSES ? (int64_t)stated
                                                                  : 0;
    int64_t blocks;
    if (processes == 0 || !scan_count(&scanner, processes * MOST_BLOCKS_PER_PROCESS, &blocks) ||
        blocks % processes != 0)
        return scan_failed(&scanner, "its number of blocks");
    DumpBlock sinks = {0};
    for (int64_t process = 0; process < processes; process++)
        if (!scan_process(&scanner, process, blocks / processes, layout, &sinks))
            return false;
    return check_counts(&scanner, layout) &&
           (sinks.rows == 0 || add_block(&scanner, sinks, layout));
}
