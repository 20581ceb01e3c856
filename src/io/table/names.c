#include "io/table/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

enum { MOST_WORDS_OF_A_NAME = 4 };
/* Stands for a blank that must not split a name. */
static const char BOUND_BLANK = '\x01';

bool column_is_measured(const KnownColumn *known)
{
    return known->content < QUANTITY_COUNT || known->content == COLUMN_LAMBDA;
}

Dimension column_dimension(const KnownColumn *known)
{
    if (known->content == COLUMN_LAMBDA)
        return (Dimension){.length = 5, .mass = 1, .time = -3};
    if (known->content >= QUANTITY_COUNT)
        return (Dimension){0};
    const QuantityRow *row = &quantity_table[known->content];
    return (Dimension){row->length, row->mass, row->time, row->temperature};
}

bool column_read_unit(const KnownColumn *known, const char *label, Unit *unit)
{
    Dimension dimension = column_dimension(known);
    bool is_si = strcasecmp(label, "si") == 0;
    if (is_si || strcasecmp(label, "cgs") == 0) {
        double size = unit_power(1e2, dimension.length) * unit_power(1e3, dimension.mass);
        *unit = (Unit){is_si ? size : 1, .dimension = dimension};
        return column_is_measured(known);
    }
    if (!unit_read(label, unit))
        return false;
    /* In one or two dimensions, a density is a mass per length or area. */
    int axes = -unit->dimension.length;
    if (known->content == QUANTITY_DENSITY && (axes == 1 || axes == 2))
        dimension.length = -axes;
    return dimension_equal(unit->dimension, dimension);
}

bool label_is_void(const char *label)
{
    static const char *const words[] = {"",          "1",         "code",          "codeunit",
                                        "codeunits", "arbitrary", "none",          "dimensionless",
                                        "internal",  "unitless",  "internalunits", NULL};
    return !strpbrk(label, "[(") && (unsigned char)*label <= '~' && is_among(label, words);
}

const KnownColumn *vocabulary_find(const Vocabulary *vocabulary, const char *name)
{
    /* Names are compared by their Latin letters alone. */
    char spelled[2 * NAME_SIZE];
    if (strncmp(name, "Λ", strlen("Λ")) == 0 || strncmp(name, "λ", strlen("λ")) == 0) {
        snprintf(spelled, sizeof spelled, "lambda%s", name + strlen("Λ"));
        name = spelled;
    }
    for (size_t k = 0; k < vocabulary->count; k++)
        if (is_among(name, vocabulary->columns[k].names))
            return &vocabulary->columns[k];
    return NULL;
}

static void copy_trimmed(char target[NAME_SIZE], const char *start, const char *end)
{
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    snprintf(target, NAME_SIZE, "%.*s", (int)(end - start), start);
}

/* "radius_km", "r/Rsun" or "x in m". */
static void identify_by_suffix(const Vocabulary *vocabulary, const char *name, TableColumn *column)
{
    for (const char *cut = strpbrk(name, "_/ "); cut; cut = strpbrk(cut + 1, "_/ ")) {
        if (*cut == ' ' && strncasecmp(cut, " in ", strlen(" in ")) != 0)
            continue;
        char stem[NAME_SIZE], label[NAME_SIZE];
        copy_trimmed(stem, name, cut);
        copy_trimmed(label, cut + (*cut == ' ' ? strlen(" in ") : 1), strchr(cut, '\0'));
        const KnownColumn *known = vocabulary_find(vocabulary, stem);
        Unit unit;
        if (known && column_read_unit(known, label, &unit)) {
            column->known = known;
            column->has_suffix = true;
            memcpy(column->label, label, sizeof label);
            return;
        }
    }
}

static void identify_plain(const Vocabulary *vocabulary, const char *name, TableColumn *column)
{
    column->known = vocabulary_find(vocabulary, name);
    const char *open = strpbrk(name, "[(");
    /* The brackets of Lambda(T) hold no unit. */
    if (open && column->known && column->known->content == COLUMN_LAMBDA &&
        strncasecmp(open, "(T)", strlen("(T)")) == 0)
        open = strpbrk(open + 1, "[(");
    if (open) {
        const char *close = strrchr(open, *open == '[' ? ']' : ')');
        copy_trimmed(column->label, open + 1, close ? close : strchr(open, '\0'));
    } else if (!column->known) {
        identify_by_suffix(vocabulary, name, column);
    }
}

/* "logRho", "log10_r" or "log(r/cm)". */
static void identify_log(const Vocabulary *vocabulary, const char *name, TableColumn *column)
{
    if (strncasecmp(name, "log", strlen("log")) != 0)
        return;
    name += strlen("log");
    name += strncmp(name, "10", 2) == 0 ? 2 : 0;
    name += strspn(name, "_ ");
    char inner[NAME_SIZE];
    snprintf(inner, sizeof inner, "%s", name + (*name == '('));
    char *close = *name == '(' ? strchr(inner, ')') : NULL;
    if (close)
        memmove(close, close + 1, strlen(close));
    column->label[0] = '\0';
    identify_plain(vocabulary, inner, column);
    column->is_log = true;
    if (column->known && !column_is_measured(column->known))
        column->known = NULL;
}

const char *name_without_number(const char *name)
{
    const char *rest = name + strspn(name, "0123456789");
    return *rest == ' ' || *rest == ':' ? rest + strspn(rest, " :") : name;
}

static TableColumn column_of(const Vocabulary *vocabulary, const char *cell, size_t place)
{
    TableColumn column = {.place = place, .factor = 1};
    const char *end = strchr(cell, '\0');
    bool is_bracketed = *cell == '[' && end[-1] == ']';
    copy_trimmed(column.name, cell + is_bracketed, end - is_bracketed);
    const char *name = name_without_number(column.name);
    identify_plain(vocabulary, name, &column);
    if (!column.known)
        identify_log(vocabulary, name, &column);
    column.has_known_name = column.known != NULL;
    return column;
}

/* Blanks within brackets belong to a name, and so do those before its unit. */
static void bind_blanks(char *line, bool are_bracketed)
{
    int depth = 0;
    for (char *c = line; *c; c++) {
        bool opens = *c == '[' || *c == '(';
        if (opens && depth == 0 && !(are_bracketed && *c == '['))
            for (char *before = c; before > line && before[-1] == ' ';)
                *--before = BOUND_BLANK;
        if (opens && strpbrk(c, "])"))
            depth++;
        else if ((*c == ']' || *c == ')') && depth > 0)
            depth--;
        else if (*c == ' ' && depth > 0)
            *c = BOUND_BLANK;
    }
}

static void split_plainly(const char *line, char separator, const Vocabulary *vocabulary,
                          Names *names)
{
    CopiedCells copy;
    Cells *cells = &copy.cells;
    snprintf(copy.text, sizeof copy.text, "%s", line);
    names->are_bracketed = line[strspn(line, " \t\"")] == '[';
    if (separator == BLANKS)
        bind_blanks(copy.text, names->are_bracketed);
    split_cells(copy.text, separator, cells);
    if (separator == '\t')
        drop_empty_cells(cells);
    names->are_too_many = cells->count > MOST_TABLE_COLUMNS;
    names->count = names->are_too_many ? 0 : cells->count;
    for (int c = 0; c < names->count; c++) {
        char *cell = cells->cells[c];
        for (char *bound = cell; (bound = strchr(bound, BOUND_BLANK));)
            *bound = ' ';
        names->columns[c] = column_of(vocabulary, cell, (size_t)(cell - copy.text));
    }
}

/* One blank parts them, and no unit ends the first. */
static bool may_join(const TableColumn *first, const TableColumn *second)
{
    return !strpbrk(first->name, "])") && second->place == first->place + strlen(first->name) + 1;
}

static TableColumn joined(const Vocabulary *vocabulary, const TableColumn *first,
                          const TableColumn *second)
{
    char name[2 * NAME_SIZE];
    snprintf(name, sizeof name, "%.*s %.*s", NAME_SIZE - 1, first->name, NAME_SIZE - 1,
             second->name);
    return column_of(vocabulary, name, first->place);
}

/* Such as "particle mass". */
static void join_known_words(const Vocabulary *vocabulary, Names *names)
{
    TableColumn *columns = names->columns;
    int kept = 0;
    for (int first = 0; first < names->count;) {
        TableColumn best = columns[first], run = best;
        int next = first + 1, end = MIN(names->count, first + MOST_WORDS_OF_A_NAME);
        for (int last = first + 1; last < end && may_join(&run, &columns[last]); last++) {
            run = joined(vocabulary, &run, &columns[last]);
            if (run.known) {
                best = run;
                next = last + 1;
            }
        }
        columns[kept++] = best;
        first = next;
    }
    names->count = kept;
}

/* For names in fields of a fixed width, such as "div v". */
static void join_close_words(const Vocabulary *vocabulary, Names *names)
{
    int kept = MIN(names->count, 1);
    for (int c = 1; c < names->count; c++) {
        TableColumn *last = &names->columns[kept - 1], *next = &names->columns[c];
        if (may_join(last, next) && !(last->known && next->known))
            *last = joined(vocabulary, last, next);
        else
            names->columns[kept++] = *next;
    }
    names->count = kept;
}

static bool has_required(const Vocabulary *vocabulary, const Names *names)
{
    return names_find(names, vocabulary->required[0]) >= 0 &&
           names_find(names, vocabulary->required[1]) >= 0;
}

bool names_split(const char *line, char separator, const Vocabulary *vocabulary, int wanted,
                 Names *names)
{
    split_plainly(line, separator, vocabulary, names);
    bool suffice = has_required(vocabulary, names);
    if (separator != BLANKS || (suffice && names->count <= wanted))
        return suffice;
    Names fewer = *names;
    join_known_words(vocabulary, &fewer);
    if (!suffice && has_required(vocabulary, &fewer))
        *names = fewer;
    /* Only wider gaps elsewhere show that a single blank may lie within a name. */
    if (fewer.count > wanted && strstr(line + strspn(line, " "), "  "))
        join_close_words(vocabulary, &fewer);
    if (fewer.count == wanted && has_required(vocabulary, &fewer))
        *names = fewer;
    return has_required(vocabulary, names);
}

int names_count_known(const Names *names)
{
    int known = 0;
    for (int c = 0; c < names->count; c++)
        known += names->columns[c].known != NULL;
    return known;
}

int names_find(const Names *names, const KnownColumn *known)
{
    for (int c = 0; c < names->count; c++)
        if (names->columns[c].known == known)
            return c;
    return -1;
}

bool names_include(const Names *names, const char *name)
{
    for (int c = 0; c < names->count; c++)
        if (same_name(names->columns[c].name, name))
            return true;
    return false;
}
