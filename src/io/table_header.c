#include "io/table_header.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_HEADER_LINES = 10000 };

typedef struct {
    const char *path;
    TableHeader *table;
    SetHeader *header;
    int64_t names_line; /* 0 until there is one */
    int64_t stray_line; /* the first since then that is neither names nor numbers */
    int known_names;
    char copy[LONGEST_LINE + 1];
    Cells cells;
} Search;

static const char *const wall_keys[WALL_SIDES] = {"low_walls", "high_walls"};

void table_header_print(FILE *stream, const SetHeader *header)
{
    const double *box = header->box_size;
    fprintf(stream, "# time = %.17g\n# dimension = %d\n", header->time, header->dimension);
    if (box[0] > 0 || box[1] > 0 || box[2] > 0)
        fprintf(stream, "# box_size = %.17g %.17g %.17g\n", box[0], box[1], box[2]);
    if (header->has_boundaries)
        fprintf(stream, "# periodic = %d %d %d\n", header->periodic[0], header->periodic[1],
                header->periodic[2]);
    for (int side = 0; side < WALL_SIDES && header_has_walls(header); side++)
        fprintf(stream, "# %s = %d %d %d\n", wall_keys[side], header->walls[0][side],
                header->walls[1][side], header->walls[2][side]);
    if (header->has_units)
        fprintf(stream, "# units_cm_g_s = %.17g %.17g %.17g\n", header->units.length,
                header->units.mass, header->units.time);
    if (header->cosmological)
        fputs("# cosmological = 1\n", stream);
}

static void split_copy(Search *search, const char *line, char separator)
{
    snprintf(search->copy, sizeof search->copy, "%s", line);
    split_cells(search->copy, separator, &search->cells);
}

static void read_walls(SetHeader *header, const char *key, const double values[3])
{
    for (int side = 0; side < WALL_SIDES; side++)
        for (int axis = 0; axis < 3 && strcmp(key, wall_keys[side]) == 0; axis++)
            if (values[axis] >= WALL_NONE && values[axis] <= WALL_NO_SLIP)
                header->walls[axis][side] = (WallKind)values[axis];
}

/* Takes "key = value" or "key = x y z". Any other comment is only a comment. */
static void read_setting(Search *search, char *comment)
{
    const Cells *cells = &search->cells;
    SetHeader *header = search->header;
    /* A spreadsheet pads every line to the width of the table. */
    for (size_t n = strlen(comment); n > 0 && strchr(",;\"", comment[n - 1]); n--)
        comment[n - 1] = '\0';
    split_copy(search, comment, BLANKS);
    if ((cells->count != 3 && cells->count != 2 + 3) || strcmp(cells->cells[1], "=") != 0)
        return;
    double values[3];
    unsigned marks = 0;
    for (int i = 0; i < 3; i++)
        if (!parse_real(cells->cells[MIN(2 + i, cells->count - 1)], &values[i], &marks))
            return;
    const char *key = cells->cells[0];
    if (strcmp(key, "time") == 0) {
        header->time = values[0];
    } else if (strcmp(key, "dimension") == 0) {
        header->dimension = values[0] >= 1 && values[0] <= 3 ? (int)values[0] : -1;
    } else if (strcmp(key, "box_size") == 0) {
        memcpy(header->box_size, values, sizeof values);
    } else if (strcmp(key, "periodic") == 0) {
        header->has_boundaries = true;
        for (int axis = 0; axis < 3; axis++)
            header->periodic[axis] = values[axis] != 0;
    } else if (strcmp(key, "units_cm_g_s") == 0) {
        header->has_units = true;
        header->units = (Units){values[0], values[1], values[2]};
    } else if (strcmp(key, "cosmological") == 0) {
        header->cosmological = values[0] != 0;
    } else {
        read_walls(header, key, values);
    }
}

static bool has_column(const Cells *cells, int content)
{
    for (int c = 0; c < cells->count; c++) {
        ColumnKind kind = column_named(cells->cells[c]);
        if (kind.content == content && kind.component == 0)
            return true;
    }
    return false;
}

static void take_names(Search *search, char separator)
{
    TableHeader *table = search->table;
    *table = (TableHeader){.separator = separator};
    table->has_unit_labels = drop_false_cells(&search->cells, separator);
    table->column_count = search->cells.count;
    for (int c = 0; c < table->column_count; c++) {
        const char *name = search->cells.cells[c];
        size_t used = strlen(table->ignored);
        table->columns[c] = column_named(name);
        if (table->columns[c].content == COLUMN_UNKNOWN && *name)
            snprintf(table->ignored + used, sizeof table->ignored - used, "%s'%s'",
                     used ? ", " : "", name);
    }
}

static int count_known(const Cells *cells)
{
    int known = 0;
    for (int c = 0; c < cells->count; c++)
        known += column_named(cells->cells[c]).content != COLUMN_UNKNOWN;
    return known;
}

static bool try_names(Search *search, const char *line)
{
    const Cells *cells = &search->cells;
    for (size_t s = 0; s < SEPARATORS; s++) {
        split_copy(search, line, table_separators[s]);
        if (cells->count <= MOST_COLUMNS && has_column(cells, QUANTITY_POSITION) &&
            has_column(cells, QUANTITY_MASS) && count_known(cells) >= search->known_names) {
            search->known_names = count_known(cells);
            take_names(search, table_separators[s]);
            return true;
        }
    }
    return false;
}

static int count_numbers(Search *search, const char *line, char separator)
{
    split_copy(search, line, separator);
    int numbers = 0;
    for (int c = 0; c < MIN(search->cells.count, MOST_COLUMNS); c++) {
        double value;
        unsigned marks = 0;
        numbers += parse_real(search->cells.cells[c], &value, &marks);
    }
    return numbers;
}

/* The separator of the particles may differ from that of the names, as numpy.savetxt has it. */
static bool try_particle(Search *search, const char *line)
{
    TableHeader *table = search->table;
    int numbers = count_numbers(search, line, table->separator);
    for (size_t s = 0; s < SEPARATORS && numbers < search->known_names; s++)
        if (count_numbers(search, line, table_separators[s]) >= search->known_names &&
            search->cells.count == table->column_count) {
            table->separator = table_separators[s];
            return true;
        }
    /* A flawed row is still the first, and the reader of rows will name its flaw. */
    return 2 * numbers >= search->known_names;
}

static bool refuse_binary(const LineReader *reader, const char *path, Error *error)
{
    if (strncmp(reader->text, "\xff\xfe", 2) == 0 || strncmp(reader->text, "\xfe\xff", 2) == 0)
        return error_set(error, STATUS_BAD_INPUT, "%s: the text is in UTF-16; save it as UTF-8",
                         path);
    return error_set(error, STATUS_BAD_INPUT,
                     "%s: this is neither HDF5, nor GADGET binary, nor an uncompressed text table "
                     "with lines below %d bytes",
                     path, LONGEST_LINE);
}

/* Of the lines with x and a mass above the first numbers, that with most known names counts. */
static bool find_particles(Search *search, LineReader *reader, Error *error)
{
    for (int64_t start = 0; reader->number < MOST_HEADER_LINES && line_next(reader);
         start = reader->offset) {
        if (!reader->is_text)
            return refuse_binary(reader, search->path, error);
        char *line = line_text(reader);
        char *comment = comment_text(line);
        if (try_names(search, comment ? comment : line)) {
            search->names_line = reader->number;
            search->stray_line = 0;
        } else if (comment) {
            read_setting(search, comment);
        } else if (search->names_line > 0 && !line_is_void(line)) {
            search->table->offset = start;
            search->table->lines_before = reader->number - 1;
            if (try_particle(search, line))
                break;
            search->stray_line = search->stray_line ? search->stray_line : reader->number;
        }
    }
    if (search->names_line == 0)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: this is neither HDF5 nor GADGET binary, and as a table it lacks a "
                         "line of up to %d column names with x and mass, such as: x y z vx vy vz "
                         "mass u",
                         search->path, MOST_COLUMNS);
    if (search->stray_line > 0)
        return error_set(
            error, STATUS_BAD_INPUT,
            "%s:%" PRId64 ": expected numbers for the %d columns named on line %" PRId64
            "; start the line with # if it is no particle",
            search->path, search->stray_line, search->table->column_count, search->names_line);
    if (search->table->offset == 0)
        return error_set(error, STATUS_BAD_INPUT, "%s: the file holds no particles", search->path);
    return true;
}

static bool describe_columns(const Search *search, FilePart *part, Error *error)
{
    const TableHeader *table = search->table;
    bool seen[COLUMN_UNKNOWN + 1][3] = {{false}};
    for (int c = 0; c < table->column_count; c++) {
        ColumnKind kind = table->columns[c];
        if (kind.content != COLUMN_UNKNOWN && seen[kind.content][kind.component])
            return error_set(error, STATUS_BAD_INPUT, "%s:%" PRId64 ": two columns hold %s",
                             search->path, search->names_line, column_name(kind));
        seen[kind.content][kind.component] = true;
        part->present |= kind.content < QUANTITY_COUNT ? QUANTITY_BIT(kind.content) : 0;
    }
    part->has_ids = seen[COLUMN_ID][0];
    part->header.energy_is_entropy = seen[COLUMN_ENTROPY][0] && !seen[QUANTITY_INTERNAL_ENERGY][0];
    part->present |= part->header.energy_is_entropy ? QUANTITY_BIT(QUANTITY_INTERNAL_ENERGY) : 0;
    int axes = seen[QUANTITY_POSITION][2] ? 3 : 1 + seen[QUANTITY_POSITION][1];
    if (part->header.dimension == 0)
        part->header.dimension = axes;
    /* A vector that lacks a component is more likely a misspelled name than meant. */
    for (Quantity q = QUANTITY_POSITION; q <= QUANTITY_VELOCITY; q++)
        for (int axis = 0; axis < axes; axis++)
            if ((part->present & QUANTITY_BIT(q)) && !seen[q][axis])
                return error_set(error, STATUS_BAD_INPUT, "%s:%" PRId64 ": there is no column %s",
                                 search->path, search->names_line,
                                 column_name((ColumnKind){(int)q, axis}));
    return true;
}

bool table_header_read(LineReader *reader, const char *path, TableHeader *table, FilePart *part,
                       Error *error)
{
    Search search = {.path = path, .table = table, .header = &part->header};
    return find_particles(&search, reader, error) && describe_columns(&search, part, error);
}
