#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "params/document.h"
#include "params/formula.h"
#include "params/number.h"
#include "params/read.h"
#include "params/row.h"
#include "params/unit.h"
#include "params/write.h"
#include "physics/gravity/settings.h"
#include "physics/modules.h"
#include "physics/sph/settings.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

static Params parsed(const char *text)
{
    Params params;
    params_init(&params);
    Error error = {0};
    if (!params_parse(&params, text, strlen(text), "/runs/run.yml", &error))
        fail_msg("'%s' was refused: %s", text, error.message);
    return params;
}

static char *rewritten(const char *text)
{
    Params params = parsed(text);
    char *yaml = params_to_yaml(&params);
    params_free(&params);
    return yaml;
}

static void assert_same_meaning(const char *first, const char *second)
{
    char *ours = rewritten(first);
    char *theirs = rewritten(second);
    assert_string_equal(ours, theirs);
    free(ours);
    free(theirs);
}

static void assert_says(const Error *error, const char *place, const char *cause)
{
    assert_int_equal(error->status, STATUS_BAD_INPUT);
    if (strncmp(error->message, place, strlen(place)) != 0 || !strstr(error->message, cause))
        fail_msg("expected '%s ... %s', got '%s'", place, cause, error->message);
}

static void assert_refused(const char *text, const char *place, const char *cause)
{
    Params params;
    params_init(&params);
    Error error = {0};
    if (params_parse(&params, text, strlen(text), "r", &error))
        fail_msg("'%.200s' was accepted", text);
    assert_says(&error, place, cause);
    params_free(&params);
}

static void set(Params *params, const char *assignment)
{
    Error error = {0};
    if (!params_override(params, assignment, &error))
        fail_msg("%s", error.message);
}

TEST(values_land_in_their_members)
{
    Params params = parsed("initial_conditions: {file: ic.hdf5, seed: 9007199254740993}\n"
                           "box: {boundaries: [open, periodic, open], size: 2}\n"
                           "gravity: {self: yes, softening: [0.5, null, 0.25]}\n"
                           "output: {fields: [Masses, Density], snapshot_interval: [1, 2.5]}\n");
    assert_string_equal(params.initial_conditions.file, "/runs/ic.hdf5");
    assert_string_equal(params.output.directory, "/runs/out");
    assert_int_equal(params.initial_conditions.seed, 9007199254740993);
    assert_int_equal(params.box.boundaries[0], BOUNDARY_OPEN);
    assert_int_equal(params.box.boundaries[1], BOUNDARY_PERIODIC);
    assert_true(params.box.size[0] == 2 && params.box.size[2] == 2);
    const double *softening = gravity_settings(&params)->softening;
    assert_true(gravity_settings(&params)->self && softening[0] == 0.5 && softening[2] == 0.25);
    assert_true(isnan(softening[1]) && isnan(softening[3]));
    assert_int_equal(params.output.fields.count, 2);
    assert_string_equal(((char **)params.output.fields.items)[1], "Density");
    assert_true(isnan(params.output.snapshot_interval));
    assert_true(((double *)params.output.snapshot_times.items)[1] == 2.5);
    assert_true(eos_settings(&params)->gamma == 5.0 / 3 && !params_has(&params, "eos.gamma"));
    params_free(&params);
}

TEST(records_take_their_own_defaults)
{
    Params params = parsed("gravity:\n  external:\n  - {type: uniform, acceleration: [0, -9, 0]}\n"
                           "  - type: NFW\n    mass: 3\n    center: [1]\n");
    const ExternalField *fields = gravity_settings(&params)->external.items;
    assert_int_equal(gravity_settings(&params)->external.count, 2);
    assert_true(fields[0].acceleration[1] == -9 && isnan(fields[0].mass));
    assert_int_equal(fields[1].type, EXTERNAL_NFW);
    assert_true(fields[1].mass == 3 && fields[1].center[0] == 1 && fields[1].center[1] == 0);
    params_free(&params);
}

TEST(ordinary_variants_read_as_the_clean_file)
{
    static const char *const variants[] = {
        "time:\r\n  end: 0.001\r\n  stepping: global\r\ngravity:\r\n  self: true\r\n",
        "\xef\xbb\xbftime: {end: 1e-3, stepping: Global}\ngravity: {self: yes}",
        "---\nTime: {END: 1.e-3, stepping: 'global'}\nGravity: {Self: True}\n...\n",
        "time: {end: \"0.001\", stepping: global} # why\n\n\ngravity: {self: 'on'}\nbox:\n---\n",
        "time.end: 1/1000\ntime.stepping: GLOBAL\ngravity.self: 1\n",
        "time: {end: +.1D-2, stepping: global, max-step: null}\ngravity: {self: ON}\n",
        "time:\n    end :\t1e\u22123  \n    stepping: !!str global\ngravity: &g\n self: true\n",
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        assert_same_meaning(variants[i],
                            "time: {end: 0.001, stepping: global}\ngravity.self: true");
    assert_same_meaning("time: {end: &t 2, max_step: *t}", "time: {end: 2, max_step: 2}");
    assert_same_meaning("# nothing\n", "");
}

TEST(mistakes_are_refused_with_line_and_cause)
{
    static const char *const cases[][3] = {
        {"time:\n\tend: 1\n", "r:2:", "tab"},
        {"time:\n  end: 1\n\tstart: 0\n", "r:3:", "tab"},
        {"kernel:\n  neigbors: 48\n", "r:2:", "did you mean 'kernel.neighbors'?"},
        {"kernel:\n  H: 0.1\n", "r:2:", "did you mean 'kernel.h'?"},
        {"hydro:\n  gamma: 1.4\n", "r:2:", "did you mean 'eos.gamma'?"},
        {"time:\n  start: 0\nend: 1\n", "r:3:", "did you mean 'time.end'?"},
        {"\ngravty:\n  self: true\n", "r:2:", "did you mean 'gravity'?"},
        {"time:\n  xyzzy: 1\n", "r:2:", "'asphodel params time'"},
        {"time:\n  end: 1\n  End: 2\n", "r:3:", "repeated; it is first on line 2"},
        {"time: {end: 1}\nbox:\ntime: {start: 0}\n", "r:3:", "repeated; it is first on line 1"},
        {"time:\n  end: 0,5\n", "r:2:", "decimal point"},
        {"time: {end: 0,5}\n", "r:1:", "decimal point"},
        {"box:\n  size: 1 2 3\n", "r:2:", "[a, b]"},
        {"time:\n  end:1\n", "r:2:", "space after the colon"},
        {"time:\n  end = 1\n", "r:2:", "space after the colon"},
        {"time:\n  end:\n", "r:2:", "time.end has no value"},
        {"time:\n  end: 1#late\n", "r:2:", "space before a comment"},
        {"time:\n  end: 1\n   start: 0\n", "r:3:", "indentation"},
        {"time:\n  end: [1]\n", "r:2:", "not a list"},
        {"time:\n  courant: 0\n", "r:2:", "a number in (0, 1], not '0'"},
        {"kernel:\n  dim: 2.5\n", "r:2:", "a whole number"},
        {"time:\n  stepping: globl\n", "r:2:", "individual or global"},
        {"gravity:\n  self: maybe\n", "r:2:", "true or false"},
        {"kernel:\n  eta: 1.2\n  neighbors: 48\n", "r:3:", "with kernel.eta (line 2)"},
        {"box:\n  size: [1, 2, 3, 4]\n", "r:2:", "1 to 3 values, not 4"},
        {"box:\n  size:\n  - 1\n  - -2\n", "r:4:", "not '-2'"},
        {"units:\n  length: Msun\n", "r:2:", "kpc"},
        {"gravity:\n  external: {mass: 1}\n", "r:2:", "needs 'type'"},
        {"gravity:\n  external: {type: nfw, raduis: 1}\n", "r:2:", "did you mean 'radius'?"},
        {"gravity:\n  external: &loop [*loop]\n", "r:2:", "a mapping, not a list"},
        {"output:\n  directory: \"a\\0b\"\n", "r:2:", "null character"},
        {"output:\n  directory: ''\n", "r:2:", "a path"},
        {"time: {end: 1}\n# caf\xe9 \n", "r:2:", "UTF-8"},
        {"time: {end: 1}\n---\ntime: {end: 2}\n", "r:3:", "second YAML document"},
        {"time:\n  end:\xc2\xa0.5\n  start: 0\n", "r:3:", "line 2 has a no-break space"},
        {"```yaml\ntime: {end: 1}\n```\n", "r:1:", "Markdown fence"},
        {"TimeMax 3.0\nBoxSize 1\n", "r:1:", "expected sections"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1], cases[i][2]);
}

static void assert_repeats_refused(const char *start, const char *piece, size_t times,
                                   const char *cause)
{
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    fputs(start, out);
    for (size_t i = 0; i < times; i++)
        fputs(piece, out);
    char *repeated = memory_stream_finish(&text);
    assert_refused(repeated, "r:", cause);
    free(repeated);
}

TEST(limits_are_enforced)
{
    assert_repeats_refused("", "################", DOCUMENT_MAX_BYTES / 16 + 1, "larger than");
    assert_repeats_refused("time: ", "[", 100000, "levels deep");
    assert_repeats_refused("", "- ", 100000, "levels deep");
    assert_repeats_refused("a: [&a 1", ", *a", DOCUMENT_MAX_REFERENCES, "aliases");
    assert_repeats_refused("", "%TAG !a! b\n", DOCUMENT_MAX_REFERENCES + 1, "tags");
}

TEST(overrides_replace_values_and_drop_their_rivals)
{
    Params params = parsed("initial_conditions: {problem: sod}\nkernel: {neighbors: 48}\n"
                           "output: {snapshot_interval: 1}\neos: {gamma: 1.4}");
    set(&params, "kernel.eta = 1.2");
    set(&params, "initial_conditions.file=a: #b,[c]");
    set(&params, "output.snapshot_interval=[1, 2]");
    set(&params, "eos.gamma=null");
    assert_true(kernel_settings(&params)->eta == 1.2 && isnan(kernel_settings(&params)->neighbors));
    assert_false(params_has(&params, "kernel.neighbors"));
    assert_string_equal(params.initial_conditions.file, "a: #b,[c]");
    assert_null(params.initial_conditions.problem);
    assert_true(isnan(params.output.snapshot_interval) && params.output.snapshot_times.count == 2);
    assert_true(eos_settings(&params)->gamma == 5.0 / 3);

    static const char *const mistakes[][2] = {{"time.end", "section.key=value"},
                                              {"time.end=", "no value"},
                                              {"time.ned=1", "did you mean 'time.end'?"},
                                              {"box.size=1,2,3", "[a, b]"},
                                              {"box.size=[1,", "not valid YAML"}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        Error error = {0};
        assert_false(params_override(&params, mistakes[i][0], &error));
        assert_says(&error, "--set", mistakes[i][1]);
    }
    params_free(&params);
}

TEST(suggestions_yield_to_the_user_and_to_each_other)
{
    Params params = parsed("kernel: {eta: 1.2}\n\neos: {gamma: 1.4}");
    Error error = {0};
    assert_false(params_check_required(&params, &error));
    assert_says(&error, "/runs/run.yml: ", "time.end is required");

    params_suggest(&params, "kernel.neighbors", "48");
    params_suggest(&params, "eos.gamma", "2");
    params_suggest(&params, "time.end", "%g", 0.5);
    params_suggest(&params, "time.end", "7");
    params_suggest(&params, "time.courant", "0.125");
    assert_true(isnan(kernel_settings(&params)->neighbors) && eos_settings(&params)->gamma == 1.4);
    assert_true(params.time.end == 0.5 && hydro_settings(&params)->courant == 0.125);

    error = (Error){0};
    assert_true(params_check_required(&params, &error));
    params_refuse(&params, "eos.gamma", &error, "too %s", "soft");
    assert_string_equal(error.message, "/runs/run.yml:3: too soft");
    params_free(&params);
}

TEST(written_parameters_read_back_the_same)
{
    const char *text = "box: {boundaries: periodic, size: [0.1, null, 1e-300]}\n"
                       "initial_conditions: {file: \"/a \\\"b\\\": \\\\ \\n \xc3\xa9\\u2028#\"}\n"
                       "units: {mass: 1e10 Msun}\noutput: {snapshot_times: [], fields: 'null'}\n"
                       "gravity: {softening: [1/3], external: {type: uniform, acceleration: 1}}\n";
    Params first = parsed(text);
    char *yaml = params_to_yaml(&first);
    Params second = parsed(yaml);
    assert_string_equal(first.initial_conditions.file, second.initial_conditions.file);
    assert_memory_equal(&first.box.size, &second.box.size, sizeof first.box.size);
    assert_memory_equal(&first.units, &second.units, sizeof first.units);
    assert_memory_equal(gravity_settings(&first)->softening, gravity_settings(&second)->softening,
                        sizeof gravity_settings(&first)->softening);
    assert_true(params_has(&second, "box.boundaries"));
    assert_null(params_value_text(&second, row_named("kernel.dim")));
    assert_same_meaning(text, yaml);
    free(yaml);
    params_free(&first);
    params_free(&second);
}

TEST(written_paths_are_absolute)
{
    Params params = parsed("");
    set(&params, "output.directory=here");
    assert_int_equal(chdir("/usr"), 0);
    char *text = params_value_text(&params, row_named("output.directory"));
    assert_string_equal(text, "\"/usr/here\"");
    free(text);
    params_free(&params);
}

TEST(any_double_survives_being_written)
{
    uint64_t bits = 1;
    for (int i = 0; i < 20000; i++) {
        double value;
        double again;
        memcpy(&value, &bits, sizeof value);
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        if (!isfinite(value))
            continue;
        char *text = number_text(value);
        assert_true(number_parse_real(text, &again));
        assert_memory_equal(&value, &again, sizeof value);
        free(text);
    }
}

TEST(only_whole_finite_numbers_are_read)
{
    static const char *const bad[] = {"",    ".",     "1e",     "1..2", "1 2", "1/0",  "1/", "nan",
                                      "inf", "1e999", "1e-999", "0x10", "1-2", "10^3", "3 s"};
    double real;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(number_parse_real(bad[i], &real));
    int64_t whole;
    assert_true(number_parse_integer("1_000", &whole) && whole == 1000);
    assert_true(number_parse_integer("010", &whole) && whole == 10);
    assert_true(number_parse_integer("2.5e3", &whole) && whole == 2500);
    assert_false(number_parse_integer("9223372036854775808", &whole));
    assert_false(number_parse_integer("1e19", &whole));
}

TEST(cells_show_their_decimal_mark)
{
    static const struct {
        const char *text;
        double value;
        DecimalMark mark;
    } cells[] = {
        {"12", 12, MARK_NONE},           {"1.234", 1.234, MARK_POINT},
        {"0,123", 0.123, MARK_COMMA},    {"1,234", 1.234, MARK_COMMA_OR_THOUSANDS},
        {"1,234e3", 1234, MARK_COMMA},   {"-9,000.5", -9000.5, MARK_POINT},
        {"9.000,5", 9000.5, MARK_COMMA}, {"1,234,567", 1234567, MARK_POINT},
        {"12 345", 12345, MARK_NONE},    {"1.5-100", 1.5e-100, MARK_POINT},
        {"−2D+01", -20, MARK_NONE},      {"-Infinity", -INFINITY, MARK_NONE},
    };
    static const char *const bad[] = {"",      "-",        "1,",      "1,23,456", "1.2.3", "12 34",
                                      "1.5-1", "2020-100", "1,234,5", "0x10",     "5%",    "info"};
    double value;
    DecimalMark mark;
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        assert_true(number_parse_cell(cells[i].text, &value, &mark));
        assert_true(value == cells[i].value);
        assert_int_equal(mark, cells[i].mark);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(number_parse_cell(bad[i], &value, &mark));
}

TEST(formulas_take_the_numbers_of_parameters)
{
    double value;
    assert_true(formula_evaluate("1_000 - 2.5d1q + 2exp(0) - 1e1", 2, &value) && value == 942);
    assert_false(formula_evaluate("inf", 2, &value));
}

TEST(units_are_products_of_powers)
{
    static const struct {
        const char *text;
        struct {
            double cgs;
            Dimension dimension;
        } unit;
    } units[] = {
        {"kg/m^3", {1e-3, {.length = -3, .mass = 1}}},
        {"g cm-3", {1, {.length = -3, .mass = 1}}},
        {"g/cc", {1, {.length = -3, .mass = 1}}},
        {"kg·m⁻³", {1e-3, {.length = -3, .mass = 1}}},
        {"(km/s)**2", {1e10, {.length = 2, .time = -2}}},
        {"J/kg", {1e4, {.length = 2, .time = -2}}},
        {"km s^{-1}", {1e5, {.length = 1, .time = -1}}},
        {"g / (cm s^2)", {1, {.length = -1, .mass = 1, .time = -2}}},
        {"GPa", {1e10, {.length = -1, .mass = 1, .time = -2}}},
        {"10^{10} M_\\odot", {1.98841e43, {.mass = 1}}},
        {"R☉", {6.957e10, {.length = 1}}},
    };
    static const char *const bad[] = {"", "3", "cm^", "cm^1.5", "(cm", "cm)", "g/", "0 cm", "°C"};
    Unit unit;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        assert_true(unit_read(units[i].text, &unit));
        assert_true(fabs(unit.cgs / units[i].unit.cgs - 1) < 1e-6);
        assert_true(dimension_equal(unit.dimension, units[i].unit.dimension));
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(unit_read(bad[i], &unit));
}

TEST(unit_names_have_their_textbook_values)
{
    static const struct {
        const char *text;
        UnitKind kind;
        double cgs;
    } units[] = {
        {"kpc", UNIT_LENGTH, 3.0857e21},      {"10AU", UNIT_LENGTH, 1.496e14},
        {"3e16", UNIT_LENGTH, 3e16},          {"1e10 Msun", UNIT_MASS, 1.98841e43},
        {"2 * kg", UNIT_MASS, 2e3},           {"km/s", UNIT_VELOCITY, 1e5},
        {"pc / Myr", UNIT_VELOCITY, 9.778e4}, {"2day", UNIT_TIME, 172800},
        {"1.5\u00a0km", UNIT_LENGTH, 1.5e5},  {"gyr", UNIT_TIME, 3.1558e16},
    };
    double cgs;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        assert_true(unit_parse(units[i].text, units[i].kind, &cgs));
        assert_true(fabs(cgs / units[i].cgs - 1) < 1e-4);
    }
    assert_false(unit_parse("kpc/h", UNIT_LENGTH, &cgs));
    assert_false(unit_parse("Mm", UNIT_LENGTH, &cgs));
    assert_false(unit_parse("km", UNIT_VELOCITY, &cgs));
}

static void assert_well_formed(const ParamTable *table)
{
    FOR_EACH_ROW (row, table) {
        assert_ptr_equal(row_find(table, row->key), row);
        assert_non_null(row->help);
        assert_true((row->type == PARAM_CHOICE) == (row->choices != NULL));
        assert_true(!row->list_goes_to || row_find(table, row->list_goes_to));
        size_t named = row->excludes != NULL;
        for (const char *c = row->excludes; c && *c; c++)
            named += *c == ' ';
        size_t found = 0;
        FOR_EACH_ROW (other, table)
            found += rows_conflict(row, other);
        assert_true(found >= named);
        if (row->record)
            assert_well_formed(row->record);
    }
}

TEST(the_table_is_well_formed)
{
    assert_well_formed(&parameter_table);
}

int main(void)
{
    physics_register();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_land_in_their_members),
        cmocka_unit_test(records_take_their_own_defaults),
        cmocka_unit_test(ordinary_variants_read_as_the_clean_file),
        cmocka_unit_test(mistakes_are_refused_with_line_and_cause),
        cmocka_unit_test(limits_are_enforced),
        cmocka_unit_test(overrides_replace_values_and_drop_their_rivals),
        cmocka_unit_test(suggestions_yield_to_the_user_and_to_each_other),
        cmocka_unit_test(written_parameters_read_back_the_same),
        cmocka_unit_test(written_paths_are_absolute),
        cmocka_unit_test(any_double_survives_being_written),
        cmocka_unit_test(only_whole_finite_numbers_are_read),
        cmocka_unit_test(cells_show_their_decimal_mark),
        cmocka_unit_test(formulas_take_the_numbers_of_parameters),
        cmocka_unit_test(units_are_products_of_powers),
        cmocka_unit_test(unit_names_have_their_textbook_values),
        cmocka_unit_test(the_table_is_well_formed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
