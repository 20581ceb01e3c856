#include "io/table/search.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "io/table/field_columns.h"
#include "params/number.h"
#include "physics/mhd/units.h"

enum { MOST_HEADER_LINES = 10000 };

typedef struct {
    TableHeader *header;
    size_t names_index; /* among the header's lines */
    char names_separator;
    bool names_are_comment;
    bool is_below_title; /* the rows are found, and what seemed their names is none */
    int64_t stray_line;  /* the first below the names that is neither units nor numbers */
    /* The line that comes closest to being the names. */
    int64_t near_line, wide_line;
    int near_known;
    const KnownColumn *near_lack;
    Names names;
    CopiedCells copy;
} HeaderSearch;

static void note_near_miss(HeaderSearch *search, int64_t line)
{
    const KnownColumn *const *required = search->header->vocabulary->required;
    int known = names_count_known(&search->names);
    /* A title may have such words too, but among many others. */
    if (known > search->near_known && (known > 1 || search->names.count <= 2)) {
        search->near_known = known;
        search->near_line = line;
        search->near_lack = required[names_find(&search->names, required[0]) >= 0];
    }
}

/* Of the lines with the required names, the last counts; of comments, that with most names. */
static bool try_names(HeaderSearch *search, const char *text, bool is_comment, int64_t line)
{
    TableHeader *header = search->header;
    for (size_t s = 0; s < SEPARATORS; s++) {
        if (!names_split(text, table_separators[s], header->vocabulary, 0, &search->names)) {
            note_near_miss(search, line);
            if (search->names.are_too_many && !is_comment && !search->wide_line)
                search->wide_line = line;
            continue;
        }
        int gain = names_count_known(&search->names) - names_count_known(&header->names);
        if (is_comment && header->names_line > 0 && gain < !search->names_are_comment)
            return false;
        header->names = search->names;
        header->names_line = line;
        header->separator = search->names_separator = table_separators[s];
        search->names_index = header->lines.count - 1;
        search->names_are_comment = is_comment;
        search->stray_line = 0;
        return true;
    }
    return false;
}

static bool is_number(const char *cell)
{
    double value;
    DecimalMark mark;
    return number_parse_cell(cell, &value, &mark);
}

static int count_numbers(HeaderSearch *search, const char *line, char separator)
{
    const Cells *cells = &search->copy.cells;
    split_copy(line, separator, &search->copy);
    int numbers = 0;
    for (int c = 0; c < MIN(cells->count, MOST_TABLE_COLUMNS); c++)
        numbers += is_number(cells->cells[c]);
    return numbers;
}

/* Splits the names anew for a row with so many values. */
static bool names_fit(HeaderSearch *search, int values)
{
    const TableHeader *header = search->header;
    names_split(header->lines.items[search->names_index].text, search->names_separator,
                header->vocabulary, values, &search->names);
    return search->names.count == values;
}

/* The separator of the rows may differ from that of the names, as numpy.savetxt has it. */
static bool try_row(HeaderSearch *search, const char *line)
{
    TableHeader *header = search->header;
    int known = names_count_known(&header->names);
    int most = count_numbers(search, line, header->separator);
    for (size_t s = 0; s < SEPARATORS && most < known; s++) {
        int numbers = count_numbers(search, line, table_separators[s]);
        if (numbers > most && names_fit(search, search->copy.cells.count)) {
            most = numbers;
            header->separator = table_separators[s];
        }
    }
    count_numbers(search, line, header->separator);
    if (names_fit(search, search->copy.cells.count))
        header->names = search->names;
    /* A flawed row is still the first, and the reader of rows will name its flaw. */
    return 2 * most >= known;
}

static char *without_brackets(char *cell)
{
    size_t length = strlen(cell);
    if (length < 2 || !strchr("[(", *cell) || !strchr("])", cell[length - 1]))
        return cell;
    cell[length - 1] = '\0';
    return cell + 1 + strspn(cell + 1, " ");
}

/* Most of what stands below the columns with a dimension must be their units. The rest is then
 * taken for units too, and refused as such. */
static bool take_labels(Names *names, char *const *labels, int count)
{
    int fits = 0, misfits = 0;
    for (int c = 0; c < MIN(count, names->count); c++) {
        const KnownColumn *known = names->columns[c].known;
        Unit unit;
        if (is_number(labels[c]) && !label_is_void(labels[c]))
            return false;
        double gauss;
        fits += is_field_column(&names->columns[c]) && field_unit_parse(labels[c], &gauss);
        if (known && column_is_measured(known) && !label_is_void(labels[c]))
            ++*(column_read_unit(known, labels[c], &unit) ? &fits : &misfits);
    }
    if (fits == 0 || fits < misfits)
        return false;
    for (int c = 0; c < MIN(count, names->count); c++) {
        TableColumn *column = &names->columns[c];
        bool has_unit = column->known ? column_is_measured(column->known) : is_field_column(column);
        if (has_unit && !*column->label)
            snprintf(column->label, sizeof column->label, "%s", labels[c]);
    }
    return true;
}

/* That unit has blanks of its own, so in the last column it takes the rest of the line. */
static void join_unit_of_lambda(const Names *names, const char *line, CopiedCells *copy)
{
    const KnownColumn *last = names->columns[names->count - 1].known;
    if (!last || last->content != COLUMN_LAMBDA || copy->cells.count <= names->count)
        return;
    char *unit = copy->cells.cells[names->count - 1];
    const char *rest = line + (unit - copy->text);
    size_t length = strlen(rest);
    while (length > 0 && strchr(" \t", rest[length - 1]))
        length--;
    memcpy(unit, rest, length);
    unit[length] = '\0';
    copy->cells.count = names->count;
}

/* A row of units below the names, perhaps after the word "units". */
static bool try_units(HeaderSearch *search, const char *line, Names *names)
{
    static const char *const titles[] = {"unit", "units", NULL};
    Cells *cells = &search->copy.cells;
    split_copy(line, search->names_separator, &search->copy);
    if (cells->count == 0 || cells->count > MOST_TABLE_COLUMNS)
        return false;
    if (search->names_separator == '\t' && cells->count > names->count)
        drop_empty_cells(cells);
    if (search->names_separator == BLANKS)
        join_unit_of_lambda(names, line, &search->copy);
    for (int c = 0; c < cells->count; c++)
        cells->cells[c] = without_brackets(cells->cells[c]);
    int first = is_among(cells->cells[0], titles) && cells->count == names->count + 1;
    /* Between blanks, nothing shows which columns go without. */
    if (search->names_separator == BLANKS && cells->count - first < names->count)
        return false;
    return take_labels(names, cells->cells + first, cells->count - first);
}

/* Drops the names from the header's lines, and moves the units below them to their columns. */
static void take_names_and_units(HeaderSearch *search)
{
    TableHeader *header = search->header;
    header->lines.items[search->names_index].text[0] = '\0';
    for (size_t k = search->names_index + 1; k < header->lines.count; k++)
        if (try_units(search, header->lines.items[k].text, &header->names))
            header->lines.items[k].text[0] = '\0';
}

static bool refuse_binary(const LineReader *reader, const TableHeader *header, Error *error)
{
    if (strncmp(reader->text, "\xff\xfe", 2) == 0 || strncmp(reader->text, "\xfe\xff", 2) == 0)
        return error_set(error, STATUS_BAD_INPUT, "%s: the text is in UTF-16; save it as UTF-8",
                         header->path);
    if (strlen(reader->text) == LONGEST_LINE)
        return table_refuse(header, reader->number, error, "a table has lines below %d bytes",
                            LONGEST_LINE);
    return error_set(error, STATUS_BAD_INPUT, "%s: %s", header->path, header->vocabulary->no_text);
}

/* Unlike the number in a title, 1e-22 or -22 shows a row even if the cell before it is mistyped. */
static bool is_telling(const HeaderSearch *search, const char *cell)
{
    return search->header->vocabulary->has_telling_values && is_number(cell) && strchr(cell, '-');
}

/* Two numbers, or more of them for a refusal, or one that lacks its partner. */
static bool try_unnamed_row(HeaderSearch *search, const char *line)
{
    const Cells *cells = &search->copy.cells;
    int best = 0;
    for (size_t s = 0; s < SEPARATORS; s++) {
        int numbers = count_numbers(search, line, table_separators[s]);
        bool is_pair = cells->count == 2 &&
                       (is_number(cells->cells[0]) || is_telling(search, cells->cells[1]));
        bool lacks_value = cells->count == 1 && numbers == 1 && table_separators[s] != BLANKS &&
                           strchr(line, table_separators[s]);
        if (!is_pair && !lacks_value && (numbers < 2 || numbers < cells->count))
            continue;
        /* In "0,5 100" the blank parts two numbers, not the thousands of 5100. */
        bool is_plain = is_pair && !strchr(cells->cells[0], ' ') && !strchr(cells->cells[1], ' ');
        int score = numbers < 2 ? 1 : 2 + is_pair + is_plain;
        if (score > best) {
            best = score;
            search->header->separator = table_separators[s];
        }
    }
    return best > 0;
}

static void name_by_order(TableHeader *header)
{
    header->names_line = 0;
    header->names.count = 2;
    for (int c = 0; c < 2; c++) {
        TableColumn *column = &header->names.columns[c];
        *column = (TableColumn){.known = header->vocabulary->required[c], .factor = 1};
        snprintf(column->name, sizeof column->name, "%s", column->known->names[0]);
    }
}

/* Above a pair of numbers, "Lambda against T" or "log T [K] Z=1 log Lambda" is only a title. Cells
 * that a row of the names' own separator lacks are just empty. */
static bool try_row_below_title(HeaderSearch *search, const char *line)
{
    TableHeader *header = search->header;
    char separator = header->separator;
    if (header->vocabulary->has_telling_values && try_unnamed_row(search, line) &&
        count_numbers(search, line, header->separator) == 2 && search->copy.cells.count == 2 &&
        (header->separator == BLANKS || header->separator != search->names_separator) &&
        !names_fit(search, 2)) {
        name_by_order(header);
        search->is_below_title = true;
        return true;
    }
    header->separator = separator;
    return false;
}

/* Stops at the first row below the names. */
static bool read_lines(HeaderSearch *search, LineReader *reader, Error *error)
{
    TableHeader *header = search->header;
    line_seek(reader, 0, 0);
    for (;;) {
        header->offset = reader->offset;
        header->lines_before = reader->number;
        if (reader->number == MOST_HEADER_LINES || !line_next(reader))
            break;
        if (!reader->is_text)
            return refuse_binary(reader, header, error);
        const char *comment = comment_text(reader->text), *text = comment ? comment : reader->text;
        if (comment ? !comment[strspn(comment, " \t")] : line_is_void(reader->text))
            continue;
        LIST_APPEND(&header->lines, (HeaderLine){reader->number, memory_format("%s", text)});
        if (try_names(search, text, comment != NULL, reader->number) || comment ||
            header->names_line == 0)
            continue;
        search->names = header->names;
        if (try_units(search, text, &search->names))
            continue;
        if (try_row_below_title(search, text) || try_row(search, text)) {
            free(header->lines.items[--header->lines.count].text);
            return true;
        }
        search->stray_line = search->stray_line ? search->stray_line : reader->number;
    }
    if (ferror(reader->stream))
        return error_set(error, STATUS_BAD_INPUT, "%s: cannot read: %s", header->path,
                         strerror(errno));
    return header->names_line == 0 || search->stray_line > 0 || feof(reader->stream) ||
           table_refuse(header, reader->number, error, "the rows must start within %d lines",
                        MOST_HEADER_LINES);
}

static bool find_unnamed_rows(HeaderSearch *search, LineReader *reader)
{
    TableHeader *header = search->header;
    line_seek(reader, 0, 0);
    do {
        header->offset = reader->offset;
        header->lines_before = reader->number;
        if (reader->number == MOST_HEADER_LINES || !line_next(reader))
            return false;
    } while (line_is_void(reader->text) || !try_unnamed_row(search, reader->text));
    if (search->near_line > 0 && count_numbers(search, reader->text, header->separator) > 2)
        return false;
    while (header->lines.count > 0 &&
           header->lines.items[header->lines.count - 1].number >= reader->number)
        free(header->lines.items[--header->lines.count].text);
    /* Below "radius mass", the second number is no density. */
    if (search->near_line > 0 && header->lines.count > 0) {
        const HeaderLine *above = &header->lines.items[header->lines.count - 1];
        names_split(above->text, header->separator, header->vocabulary, 2, &search->names);
        const char *word = header->vocabulary->title_word;
        if (search->names.count == 2 && names_count_known(&search->names) > 0 &&
            !(word && header->separator == BLANKS && names_include(&search->names, word)))
            return false;
    }
    name_by_order(header);
    return true;
}

static bool refuse_without_names(const HeaderSearch *search, Error *error)
{
    const TableHeader *header = search->header;
    if (search->wide_line > 0)
        return table_refuse(header, search->wide_line, error, "a table has at most %d columns",
                            MOST_TABLE_COLUMNS);
    if (search->near_line > 0)
        return table_refuse(header, search->near_line, error,
                            "there is no column %s among these names", search->near_lack->names[0]);
    return error_set(error, STATUS_BAD_INPUT, "%s: %s", header->path, header->vocabulary->no_names);
}

static bool finish_search(HeaderSearch *search, LineReader *reader, Error *error)
{
    TableHeader *header = search->header;
    if (search->is_below_title)
        return true;
    if (header->names_line == 0)
        return (header->vocabulary->may_be_unnamed && !search->wide_line &&
                find_unnamed_rows(search, reader)) ||
               refuse_without_names(search, error);
    if (search->stray_line > 0)
        return table_refuse(header, search->stray_line, error,
                            "expected numbers or units for the %d columns named on line %" PRId64
                            "; start the line with # if it is a comment",
                            header->names.count, header->names_line);
    take_names_and_units(search);
    return true;
}

bool table_search(LineReader *reader, TableHeader *header, Error *error)
{
    HeaderSearch *search = NEW_ZEROED(HeaderSearch, 1);
    search->header = header;
    bool found = read_lines(search, reader, error) && finish_search(search, reader, error);
    free(search);
    return found;
}
