#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "io/binary_number.h"
#include "io/gadget_format.h"

enum { MARKER = RECORD_MARKER_BYTES, LABEL_LENGTH = 4, LABEL_RECORD_BYTES = 8 };
/* GADGET-4's own header: counts, totals and masses of 8 bytes for each type, then a fixed tail. */
enum { NEW_HEADER_PER_TYPE = 24, NEW_HEADER_TAIL = 48 };
enum { MOST_RECORDS = 1024 };

/* In the order of format 1. */
static const struct {
    const char *label;
    int quantity;
    bool required;
} block_table[] = {
    {"POS", QUANTITY_POSITION, true},
    {"VEL", QUANTITY_VELOCITY, true},
    {"ID", COLUMN_ID, true},
    {"MASS", QUANTITY_MASS, true},
    {"U", QUANTITY_INTERNAL_ENERGY, true},
    {"RHO", QUANTITY_DENSITY, false},
    {"HSML", QUANTITY_SUPPORT_RADIUS, false},
    {"POT", QUANTITY_POTENTIAL, false},
    {"ACCE", QUANTITY_ACCELERATION, false},
};

typedef struct {
    Records records;
    const char *path;
    FilePart *part;
    Error *error;
    bool has_cooling;
} Scanner;

static int new_header_types(int64_t length)
{
    int64_t types = (length - NEW_HEADER_TAIL) / NEW_HEADER_PER_TYPE;
    bool fits = types >= 1 && types <= PARTICLE_TYPES &&
                length == NEW_HEADER_TAIL + types * NEW_HEADER_PER_TYPE;
    return fits ? (int)types : 0;
}

static bool starts_file(const unsigned char *start, bool big_endian)
{
    int64_t length = (int64_t)decode_integer(start, MARKER, big_endian);
    return length == LABEL_RECORD_BYTES || length == GADGET_HEADER_BYTES ||
           new_header_types(length) > 0;
}

bool read_gadget_recognizes(const unsigned char start[RECORD_MARKER_BYTES])
{
    return starts_file(start, false) || starts_file(start, true);
}

static bool pass_any_record(Scanner *scanner)
{
    return records_pass(&scanner->records, records_next_length(&scanner->records));
}

static bool read_label(Scanner *scanner, char label[LABEL_LENGTH + 1])
{
    memset(label, 0, LABEL_LENGTH + 1);
    bool read =
        read_at(scanner->records.stream, scanner->records.at + MARKER, label, LABEL_LENGTH) &&
        records_pass(&scanner->records, LABEL_RECORD_BYTES);
    label[strcspn(label, " ")] = '\0';
    return read;
}

static void decode_classic_header(Scanner *scanner, const unsigned char *bytes)
{
    FilePart *part = scanner->part;
    SetHeader *header = &part->header;
    bool big = part->big_endian;
    for (size_t type = 0; type < PARTICLE_TYPES; type++) {
        part->counts[type] = (int64_t)decode_integer(bytes + GADGET_COUNTS + 4 * type, 4, big);
        part->mass_table[type] = decode_real(bytes + GADGET_MASS_TABLE + 8 * type, 8, big);
    }
    part->is_whole =
        memcmp(bytes + GADGET_COUNTS, bytes + GADGET_TOTALS, sizeof(int32_t[PARTICLE_TYPES])) == 0;
    part->file_count = (int32_t)decode_integer(bytes + GADGET_FILE_COUNT, 4, big);
    header->time = decode_real(bytes + GADGET_TIME, 8, big);
    header->box_size[0] = decode_real(bytes + GADGET_BOX_SIZE, 8, big);
    Cosmology stated = {.matter = decode_real(bytes + GADGET_OMEGA_MATTER, 8, big),
                        .lambda = decode_real(bytes + GADGET_OMEGA_LAMBDA, 8, big),
                        .hubble = decode_real(bytes + GADGET_HUBBLE_PARAMETER, 8, big)};
    /* Without a universe, writers put 1 for h. */
    if (stated.matter != 0 || stated.hubble != 1)
        header->cosmology = stated;
    header->cosmological =
        looks_cosmological(header->time, decode_real(bytes + GADGET_REDSHIFT, 8, big),
                           stated.matter, header->box_size[0]);
    /* Real headers have leftovers in flags that their makers did not know. */
    header->energy_is_entropy = decode_integer(bytes + GADGET_FLAG_ENTROPY, 4, big) == 1;
    scanner->has_cooling = decode_integer(bytes + GADGET_FLAG_COOLING, 4, big) == 1;
}

static void decode_new_header(FilePart *part, const unsigned char *bytes, size_t types)
{
    enum { TIME = 0, REDSHIFT = 8, BOX_SIZE = 16, FILE_COUNT = 24 };
    SetHeader *header = &part->header;
    bool big = part->big_endian;
    for (size_t type = 0; type < types; type++) {
        uint64_t count = decode_integer(bytes + 8 * type, 8, big);
        part->counts[type] = (int64_t)MIN(count, (uint64_t)MOST_PARTICLES);
        part->mass_table[type] = decode_real(bytes + 8 * (2 * types + type), 8, big);
    }
    part->is_whole = memcmp(bytes, bytes + 8 * types, 8 * types) == 0;
    const unsigned char *tail = bytes + NEW_HEADER_PER_TYPE * types;
    part->file_count = (int32_t)decode_integer(tail + FILE_COUNT, 4, big);
    header->time = decode_real(tail + TIME, 8, big);
    header->box_size[0] = decode_real(tail + BOX_SIZE, 8, big);
    header->cosmological =
        looks_cosmological(header->time, decode_real(tail + REDSHIFT, 8, big), 0, 0);
}

static bool scan_header(Scanner *scanner)
{
    FilePart *part = scanner->part;
    unsigned char bytes[GADGET_HEADER_BYTES] = {0};
    part->big_endian =
        read_at(scanner->records.stream, 0, bytes, MARKER) && starts_file(bytes, true);
    scanner->records.big_endian = part->big_endian;
    part->format =
        records_pass(&scanner->records, LABEL_RECORD_BYTES) ? SOURCE_GADGET_2 : SOURCE_GADGET_1;
    int64_t length = records_next_length(&scanner->records);
    if ((length != GADGET_HEADER_BYTES && new_header_types(length) == 0) ||
        !records_read(&scanner->records, bytes, (size_t)length))
        return error_set(scanner->error, STATUS_BAD_INPUT,
                         "%s: the GADGET header is truncated or damaged", scanner->path);
    if (length == GADGET_HEADER_BYTES)
        decode_classic_header(scanner, bytes);
    else
        decode_new_header(part, bytes, (size_t)new_header_types(length));
    part->header.dimension = 3;
    part->header.convention = (FileConvention){CONVENTION_GADGET, .is_over_h = true};
    part->header.box_size[2] = part->header.box_size[1] = part->header.box_size[0];
    return true;
}

static bool block_has_type(const FilePart *part, int quantity, int type)
{
    if (quantity == QUANTITY_MASS)
        return part->mass_table[type] == 0;
    return quantity == COLUMN_ID || quantities_of_type(QUANTITY_BIT(quantity), type);
}

/* How many values a block holds for the types below `end_type`. */
static int64_t values_before(const FilePart *part, int quantity, int end_type)
{
    int64_t rows = 0;
    for (int type = 0; type < end_type; type++)
        rows += block_has_type(part, quantity, type) ? part->counts[type] : 0;
    return rows * column_components(NULL, quantity);
}

static GadgetBlock *block_of(FilePart *part, int quantity)
{
    return quantity == COLUMN_ID ? &part->ids : &part->blocks[quantity];
}

/* Takes the next record as a row of block_table. The length tells the width of its values. */
static bool take_block(Scanner *scanner, size_t row)
{
    static const int widths[] = {4, 8, 2};
    int quantity = block_table[row].quantity;
    int64_t values = values_before(scanner->part, quantity, PARTICLE_TYPES);
    int64_t start = scanner->records.at;
    int64_t marker = records_next_length(&scanner->records);
    bool announced = false;
    for (size_t w = 0; w < COUNT_OF(widths) && values > 0; w++) {
        if (records_pass(&scanner->records, values * widths[w])) {
            *block_of(scanner->part, quantity) = (GadgetBlock){start + MARKER, widths[w]};
            return true;
        }
        announced |= marker == (uint32_t)(values * widths[w]);
    }
    if (announced)
        error_set(scanner->error, STATUS_BAD_INPUT,
                  "%s: the file is truncated or damaged in its %s block", scanner->path,
                  block_table[row].label);
    else if (block_table[row].required && values > 0 && marker >= 0)
        error_set(scanner->error, STATUS_BAD_INPUT,
                  "%s: the %s block has %" PRId64 " bytes, but the header's counts need %" PRId64
                  " values",
                  scanner->path, block_table[row].label, marker, values);
    return false;
}

/* The magnetic field, which the MHD versions of GADGET and GIZMO keep in gauss. */
static bool take_field(Scanner *scanner)
{
    FilePart *part = scanner->part;
    int64_t start = scanner->records.at, values = 3 * part->counts[TYPE_GAS];
    for (int width = sizeof(float); values > 0 && width <= (int)sizeof(double); width *= 2)
        if (records_pass(&scanner->records, values * width)) {
            part->field = (GadgetBlock){start + MARKER, width};
            part->header.magnetism.is_present = true;
            return true;
        }
    return false;
}

static void scan_labeled_blocks(Scanner *scanner)
{
    char label[LABEL_LENGTH + 1];
    for (int record = 0; record < MOST_RECORDS && read_label(scanner, label); record++) {
        size_t row = 0;
        while (row < COUNT_OF(block_table) && strcmp(label, block_table[row].label) != 0)
            row++;
        if ((row < COUNT_OF(block_table) && take_block(scanner, row)) ||
            (strcmp(label, "BFLD") == 0 && take_field(scanner)) ||
            records_pass(&scanner->records, 0))
            continue;
        note_skipped(scanner->part->skipped_blocks, label);
        if (!pass_any_record(scanner))
            return;
    }
}

/* Without labels, what follows HSML cannot be told apart. */
static void scan_unlabeled_blocks(Scanner *scanner)
{
    for (size_t row = 0; block_table[row].quantity != QUANTITY_POTENTIAL; row++) {
        int quantity = block_table[row].quantity;
        /* Some writers leave an empty record for a block without particles. */
        records_pass(&scanner->records, 0);
        if (values_before(scanner->part, quantity, PARTICLE_TYPES) == 0)
            continue;
        /* With cooling, the abundances of electrons and of neutral hydrogen come first. */
        if (quantity == QUANTITY_SUPPORT_RADIUS && scanner->has_cooling &&
            pass_any_record(scanner)) {
            note_skipped(scanner->part->skipped_blocks, "NE");
            if (pass_any_record(scanner))
                note_skipped(scanner->part->skipped_blocks, "NH");
        }
        if (!take_block(scanner, row))
            return;
    }
}

bool read_gadget_scan(FILE *stream, const char *path, FilePart *part, Error *error)
{
    *part = (FilePart){.has_ids = true};
    Scanner scanner = {
        .records = records_start(stream), .path = path, .part = part, .error = error};
    if (!scan_header(&scanner))
        return false;
    if (part->format == SOURCE_GADGET_2)
        scan_labeled_blocks(&scanner);
    else
        scan_unlabeled_blocks(&scanner);
    if (scanner.records.at < scanner.records.size) {
        char *rest =
            memory_format("the last %" PRId64 " bytes", scanner.records.size - scanner.records.at);
        note_skipped(part->skipped_blocks, rest);
        free(rest);
    }
    for (size_t row = 0; row < COUNT_OF(block_table); row++) {
        int quantity = block_table[row].quantity;
        if (block_of(part, quantity)->width > 0 ||
            values_before(part, quantity, PARTICLE_TYPES) == 0)
            part->present |= quantity == COLUMN_ID ? 0 : QUANTITY_BIT(quantity);
        else if (block_table[row].required && quantity != QUANTITY_INTERNAL_ENERGY)
            error_set(error, STATUS_BAD_INPUT, "%s: there is no %s block; is the file truncated?",
                      path, block_table[row].label);
    }
    return error->status == STATUS_OK;
}

/* Every value is 8 bytes in memory and at most that in the file, so it is widened in place. */
static bool read_values(FILE *stream, const FilePart *part, GadgetBlock block, Span values,
                        bool are_ids, void *out)
{
    size_t count = (size_t)values.count;
    if (!read_at(stream, block.offset + values.first * block.width, out,
                 count * (size_t)block.width))
        return false;
    for (size_t i = count; i-- > 0;) {
        const unsigned char *bytes = (unsigned char *)out + i * (size_t)block.width;
        if (are_ids)
            ((uint64_t *)out)[i] = decode_integer(bytes, block.width, part->big_endian);
        else
            ((double *)out)[i] = decode_real(bytes, block.width, part->big_endian);
    }
    return true;
}

static bool read_block(FILE *stream, const FilePart *part, int quantity, int type, Span rows,
                       void *out)
{
    GadgetBlock block = quantity == COLUMN_ID ? part->ids : part->blocks[quantity];
    if (!out || block.width == 0 || !block_has_type(part, quantity, type))
        return true;
    int components = column_components(NULL, quantity);
    Span values = {values_before(part, quantity, type) + rows.first * components,
                   rows.count * components};
    return read_values(stream, part, block, values, quantity == COLUMN_ID, out);
}

bool read_gadget_rows(FILE *stream, const char *path, const FilePart *part, int type, int64_t first,
                      const ParticleBatch *batch, Error *error)
{
    Span rows = {first, (int64_t)batch->count};
    for (size_t row = 0; row < COUNT_OF(block_table); row++) {
        int quantity = block_table[row].quantity;
        void *out = quantity == COLUMN_ID ? (void *)batch->id : batch->values[quantity];
        if (!read_block(stream, part, quantity, type, rows, out))
            return error_set(error, STATUS_BAD_INPUT, "%s: cannot read the %s block", path,
                             block_table[row].label);
    }
    double *field = type == TYPE_GAS ? batch_field(batch) : NULL;
    return !field ||
           (part->field.width > 0 &&
            read_values(stream, part, part->field, (Span){3 * first, 3 * rows.count}, false,
                        field)) ||
           error_set(error, STATUS_BAD_INPUT, "%s: cannot read a BFLD block", path);
}
