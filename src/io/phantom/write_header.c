#include "io/phantom/write_header.h"

#include <string.h>

enum { MOST_NUMBERS = 64 };

typedef struct {
    int32_t count;
    char tags[MOST_NUMBERS][DUMP_TAG_BYTES];
    union {
        int32_t narrow[MOST_NUMBERS];
        int64_t wide[MOST_NUMBERS];
        double real[MOST_NUMBERS];
    } values;
} NumberList;

typedef struct {
    NumberList of[KIND_COUNT];
} Numbers;

int64_t dump_put_record(DumpOutput *output, const void *bytes, size_t length)
{
    int64_t offset = output->at + RECORD_MARKER_BYTES;
    write_markers(&output->file, offset, (int64_t)length, output->error);
    if (bytes)
        write_at(&output->file, offset, bytes, length, output->error);
    output->at = offset + (int64_t)length + RECORD_MARKER_BYTES;
    return offset;
}

void dump_pad(char *bytes, size_t length, const char *text)
{
    memset(bytes, ' ', length);
    memcpy(bytes, text, strnlen(text, length));
}

static void add(Numbers *numbers, NumberKind kind, const char *tag, double value)
{
    NumberList *list = &numbers->of[kind];
    int32_t k = list->count++;
    dump_pad(list->tags[k], DUMP_TAG_BYTES, tag);
    if (kind >= KIND_REAL)
        list->values.real[k] = value;
    else if (kind == KIND_INT64)
        list->values.wide[k] = (int64_t)value;
    else
        list->values.narrow[k] = (int32_t)value;
}

static void add_counts(Numbers *numbers, NumberKind kind, const DumpInventory *inventory)
{
    add(numbers, kind, "nparttot", (double)inventory->particle_count);
    add(numbers, kind, "ntypes", WRITTEN_ITYPES);
    for (size_t k = 0; k < WRITTEN_ITYPES; k++)
        add(numbers, kind, "npartoftype", (double)inventory->species[k].count);
}

/* Phantom asks for these. They are its defaults, which its input file overrides, and get_conserv
 * has it measure the conserved totals anew. */
static void add_usual_numbers(Numbers *numbers)
{
    static const struct {
        NumberKind kind;
        const char *tag;
        double value;
    } usual[] = {
        {KIND_INT, "nblocks", 1},
        {KIND_INT, "ndustlarge", 0},
        {KIND_INT, "ndustsmall", 0},
        {KIND_INT, "idust", ITYPE_DUST},
        {KIND_INT, "idtmax_n", 1},
        {KIND_INT, "idtmax_frac", 0},
        {KIND_INT, "idumpfile", 0},
        {KIND_REAL, "polyk2", 0},
        {KIND_REAL, "qfacdisc2", 0.75},
        {KIND_REAL, "cs_min", 0},
        {KIND_REAL, "dtmax", 0},
        {KIND_REAL, "rhozero", 0},
        {KIND_REAL, "hfact", WRITTEN_HFACT},
        {KIND_REAL, "tolh", 1e-4},
        {KIND_REAL, "C_cour", 0.3},
        {KIND_REAL, "C_force", 0.25},
        {KIND_REAL, "alpha", 0},
        {KIND_REAL, "alphau", 1},
        {KIND_REAL, "get_conserv", 1},
        {KIND_REAL, "mtot_in", 0},
        {KIND_REAL, "etot_in", 0},
        {KIND_REAL, "angtot_in", 0},
        {KIND_REAL, "totmom_in", 0},
    };
    for (size_t k = 0; k < COUNT_OF(usual); k++)
        add(numbers, usual[k].kind, usual[k].tag, usual[k].value);
}

static void add_own_numbers(Numbers *numbers, const SetHeader *header,
                            const DumpInventory *inventory, const DumpTerms *terms)
{
    add_counts(numbers, KIND_INT, inventory);
    add_counts(numbers, KIND_INT64, inventory);
    add(numbers, KIND_INT, "nptmass", (double)inventory->sinks.count);
    add(numbers, KIND_INT, "isink", terms->isink);
    add(numbers, KIND_INT32, "iexternalforce", terms->iexternalforce);
    add(numbers, KIND_INT32, "ieos", terms->ieos);
    double factor = terms->time_factor;
    add(numbers, KIND_REAL, "gamma", terms->gamma);
    add(numbers, KIND_REAL, "RK2", RK2_PER_POLYK * terms->polyk / (factor * factor));
    add(numbers, KIND_REAL, "qfacdisc", terms->q);
    add(numbers, KIND_REAL, "time", header->time * factor);
    for (size_t k = 0; k < WRITTEN_ITYPES; k++)
        add(numbers, KIND_REAL, "massoftype", inventory->species[k].most_mass);
    for (int axis = 0; terms->is_periodic && axis < 3; axis++) {
        add(numbers, KIND_REAL, (const char *[]){"xmin", "ymin", "zmin"}[axis], 0);
        add(numbers, KIND_REAL, (const char *[]){"xmax", "ymax", "zmax"}[axis],
            header->box_size[axis]);
    }
    for (int axis = 0; terms->has_field && axis < 3; axis++)
        add(numbers, KIND_REAL, (const char *[]){"Bextx", "Bexty", "Bextz"}[axis], 0);
    if (terms->has_field)
        add(numbers, KIND_REAL, "alphaB", 1);
    const Units *units = &terms->units;
    add(numbers, KIND_DOUBLE, "udist", units->length);
    add(numbers, KIND_DOUBLE, "umass", units->mass);
    add(numbers, KIND_DOUBLE, "utime", units->time);
    add(numbers, KIND_DOUBLE, "umagfd", gauss_for(1, *units));
}

void dump_put_header(DumpOutput *output, const SetHeader *header, const DumpInventory *inventory,
                     const DumpTerms *terms)
{
    int32_t magic[] = {DUMP_FIRST_MAGIC, 0, 0, DUMP_SECOND_MAGIC, DUMP_VERSION, DUMP_LAST_MAGIC};
    memcpy(&magic[1], &(double){DUMP_SECOND_MAGIC}, sizeof(double));
    dump_put_record(output, magic, sizeof magic);

    /* A full dump, with tags, for Phantom and not for sphNG. */
    char *text = memory_format("FT:Phantom:" DUMP_OWN_MARK " " ASPHODEL_VERSION " (%s%s)",
                               terms->has_field ? "mhd+clean" : "hydro",
                               header->run.self_gravity ? DUMP_GRAVITY_MARK : "");
    char title[DUMP_TITLE_BYTES];
    dump_pad(title, sizeof title, text);
    dump_put_record(output, title, sizeof title);
    free(text);

    Numbers *numbers = NEW_ZEROED(Numbers, 1);
    add_own_numbers(numbers, header, inventory, terms);
    add_usual_numbers(numbers);
    for (NumberKind kind = 0; kind < KIND_COUNT; kind++) {
        const NumberList *list = &numbers->of[kind];
        size_t count = (size_t)list->count;
        dump_put_record(output, &list->count, sizeof list->count);
        if (count == 0)
            continue;
        dump_put_record(output, list->tags, count * DUMP_TAG_BYTES);
        dump_put_record(output, &list->values, count * (size_t)kind_width(kind, sizeof(double)));
    }
    free(numbers);
}
