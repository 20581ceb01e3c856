#include "io/table/spectrum_columns.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "params/number.h"

static const KnownColumn known[SPECTRUM_COLUMNS] = {
    [SPECTRUM_WAVENUMBER] = {COLUMN_SPECTRUM, 0, {"k", "k/h", "wavenumber", "wavenumbers"}},
    [SPECTRUM_POWER] = {COLUMN_SPECTRUM,
                        0,
                        {"p", "pk", "p_lin", "pk_lin", "p_linear", "p_m", "power", "powers"}},
};

const Vocabulary spectrum_vocabulary = {
    .columns = known,
    .count = SPECTRUM_COLUMNS,
    .required = {&known[SPECTRUM_WAVENUMBER], &known[SPECTRUM_POWER]},
    .may_be_unnamed = true,
    .title_word = "power",
    .no_text = "this is no ASCII or UTF-8 text; save the power spectrum as text",
    .no_names = "a power spectrum needs at least 2 rows of k and P",
};

/* "h/Mpc", "h Mpc^-1", "(Mpc/h)^3" and "h^-3 Mpc^3" differ only in their order and signs. */
static bool has_letters(const char *text, const char *const *spellings)
{
    char letters[NAME_SIZE] = "";
    for (size_t length = 0; *text && length + 1 < sizeof letters; text++)
        if (isalpha((unsigned char)*text))
            letters[length++] = *text;
    return is_among(letters, spellings);
}

static bool has_lone_h(const char *text)
{
    for (const char *h = text; (h = strchr(h, 'h')); h++)
        if ((h == text || !isalpha((unsigned char)h[-1])) && !isalpha((unsigned char)h[1]))
            return true;
    return false;
}

/* Where the names give no units, other lines may, but not in any way that can be relied on. */
static bool check_remarks(const TableHeader *header, Error *error)
{
    const HeaderLine *plain = NULL;
    for (size_t k = 0; k < header->lines.count; k++) {
        const HeaderLine *line = &header->lines.items[k];
        if (strcasestr(line->text, "mpc") && has_lone_h(line->text))
            return true;
        bool is_hubble_constant = strcasestr(line->text, "s/mpc");
        if ((strcasestr(line->text, "/mpc") && !is_hubble_constant) ||
            strcasestr(line->text, "mpc^"))
            plain = line;
    }
    return !plain || table_refuse(header, plain->number, error,
                                  "this line has Mpc without h; name the columns with their units, "
                                  "as in 'k [1/Mpc], P [Mpc^3]' or 'k [h/Mpc], P [(Mpc/h)^3]'");
}

/* `power` is that of length in the column's unit. */
static bool read_unit(const TableHeader *header, TableColumn *column, double hubble, int power,
                      Error *error)
{
    static const char *const with_h[] = {"hmpc", "mpch", NULL}, *const plain[] = {"mpc", NULL};
    const char *unit = strpbrk(column->name, "[(");
    if (unit && strncasecmp(unit, "(k)", strlen("(k)")) == 0)
        unit = strpbrk(unit + 1, "[(");
    if (!unit)
        return same_name(column->name, "k/h") || check_remarks(header, error);
    if (has_letters(unit, with_h))
        return true;
    if (!has_letters(unit, plain))
        return table_refuse(header, header->names_line, error,
                            "column '%s' has an unknown unit; give it in %s", column->name,
                            power < 0 ? "h/Mpc or 1/Mpc" : "(Mpc/h)^3 or Mpc^3");
    if (!same_name(column->name, "k/h"))
        column->factor = unit_power(hubble, power);
    return true;
}

bool spectrum_columns_read(TableHeader *header, double hubble, int indices[SPECTRUM_COLUMNS],
                           Error *error)
{
    static const int powers[] = {[SPECTRUM_WAVENUMBER] = -1, [SPECTRUM_POWER] = 3};
    bool ok = true;
    for (int c = 0; ok && c < SPECTRUM_COLUMNS; c++) {
        indices[c] = names_find(&header->names, &known[c]);
        ok = read_unit(header, &header->names.columns[indices[c]], hubble, powers[c], error);
    }
    return ok;
}

/* What follows "z=", "z:" or "redshift", if that starts a number. */
static const char *find_redshift(const char *text)
{
    for (const char *c = text; *c; c++) {
        bool is_word = strncasecmp(c, "redshift", strlen("redshift")) == 0;
        if ((!is_word && *c != 'z') ||
            (c > text && (isalnum((unsigned char)c[-1]) || c[-1] == '_')))
            continue;
        const char *gap = c + (is_word ? strlen("redshift") : 1);
        const char *number = gap + strspn(gap, " \t=:");
        if ((is_word || strcspn(gap, "=:") < (size_t)(number - gap)) &&
            (isdigit((unsigned char)*number) || *number == '-' || *number == '.'))
            return number;
    }
    return NULL;
}

bool spectrum_redshift_read(const TableHeader *header, double *redshift, Error *error)
{
    const double most = 999999;
    *redshift = NAN;
    for (size_t k = 0; k < header->lines.count; k++) {
        const HeaderLine *line = &header->lines.items[k];
        const char *start = find_redshift(line->text);
        if (!start)
            continue;
        int length = (int)strspn(start, "0123456789.,eE+-");
        while (length > 1 && !isdigit((unsigned char)start[length - 1]))
            length--;
        char cell[NAME_SIZE];
        snprintf(cell, sizeof cell, "%.*s", length, start);
        double earlier = *redshift;
        DecimalMark mark;
        if (!number_parse_cell(cell, redshift, &mark) || !(*redshift >= 0 && *redshift <= most))
            return table_refuse(header, line->number, error,
                                "the redshift is '%s'; it must be a number from 0 to %g", cell,
                                most);
        if (!isnan(earlier) && earlier != *redshift)
            return table_refuse(header, line->number, error,
                                "the redshift is %g here and %g above; keep only that of the table",
                                *redshift, earlier);
    }
    return true;
}
