#include <stdio.h>

#include "base/memory.h"
#include "cli/command.h"
#include "params/document.h"
#include "params/row.h"

typedef struct {
    const char *name;
    const char *section_heading; /* formats the section's name */
    void (*print_row)(const char *key, const char *values, const ParamRow *row);
    void (*print_preamble)(void);
} Style;

static void print_text_row(const char *key, const char *values, const ParamRow *row)
{
    printf("  %s\n      %s\n      Takes %s.\n", key, row->help, values);
    if (row_is_required(row))
        printf("      Required.");
    else
        printf("      Default: %s.", row->fallback ? row->fallback : row->derived);
    printf("%s\n", row->may_change ? " A restart may change it." : "");
}

static void print_cell(const char *text)
{
    printf(" ");
    for (; *text; text++)
        printf(strchr("|*<\\", *text) ? "\\%c" : "%c", *text);
    printf(" |");
}

static void print_markdown_row(const char *key, const char *values, const ParamRow *row)
{
    printf("| `%s`%s |", key, row->may_change ? " †" : "");
    if (row->fallback)
        printf(" `%s` |", row->fallback);
    else
        print_cell(row->derived ? row->derived : "required");
    print_cell(values);
    print_cell(row->help);
    printf("\n");
}

static void print_markdown_preamble(void)
{
    printf(
        "<!-- Generated: asphodel params --format markdown > docs/parameters.md -->\n"
        "# Parameters\n\n"
        "A parameter file is YAML: sections, each with its keys. `--set section.key=value`\n"
        "replaces a value from the command line, and drops any key that it excludes.\n\n"
        "```yaml\n"
        "initial_conditions:\n  file: disc.hdf5\n"
        "units: {length: kpc, mass: 1e10 Msun, velocity: km/s}\n"
        "time:\n  end: 3 Gyr\n"
        "```\n\n"
        "- Only `initial_conditions` and `time.end` are required. A built-in problem brings\n"
        "  its own defaults. `null` stands for the default.\n"
        "- A value with a dimension may carry its unit, as in `end: 100 kyr` or\n"
        "  `--set 'sinks.creation_density=1e-10 g/cm^3'`. In a list, each value carries its\n"
        "  own. A bare number is in the run's units, which `used_parameters.yml` shows for all.\n"
        "- Units are products and powers of the names under [units](#units), and of K, cc, dyn,\n"
        "  N, erg, J, W, Pa, kPa, MPa, GPa and bar. `cgs` stands for the right powers of cm, g\n"
        "  and s. In 2D a density is a mass per area, and in 1D one per length.\n"
        "- In a cosmological run, a unit may hold Hubble's h, as in `62.5 kpc/h`, and times are\n"
        "  scale factors, without a unit. On its own, `h` is the hour.\n"
        "- Values with units need a run that has units, from `units` or from the initial\n"
        "  conditions. If a value in `initial_conditions` has a unit, the problems `disk` and\n"
        "  `orbits` run in au, Msun and yr, with the real G in place of 1.\n"
        "- If `units` differ from those that the initial conditions state, the particles are\n"
        "  converted. Constants are those of CODATA 2018 and IAU 2015; a year is 365.25 days.\n"
        "- Paths in a file, and the default output directory, are relative to that file. Paths\n"
        "  on the command line are relative to the working directory. The output records one that\n"
        "  is not UTF-8 as `null`.\n"
        "- Numbers may be quoted, or written as `1e-3`, `1d-3` or `5/3`. Letter case makes no\n"
        "  difference in choices and keys, one-letter keys aside.\n"
        "- A file may hold %d bytes, %d levels of nesting, and %d anchors, aliases and\n"
        "  tags.\n"
        "- A restart may change the keys marked †.\n",
        DOCUMENT_MAX_BYTES, DOCUMENT_MAX_DEPTH, DOCUMENT_MAX_REFERENCES);
}

static const Style styles[] = {
    {"text", "%.*s:\n", print_text_row, NULL},
    {"markdown", "\n## %.*s\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n",
     print_markdown_row, print_markdown_preamble},
};

static char *describe_values(const ParamTable *table, const ParamRow *row)
{
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    char *expectation = row_expectation(row);
    fputs(expectation, out);
    free(expectation);
    if (row->count == PARAM_ANY_COUNT || row->list_goes_to)
        fprintf(out, ", or a list of such");
    else if (row->count > 0)
        fprintf(out, ", or a list of up to %d", row->count);
    const char *joint = "; not with ";
    FOR_EACH_ROW (other, table)
        if (rows_conflict(row, other)) {
            fprintf(out, "%s%s", joint, other->key);
            joint = " or ";
        }
    return memory_stream_finish(&text);
}

static void print_row(const Style *style, const ParamTable *table, const ParamRow *row,
                      const char *key)
{
    char *values = describe_values(table, row);
    style->print_row(key, values, row);
    free(values);
    if (row->type != PARAM_RECORD)
        return;
    FOR_EACH_ROW (member, row->record) {
        char *inner = memory_format("%s[].%s", key, member->key);
        print_row(style, row->record, member, inner);
        free(inner);
    }
}

static void print_section(const Style *style, const ParamRow *first)
{
    printf(style->section_heading, row_section_length(first), first->key);
    FOR_EACH_ROW (row, &parameter_table)
        if (rows_share_section(row, first))
            print_row(style, &parameter_table, row, row_name(row));
}

static bool print_named(const Style *style, const char *name, Error *error)
{
    const ParamRow *first = row_find_section(&parameter_table, name);
    const ParamRow *row = row_find(&parameter_table, name);
    if (first) {
        print_section(style, first);
    } else if (row) {
        printf(style->section_heading, row_section_length(row), row->key);
        print_row(style, &parameter_table, row, row_name(row));
    } else {
        char *advice = row_advice(&parameter_table, name);
        error_set(error, STATUS_BAD_INPUT, "unknown section '%s'; %s", name, advice);
        free(advice);
    }
    return first || row;
}

bool command_params(const Arguments *arguments, Error *error)
{
    const Style *style = arguments->format ? NULL : &styles[0];
    for (size_t i = 0; !style && i < COUNT_OF(styles); i++)
        if (strcmp(arguments->format, styles[i].name) == 0)
            style = &styles[i];
    if (!style)
        return error_set(error, STATUS_BAD_INPUT, "--format must be text or markdown, not '%s'",
                         arguments->format);
    if (arguments->operands[0])
        return print_named(style, arguments->operands[0], error);
    if (style->print_preamble)
        style->print_preamble();
    FOR_EACH_ROW (row, &parameter_table)
        if (row_starts_section(row))
            print_section(style, row);
    return true;
}
