#include "io/table_syntax.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { LONGEST_WORD = 400, MOST_NAMES = 7, DECIMAL = 10 };

const char table_separators[SEPARATORS] = {';', ',', '|', '\t', BLANKS};

/* The first name of each is the one that is written. */
static const struct {
    ColumnKind kind;
    const char *names[MOST_NAMES];
} column_table[] = {
    {{QUANTITY_POSITION, 0}, {"x", "posx", "xpos", "positionx", "coordinatesx"}},
    {{QUANTITY_POSITION, 1}, {"y", "posy", "ypos", "positiony", "coordinatesy"}},
    {{QUANTITY_POSITION, 2}, {"z", "posz", "zpos", "positionz", "coordinatesz"}},
    {{QUANTITY_VELOCITY, 0}, {"vx", "velx", "xvel", "velocityx", "velocitiesx"}},
    {{QUANTITY_VELOCITY, 1}, {"vy", "vely", "yvel", "velocityy", "velocitiesy"}},
    {{QUANTITY_VELOCITY, 2}, {"vz", "velz", "zvel", "velocityz", "velocitiesz"}},
    {{QUANTITY_MASS, 0}, {"mass", "m", "masses", "particlemass", "pmass"}},
    {{QUANTITY_INTERNAL_ENERGY, 0}, {"u", "internalenergy", "internalenergies", "utherm"}},
    {{QUANTITY_DENSITY, 0}, {"density", "rho", "densities"}},
    {{QUANTITY_SUPPORT_RADIUS, 0}, {"support_radius", "hsml", "smoothinglength"}},
    {{QUANTITY_PRESSURE, 0}, {"pressure"}},
    {{QUANTITY_TEMPERATURE, 0}, {"temperature", "temp", "t"}},
    {{QUANTITY_POTENTIAL, 0}, {"potential"}},
    {{QUANTITY_ACCELERATION, 0}, {"ax"}},
    {{QUANTITY_ACCELERATION, 1}, {"ay"}},
    {{QUANTITY_ACCELERATION, 2}, {"az"}},
    {{QUANTITY_HEATING_RATE, 0}, {"du_dt"}},
    {{QUANTITY_TIME_STEP, 0}, {"time_step"}},
    {{QUANTITY_PARTITION, 0}, {"partition_of_unity"}},
    {{QUANTITY_UNIT_GRADIENT, 0}, {"gradient_of_unity"}},
    {{QUANTITY_NEIGHBORS, 0}, {"neighbors"}},
    {{QUANTITY_EXPECTED_NEIGHBORS, 0}, {"expected_neighbors"}},
    {{QUANTITY_REGION, 0}, {"kernel_region"}},
    {{COLUMN_ID, 0}, {"id", "ids", "particleid", "particleids"}},
    {{COLUMN_TYPE, 0}, {"type", "parttype", "particletype"}},
    {{COLUMN_ENTROPY, 0}, {"entropy"}},
};

void line_seek(LineReader *reader, int64_t offset, int64_t lines_before)
{
    fseeko(reader->stream, offset, SEEK_SET);
    reader->offset = offset;
    reader->number = lines_before;
}

bool line_next(LineReader *reader)
{
    size_t length = 0;
    int c;
    while ((c = getc_unlocked(reader->stream)) != EOF && c != '\n' && c != '\r' &&
           length < LONGEST_LINE)
        reader->text[length++] = (char)c;
    reader->text[length] = '\0';
    if (c == EOF && length == 0)
        return false;
    reader->is_text = length < LONGEST_LINE && strlen(reader->text) == length;
    reader->offset += (int64_t)length + (c != EOF);
    reader->number++;
    if (c == '\r') {
        c = getc_unlocked(reader->stream);
        if (c == '\n')
            reader->offset++;
        else
            ungetc(c, reader->stream);
    }
    return true;
}

/* What a spreadsheet leaves of a failed formula, such as #N/A, #DIV/0! or #NAME?, is a bad value.
 * Taken for a comment, it would drop its particle. */
static bool is_failed_formula(const char *text)
{
    if (*text != '#')
        return false;
    const char *end = text + 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    if (*end == '!' || *end == '?')
        return end > text + 1 && strchr(",;|\t\"", end[1]);
    return strncmp(text, "#N/A", strlen("#N/A")) == 0;
}

char *line_text(LineReader *reader)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t length = strlen(byte_order_mark);
    bool marked = reader->number == 1 && strncmp(reader->text, byte_order_mark, length) == 0;
    return reader->text + (marked ? length : 0);
}

char *comment_text(char *line)
{
    line += strspn(line, " \t\"");
    if (is_failed_formula(line))
        return NULL;
    size_t signs = strspn(line, "#%!");
    return signs > 0 ? line + signs : NULL;
}

bool line_is_void(char *line)
{
    const char end_of_file_sign[] = "\x1a";
    return comment_text(line) || line[strspn(line, " \t,;|\"")] == '\0' ||
           strcmp(line, end_of_file_sign) == 0;
}

/* The length of the blank at `text`; a no-break space is one too. */
static size_t blank_length(const char *text, char separator)
{
    if (text[0] == ' ' || (text[0] == '\t' && separator != '\t'))
        return 1;
    return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

/* Ends the cell that starts at `*cursor` with a zero. False if it was the line's last. */
static bool cut_cell(char **cursor, char separator, char **cell)
{
    char *in = *cursor;
    while (blank_length(in, separator))
        in += blank_length(in, separator);
    char *out = *cell = in;
    char *end = out;
    bool quoted = false;
    for (; *in; in++) {
        size_t blank = blank_length(in, separator);
        bool starts_comment = *in == '#' && !is_failed_formula(in);
        if (!quoted && (*in == separator || (blank && separator == BLANKS) ||
                        (starts_comment && end == *cell))) {
            in += blank ? blank - 1 : 0;
            break;
        }
        if (*in == '"') {
            quoted = !quoted;
            continue;
        }
        if (!quoted && starts_comment && out > end)
            break;
        in += blank ? blank - 1 : 0;
        *out++ = (char)(blank ? ' ' : *in);
        end = blank ? end : out;
    }
    bool more = *in != '\0' && *in != '#';
    *end = '\0';
    *cursor = in + more;
    return more;
}

void split_cells(char *line, char separator, Cells *cells)
{
    cells->count = 0;
    bool more = true;
    for (int index = 0; more; index++) {
        char *cell;
        more = cut_cell(&line, separator, &cell);
        if (index < MOST_TABLE_COLUMNS)
            cells->cells[index] = cell;
        if (*cell)
            cells->count = index + 1;
    }
}

void drop_empty_cells(Cells *cells)
{
    if (cells->count > MOST_TABLE_COLUMNS)
        return;
    int kept = MIN(cells->count, 1);
    for (int c = 1; c < cells->count; c++)
        if (*cells->cells[c])
            cells->cells[kept++] = cells->cells[c];
    cells->count = kept;
}

bool drop_false_cells(Cells *cells, char separator)
{
    bool has_units = false;
    int kept = 0;
    for (int c = 0; c < cells->count; c++) {
        char *cell = cells->cells[c];
        has_units |= strpbrk(cell, "[(") != NULL;
        if (separator != BLANKS || (*cell != '[' && *cell != '('))
            cells->cells[kept++] = cell;
    }
    cells->count = kept;
    if (separator == '\t')
        drop_empty_cells(cells);
    return has_units;
}

static DecimalMark comma_mark(const char *text)
{
    text += strspn(text, "+-");
    size_t before = strspn(text, "0123456789");
    bool groups = before >= 1 && before <= 3 && text[0] != '0' && text[before] == ',' &&
                  strspn(text + before + 1, "0123456789") == 3 && text[before + 4] == '\0';
    return groups ? MARK_COMMA_OR_THOUSANDS : MARK_COMMA;
}

bool parse_real(const char *text, double *value, unsigned *marks)
{
    static const char minus_sign[] = "\xe2\x88\x92";
    char plain[LONGEST_WORD];
    size_t length = 0;
    for (const char *c = text; *c; c++) {
        if (length + 1 == sizeof plain)
            return false;
        char next = *c;
        if (*c == '.') {
            *marks |= MARK_POINT;
        } else if (*c == ',') {
            *marks |= comma_mark(text);
            next = '.';
        } else if (*c == 'd' || *c == 'D') {
            next = 'e';
        } else if (*c == minus_sign[0] && strncmp(c, minus_sign, strlen(minus_sign)) == 0) {
            c += strlen(minus_sign) - 1;
            next = '-';
        }
        plain[length++] = next;
    }
    plain[length] = '\0';
    char *end;
    *value = strtod(plain, &end);
    return length > 0 && *end == '\0';
}

bool check_decimal_marks(const char *path, unsigned marks, Error *error)
{
    unsigned commas = marks & (MARK_COMMA | MARK_COMMA_OR_THOUSANDS);
    if (commas && (marks & MARK_POINT))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: some numbers have a point and some a comma; use one decimal mark, "
                         "and none for thousands",
                         path);
    if (commas == MARK_COMMA_OR_THOUSANDS)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: in numbers such as 1,234 the comma may mark decimals or thousands; "
                         "write 1.234 or 1234",
                         path);
    return true;
}

bool parse_whole(const char *text, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, DECIMAL);
    if (isdigit((unsigned char)*text) && *end == '\0')
        return errno == 0;
    double real;
    unsigned marks = 0;
    if (!parse_real(text, &real, &marks) || !(real >= 0 && real < ldexp(1, DBL_MANT_DIG)) ||
        real != floor(real))
        return false;
    *value = (uint64_t)real;
    return true;
}

static const char *next_letter(const char *text)
{
    while (*text && !isalnum((unsigned char)*text) && !strchr("[(", *text))
        text++;
    return isalnum((unsigned char)*text) ? text : "";
}

bool same_name(const char *given, const char *known)
{
    for (;; given++, known++) {
        given = next_letter(given);
        known = next_letter(known);
        if (!*given || tolower((unsigned char)*given) != *known)
            return *given == *known;
    }
}

ColumnKind column_named(const char *name)
{
    for (size_t row = 0; row < COUNT_OF(column_table); row++)
        for (size_t n = 0; n < MOST_NAMES && column_table[row].names[n]; n++)
            if (same_name(name, column_table[row].names[n]))
                return column_table[row].kind;
    return (ColumnKind){COLUMN_UNKNOWN, 0};
}

const char *column_name(ColumnKind kind)
{
    for (size_t row = 0; row < COUNT_OF(column_table); row++)
        if (column_table[row].kind.content == kind.content &&
            column_table[row].kind.component == kind.component)
            return column_table[row].names[0];
    return "unknown";
}
