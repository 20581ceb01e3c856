#include "io/table/unit_lines.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "params/number.h"
#include "physics/mhd/units.h"

/* Two lines may give one unit with different numbers of digits. */
static const double SAME_UNIT = 1e-3;

typedef struct {
    TableHeader *header;
    StatedUnits *stated;
    int64_t line;
    Error *error;
} UnitReader;

static const struct {
    const char *keys[MOST_SPELLINGS], *words[MOST_SPELLINGS + 1];
} kind_names[] = {
    [UNIT_LENGTH] = {{"length_unit", "unit_length", "unit_length_in_cm", "udist"},
                     {"length", "lengths", "position", "positions", "distance", "distances",
                      "coordinates", "radii"}},
    [UNIT_MASS] = {{"mass_unit", "unit_mass", "unit_mass_in_g", "umass"}, {"mass", "masses"}},
    [UNIT_VELOCITY] = {{"velocity_unit", "unit_velocity", "unit_velocity_in_cm_per_s"},
                       {"velocity", "velocities", "speed", "speeds", "v"}},
    [UNIT_TIME] = {{"time_unit", "unit_time", "unit_time_in_s", "utime"}, {"time", "times"}},
};

const Unit *stated_find(const StatedUnits *stated, Dimension dimension)
{
    for (int k = 0; k < stated->count; k++)
        if (dimension_equal(stated->units[k].dimension, dimension))
            return &stated->units[k];
    return NULL;
}

static void state(UnitReader *reader, Unit unit)
{
    StatedUnits *stated = reader->stated;
    const Unit *earlier = stated_find(stated, unit.dimension);
    if (!(isnormal(unit.cgs) && unit.cgs > 0))
        table_refuse(reader->header, reader->line, reader->error,
                     "a unit is %g; units must be finite and positive", unit.cgs);
    else if (earlier && fabs(unit.cgs / earlier->cgs - 1) > SAME_UNIT)
        table_refuse(reader->header, reader->line, reader->error,
                     "two units of one kind are stated, of %.4g and %.4g in cgs; put each beside "
                     "the name of its column, as in 'x [pc]'",
                     earlier->cgs, unit.cgs);
    else if (!earlier && stated->count < MOST_STATED_UNITS)
        stated->units[stated->count++] = unit;
}

static void state_system(UnitReader *reader, double length, double mass, double time)
{
    state(reader, (Unit){length, .dimension = dimension_of_kind(UNIT_LENGTH)});
    state(reader, (Unit){mass, .dimension = dimension_of_kind(UNIT_MASS)});
    state(reader, (Unit){time, .dimension = dimension_of_kind(UNIT_TIME)});
}

static char *trimmed(char *text)
{
    text += strspn(text, " \t\"[(");
    char *end = strchr(text, '\0');
    while (end > text && (strchr(" \t\",;|.]", end[-1]) || (end[-1] == ')' && !strchr(text, '('))))
        *--end = '\0';
    return text;
}

static bool try_system(UnitReader *reader, const char *text)
{
    static const char *const cgs[] = {"cgs", "cgs units", NULL};
    static const char *const si[] = {"si", "si units", "mks", NULL};
    reader->stated->is_si |= is_among(text, si);
    if (is_among(text, cgs))
        state_system(reader, 1, 1, 1);
    else if (is_among(text, si))
        state_system(reader, 1e2, 1e3, 1);
    return is_among(text, cgs) || is_among(text, si);
}

static bool is_subject(const UnitReader *reader, const char *word, Unit unit)
{
    const KnownColumn *known = vocabulary_find(reader->header->vocabulary, word);
    if (known && dimension_equal(column_dimension(known), unit.dimension))
        return true;
    for (UnitKind kind = 0; kind < COUNT_OF(kind_names); kind++)
        if (is_among(word, kind_names[kind].words) &&
            dimension_equal(dimension_of_kind(kind), unit.dimension))
            return true;
    return false;
}

/* "... radius in km", "... density [g/cm^3]" or "... in cgs". Changes the text. */
static bool try_phrase(UnitReader *reader, char *text)
{
    char *in = strcasestr(text, " in "), *end = in ? in : strpbrk(text, "[(");
    if (!end)
        return false;
    char *label = trimmed(end + (in ? strlen(" in ") : 1));
    if (strncasecmp(label, "units of ", strlen("units of ")) == 0)
        label += strlen("units of ");
    *end = '\0';
    text = trimmed(text);
    char *word = strrchr(text, ' ') ? strrchr(text, ' ') + 1 : text;
    static const char *const wholes[] = {"",      "all", "values", "quantities",
                                         "units", "are", "data",   NULL};
    if (is_among(word, wholes) && try_system(reader, label))
        return true;
    if (same_name(word, "are") || same_name(word, "is")) {
        word[word > text ? -1 : 0] = '\0';
        word = strrchr(text, ' ') ? strrchr(text, ' ') + 1 : text;
    }
    static const char *const fields[] = {"b", "bx", "by", "bz", "bfield", "field", "fields", NULL};
    if (is_among(word, fields) && field_unit_parse(label, &reader->stated->gauss))
        return true;
    Unit unit;
    if (!unit_read(label, &unit) || !is_subject(reader, word, unit))
        return false;
    state(reader, unit);
    return true;
}

/* "pc", "length = pc" or "length in pc". */
static bool try_item(UnitReader *reader, char *item)
{
    char *sign = strpbrk(item, "=:");
    char *label = trimmed(sign ? sign + 1 : item);
    Unit unit;
    /* In a list that is all in capitals, the first G is the gram. */
    bool is_gauss =
        strcmp(label, "G") == 0 && stated_find(reader->stated, dimension_of_kind(UNIT_MASS));
    if (is_gauss || !unit_read(label, &unit))
        return field_unit_parse(label, &reader->stated->gauss) || try_system(reader, label) ||
               try_phrase(reader, item);
    state(reader, unit);
    return true;
}

static void warn_of_line(const UnitReader *reader, const char *example)
{
    table_keep_warning(reader->header,
                       memory_format("%s:%" PRId64 ": this comment sets nothing; write it as in "
                                     "'# %s'",
                                     reader->header->path, reader->line, example));
}

/* Between blanks, a number belongs to the next word. */
static void separate_words(char *text)
{
    for (char *word = text, *blank; (blank = strpbrk(word, " \t")); word = blank + 1) {
        const char *rest = word;
        double number;
        if (blank > word && !(number_scan(&rest, &number) && rest > blank))
            *blank = ',';
    }
}

static void read_list(UnitReader *reader, char *text)
{
    if (label_is_void(text) || try_system(reader, text))
        return;
    if (!strpbrk(text, ",;") && !strstr(text, " in ") && !strstr(text, " =") && !strstr(text, ": "))
        separate_words(text);
    int understood = 0;
    const char *flawed = NULL;
    for (char *rest, *item = strtok_r(text, ",;", &rest); item;
         item = strtok_r(NULL, ",;", &rest)) {
        char *copy = memory_format("%s", item);
        if (try_item(reader, copy))
            understood++;
        else if (!flawed && !label_is_void(trimmed(item)))
            flawed = trimmed(item);
        free(copy);
    }
    if (flawed && understood > 0)
        table_refuse(reader->header, reader->line, reader->error,
                     "'%s' is no known unit; list them as in '# units: kpc, 1e10 Msun, km/s'",
                     flawed);
    else if (flawed)
        warn_of_line(reader, "units: kpc, 1e10 Msun, km/s");
}

/* One size for all three, or three. */
static void read_sizes(UnitReader *reader, char *text)
{
    for (char *c = text; *c; c++)
        if (*c == ',' && (c[1] == ' ' || strchr(text, '.') || !strchr(text, ' ')))
            *c = ' ';
    CopiedCells copy;
    split_copy(text, BLANKS, &copy);
    int count = copy.cells.count;
    double sizes[3];
    DecimalMark mark;
    bool parsed = count == 1 || count == 3;
    for (int k = 0; k < 3 && parsed; k++)
        parsed = number_parse_cell(copy.cells.cells[k % count], &sizes[k], &mark);
    if (parsed)
        state_system(reader, sizes[0], sizes[1], sizes[2]);
    else
        table_refuse(reader->header, reader->line, reader->error,
                     "units_cm_g_s needs three numbers: the units of length, mass and time");
}

static bool try_field_setting(UnitReader *reader, const char *name, const char *text)
{
    static const char *const keys[] = {"field_unit",
                                       "b_unit",
                                       "unit_b",
                                       "magnetic_unit",
                                       "magnetic_field_unit",
                                       "mhd.unit",
                                       "umagfd",
                                       "unit_magnetic_field_in_gauss",
                                       NULL};
    double *gauss = &reader->stated->gauss;
    if (!is_among(name, keys))
        return false;
    if (!field_unit_parse(text, gauss) && !(number_parse_real(text, gauss) && *gauss > 0)) {
        *gauss = 0;
        warn_of_line(reader, "field_unit = uG");
    }
    return true;
}

static bool try_setting(UnitReader *reader, char *name, char *text)
{
    static const char *const lists[] = {"units", "unit", "unit system", "code units", NULL};
    if (same_name(name, "units_cm_g_s")) {
        read_sizes(reader, text);
        return true;
    }
    if (is_among(name, lists)) {
        read_list(reader, text);
        return true;
    }
    if (try_field_setting(reader, name, text))
        return true;
    for (UnitKind kind = 0; kind < COUNT_OF(kind_names); kind++) {
        Unit unit = {.dimension = dimension_of_kind(kind)};
        if (!is_among(name, kind_names[kind].keys))
            continue;
        if (unit_parse(text, kind, &unit.cgs))
            state(reader, unit);
        else
            table_refuse(reader->header, reader->line, reader->error,
                         "%s is '%s'; write a known unit, or its size in cgs", trimmed(name), text);
        return true;
    }
    return false;
}

/* Also "x [pc] mass [g]" and "x in pc and mass in g" are two phrases. */
static void separate_phrases(char *text)
{
    for (char *c = text; (c = strpbrk(c, "])")); c++)
        if (c[1] == ' ' && isalpha((unsigned char)c[1 + strspn(c + 1, " ")]))
            c[1] = ',';
    for (char *c = text; (c = strstr(c, " and "));)
        *c = ',';
}

static void read_line(UnitReader *reader, const HeaderLine *line)
{
    char *copy = memory_format("%s", line->text), *sign = strpbrk(copy, "=:");
    if (sign)
        *sign = '\0';
    if (!sign || !try_setting(reader, copy, trimmed(sign + 1))) {
        memcpy(copy, line->text, strlen(line->text) + 1);
        separate_phrases(copy);
        for (char *rest, *item = strtok_r(copy, ",;", &rest); item;
             item = strtok_r(NULL, ",;", &rest))
            try_phrase(reader, item);
    }
    free(copy);
}

bool table_unit_lines_read(TableHeader *header, StatedUnits *stated, Error *error)
{
    UnitReader reader = {.header = header, .stated = stated, .error = error};
    *stated = (StatedUnits){0};
    for (size_t k = 0; k < header->lines.count; k++) {
        reader.line = header->lines.items[k].number;
        read_line(&reader, &header->lines.items[k]);
    }
    return error->status == STATUS_OK;
}
