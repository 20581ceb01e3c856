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
    int64_t unread_setting_line;
    int known_names;
    char copy[LONGEST_LINE + 1];
    Cells cells;
} Search;

typedef enum {
    SETTING_TIME,
    SETTING_DIMENSION,
    SETTING_BOX_SIZE,
    SETTING_PERIODIC,
    SETTING_LOW_WALLS,
    SETTING_HIGH_WALLS,
    SETTING_UNITS,
    SETTING_COSMOLOGICAL,
    SETTING_NONE
} Setting;

static const char *const setting_names[SETTING_NONE] = {
    [SETTING_TIME] = "time",           [SETTING_DIMENSION] = "dimension",
    [SETTING_BOX_SIZE] = "box_size",   [SETTING_PERIODIC] = "periodic",
    [SETTING_LOW_WALLS] = "low_walls", [SETTING_HIGH_WALLS] = "high_walls",
    [SETTING_UNITS] = "units_cm_g_s",  [SETTING_COSMOLOGICAL] = "cosmological"};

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
        fprintf(stream, "# %s = %d %d %d\n", setting_names[SETTING_LOW_WALLS + side],
                header->walls[0][side], header->walls[1][side], header->walls[2][side]);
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

static Setting setting_named(const char *name)
{
    Setting setting = 0;
    while (setting < SETTING_NONE && !same_name(name, setting_names[setting]))
        setting++;
    return setting;
}

/* One number for all axes, or a list such as "2 1" or "[2, 1, 1]". Axes that it leaves out get 0.
 */
static bool parse_axes(Search *search, char *text, double values[3])
{
    const Cells *cells = &search->cells;
    /* A spreadsheet pads every line to the width of the table. */
    for (size_t n = strlen(text); n > 0 && strchr(",;\"", text[n - 1]); n--)
        text[n - 1] = '\0';
    for (char *c = text; *c; c++)
        if (strchr("[]()", *c) || (c[0] == ',' && c[1] == ' '))
            *c = ' ';
    split_copy(search, text, BLANKS);
    bool parsed = cells->count >= 1 && cells->count <= 3;
    for (int axis = 0; parsed && axis < 3; axis++) {
        int cell = cells->count == 1 ? 0 : axis;
        unsigned marks = 0;
        values[axis] = 0;
        parsed = cell >= cells->count || parse_real(cells->cells[cell], &values[axis], &marks);
    }
    return parsed;
}

static bool set_walls(SetHeader *header, int side, const double values[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (!(values[axis] >= WALL_NONE && values[axis] <= WALL_NO_SLIP))
            return false;
    for (int axis = 0; axis < 3; axis++)
        header->walls[axis][side] = (WallKind)values[axis];
    return true;
}

static bool apply_setting(SetHeader *header, Setting setting, const double values[3])
{
    switch (setting) {
    case SETTING_TIME:
        header->time = values[0];
        return true;
    case SETTING_DIMENSION:
        header->dimension = values[0] >= 1 && values[0] <= 3 ? (int)values[0] : -1;
        return true;
    case SETTING_BOX_SIZE:
        memcpy(header->box_size, values, sizeof header->box_size);
        return true;
    case SETTING_PERIODIC:
        header->has_boundaries = true;
        for (int axis = 0; axis < 3; axis++)
            header->periodic[axis] = values[axis] != 0;
        return true;
    case SETTING_UNITS:
        header->has_units = true;
        header->units = (Units){values[0], values[1], values[2]};
        return true;
    case SETTING_COSMOLOGICAL:
        header->cosmological = values[0] != 0;
        return true;
    default:
        return set_walls(header, setting == SETTING_LOW_WALLS ? WALL_LOW : WALL_HIGH, values);
    }
}

/* Takes "name = values" or "name: values". With any other name, a comment is only a comment. */
static void read_setting(Search *search, char *comment, int64_t line)
{
    char *sign = strpbrk(comment, "=:");
    if (!sign)
        return;
    *sign = '\0';
    Setting setting = setting_named(comment);
    double values[3];
    if (setting != SETTING_NONE &&
        !(parse_axes(search, sign + 1, values) && apply_setting(search->header, setting, values)))
        search->unread_setting_line = line;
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
        if (cells->count <= MOST_TABLE_COLUMNS && has_column(cells, QUANTITY_POSITION) &&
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
    for (int c = 0; c < MIN(search->cells.count, MOST_TABLE_COLUMNS); c++) {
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
            read_setting(search, comment, reader->number);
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
                         search->path, MOST_TABLE_COLUMNS);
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
    bool found = find_particles(&search, reader, error) && describe_columns(&search, part, error);
    table->unread_setting_line = search.unread_setting_line;
    return found;
}
