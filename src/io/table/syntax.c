#include "io/table/syntax.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

const char table_separators[SEPARATORS] = {';', ',', '|', '\t', BLANKS};

void line_seek(LineReader *reader, int64_t offset, int64_t lines_before)
{
    fseeko(reader->stream, offset, SEEK_SET);
    reader->offset = offset;
    reader->number = lines_before;
}

static void drop_byte_order_mark(char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    if (strncmp(text, mark, strlen(mark)) == 0)
        memmove(text, text + strlen(mark), strlen(text + strlen(mark)) + 1);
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
    if (reader->offset == 0)
        drop_byte_order_mark(reader->text);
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

char *comment_text(char *line)
{
    line += strspn(line, " \t\"");
    if (is_failed_formula(line))
        return NULL;
    size_t signs = strspn(line, "#%!");
    return signs > 0 ? line + signs : NULL;
}

/* Also Markdown's fence. */
static bool is_rule(const char *line)
{
    if (strncmp(line, "```", strlen("```")) == 0)
        return true;
    return line[strspn(line, "-=+|: \t")] == '\0' && (strstr(line, "--") || strstr(line, "=="));
}

bool line_is_void(char *line)
{
    const char end_of_file_sign[] = "\x1a";
    return comment_text(line) || line[strspn(line, " \t,;|\"")] == '\0' || is_rule(line) ||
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

void split_copy(const char *line, char separator, CopiedCells *copy)
{
    snprintf(copy->text, sizeof copy->text, "%s", line);
    split_cells(copy->text, separator, &copy->cells);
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
        if (!*given || (*given != *known && tolower((unsigned char)*given) != *known))
            return *given == *known;
    }
}

bool is_among(const char *given, const char *const *known)
{
    while (*known && !same_name(given, *known))
        known++;
    return *known != NULL;
}
