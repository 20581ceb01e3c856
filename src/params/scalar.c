#include "params/scalar.h"

#include <ctype.h>

#include "base/memory.h"
#include "params/number.h"
#include "params/row.h"
#include "params/spelling.h"
#include "params/unit.h"

static int find_word(const char *const *words, const char *text)
{
    for (int i = 0; words[i]; i++)
        if (spelling_matches(text, words[i]))
            return i;
    return -1;
}

static bool parse_flag(const char *text, bool *value)
{
    static const char *const yes[] = {"true", "yes", "on", "y", "1", NULL};
    static const char *const no[] = {"false", "no", "off", "n", "0", NULL};
    *value = find_word(yes, text) >= 0;
    return *value || find_word(no, text) >= 0;
}

static char *resolve_path(const Document *document, const char *path)
{
    /* The shell leaves the tilde of --set key=~/... alone. */
    const char *home = getenv("HOME");
    if (home && strncmp(path, "~/", 2) == 0)
        return memory_format("%s%s", home, path + 1);
    const char *slash = document->is_file && path[0] != '/' ? strrchr(document->name, '/') : NULL;
    return memory_format("%.*s%s", slash ? (int)(slash + 1 - document->name) : 0, document->name,
                         path);
}

static bool parse(const Document *document, const ParamRow *row, const char *text, void *item)
{
    switch (row->type) {
    case PARAM_FLAG:
        return parse_flag(text, item);
    case PARAM_INTEGER:
        return number_parse_integer(text, item) &&
               number_in_range((double)*(int64_t *)item, row->range);
    case PARAM_REAL:
        return number_parse_real(text, item) && number_in_range(*(double *)item, row->range);
    case PARAM_UNIT:
        return unit_parse(text, row->unit, item) && number_in_range(*(double *)item, row->range);
    case PARAM_CHOICE: {
        int choice = find_word(row->choices, text);
        *(int *)item = MAX(choice, 0);
        return choice >= 0;
    }
    case PARAM_TEXT:
    case PARAM_PATH:
        free(*(char **)item);
        *(char **)item =
            row->type == PARAM_PATH ? resolve_path(document, text) : memory_format("%s", text);
        return *text != '\0';
    default:
        return false;
    }
}

static bool has_letter(const char *text)
{
    while (*text && !isalpha((unsigned char)*text))
        text++;
    return *text != '\0';
}

static const char *advice_for(const ParamRow *row, const char *text)
{
    bool is_number =
        row->type == PARAM_REAL || row->type == PARAM_INTEGER || row->type == PARAM_UNIT;
    if (is_number && strchr(text, ','))
        return row->count ? "; write a decimal point for a comma, and a list as [a, b]"
                          : "; write a decimal point for a comma, and no thousands separator";
    if (row->measure && has_letter(text) && !strchr(text, '#'))
        return "; 'asphodel params units' lists the names of units";
    if (row->count && strpbrk(text, ", "))
        return "; write a list as [a, b]";
    if (strchr(text, '#'))
        return "; put a space before a comment";
    return "";
}

static void keep_measured(const Document *document, const yaml_node_t *node, Measured value)
{
    value.place = document_place(document, node);
    value.text = memory_format("%s", node_text(node));
    LIST_APPEND(document->measured, value);
}

/* The run's dimension is not known yet, so any passes here. */
static bool read_measured(const Document *document, const ParamRow *row, const yaml_node_t *node,
                          Measured value)
{
    const Measure *measure = row->measure;
    bool fits = measure->of != NULL;
    for (int dimension = 1; dimension <= 3; dimension++)
        fits = fits || measured_fits(&value, measure, dimension);
    if (!fits) {
        char *complaint = measure_complaint(row->key, measure, 3, node_text(node));
        document_refuse(document, node, "%s", complaint);
        free(complaint);
        return false;
    }
    *value.item = value.cgs;
    if (!measure->is_cgs)
        keep_measured(document, node, value);
    return true;
}

bool scalar_read(const Document *document, const ParamRow *row, const yaml_node_t *node, void *item)
{
    const char *text = node_text(node);
    if (text && parse(document, row, text, item))
        return true;
    Measured value = {.row = row, .item = item};
    Unit unit;
    if (text && row->type == PARAM_UNIT && unit_parse_with_h(text, row->unit, &unit)) {
        *value.item = value.cgs = unit.cgs;
        value.hubble = unit.hubble;
        keep_measured(document, node, value);
        return true;
    }
    if (text && row->measure && measured_parse(text, &value) &&
        number_in_range(value.cgs, row->range))
        return read_measured(document, row, node, value);
    char *expected = row_expectation(row);
    if (text)
        document_refuse(document, node, "%s must be %s, not '%.80s'%s", row->key, expected, text,
                        advice_for(row, text));
    else
        document_refuse(document, node, "%s must be %s, not a %s", row->key, expected,
                        node->type == YAML_SEQUENCE_NODE ? "list" : "mapping");
    free(expected);
    return false;
}
