#include "engine/kick_rules.h"
#include "engine/module.h"

/* Flows mix the particles so slowly that searches hardly suffer before this. */
enum { USUAL_UPDATES_PER_SORT = 16 };

/* So that a back end can copy them at every launch. */
enum { MOST_CONSTANT_BYTES = 2048 };

/* A field that stays positive at most halves in a step. */
static const double USUAL_LEAST_SHARE = 0.5;

void *plan_keep(Plan *plan, void *block)
{
    LIST_APPEND(&plan->blocks, block);
    return block;
}

static const char *copy_of(Plan *plan, const char *text)
{
    return text ? plan_keep(plan, memory_format("%s", text)) : NULL;
}

static int number_of(Plan *plan, Names *names, const char *name, size_t most)
{
    for (size_t k = 0; k < names->count; k++)
        if (strcmp(names->items[k], name) == 0)
            return (int)k;
    if (names->count == most)
        error_abort("internal error: '%s' is one more than the %zu of its kind", name, most);
    LIST_APPEND(names, copy_of(plan, name));
    return (int)names->count - 1;
}

int plan_timer(Plan *plan, const char *name)
{
    return number_of(plan, &plan->timers, name, MOST_TIMERS);
}

int plan_criterion(Plan *plan, const char *name)
{
    return number_of(plan, &plan->criteria, name, UINT8_MAX);
}

int plan_counter(Plan *plan, const char *name)
{
    return number_of(plan, &plan->counters, name, MOST_COUNTERS);
}

void plan_create(Plan *plan, ModuleList modules, const Params *params, bool has_gas)
{
    *plan = (Plan){.params = params,
                   .has_gas = has_gas,
                   .updates_per_sort = USUAL_UPDATES_PER_SORT,
                   .modules = modules};
    static const char *const timers[] = {[TIMER_KICK] = "kick",
                                         [TIMER_LIMITER] = "limiter",
                                         [TIMER_TREE] = "tree",
                                         [TIMER_DOMAIN] = "domain"};
    for (size_t k = 0; k < COUNT_OF(timers); k++)
        plan_timer(plan, timers[k]);
    static const char *const criteria[] = {
        [CRITERION_FORCE] = "force", [CRITERION_SPEED] = "speed"};
    for (size_t k = 0; k < COUNT_OF(criteria); k++)
        plan_criterion(plan, criteria[k]);
    columns_add_core(&plan->columns, has_gas);
    plan->of_quantity[QUANTITY_POSITION].in_body = offsetof(Body, position);
    plan->of_quantity[QUANTITY_VELOCITY].in_body = offsetof(Body, velocity);
    plan->of_quantity[QUANTITY_ACCELERATION].in_body = offsetof(Body, acceleration);
    plan->of_quantity[QUANTITY_MASS].in_body = offsetof(Body, mass);
    plan->of_quantity[QUANTITY_TIME_STEP].in_body = offsetof(Body, step);

    plan->selves = plan_keep(plan, NEW_ARRAY(void *, modules.count));
    for (size_t k = 0; k < modules.count; k++)
        plan->selves[k] = plan_keep(plan, memory_zeroed(1, modules.items[k]->size));
    for (size_t k = 0; k < modules.count; k++)
        if (modules.items[k]->plan)
            modules.items[k]->plan(plan->selves[k], plan);
    if (plan->needs_jerk)
        columns_add_jerk(&plan->columns);
    if (plan->needs_ended_ticks || plan_loses_particles(plan))
        columns_add_ended_ticks(&plan->columns);
}

void plan_free(Plan *plan)
{
    for (size_t k = 0; k < plan->modules.count; k++)
        if (plan->modules.items[k]->free)
            plan->modules.items[k]->free(plan->selves[k]);
    for (size_t k = 0; k < plan->blocks.count; k++)
        free(plan->blocks.items[k]);
    LIST_FREE(&plan->blocks);
    LIST_FREE(&plan->columns.list);
    LIST_FREE(&plan->fields);
    LIST_FREE(&plan->tasks);
    LIST_FREE(&plan->totals);
    LIST_FREE(&plan->statistics);
    LIST_FREE(&plan->saved);
    LIST_FREE(&plan->saved_rows);
    LIST_FREE(&plan->criteria);
    LIST_FREE(&plan->timers);
    LIST_FREE(&plan->counters);
}

void *plan_module(const Plan *plan, const Module *module)
{
    for (size_t k = 0; k < plan->modules.count; k++)
        if (plan->modules.items[k] == module)
            return plan->selves[k];
    error_abort("internal error: a module needs another that is not in the list");
}

/* Returns the dataset's whole row. */
static QuantityRow add_dataset(Plan *plan, QuantityRow row, Dataset dataset)
{
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (strcmp(row.name, quantity_table[q].name) == 0) {
            plan->quantities |= QUANTITY_BIT(q);
            plan->of_quantity[q] = dataset;
            return quantity_table[q];
        }
    if (plan->extras.count == MOST_EXTRAS)
        error_abort("internal error: the dataset %s exceeds MOST_EXTRAS", row.name);
    row.name = copy_of(plan, row.name);
    row.components = dataset.in_body ? row.components : dataset.field.components;
    plan->of_extra[plan->extras.count] = dataset;
    return plan->extras.rows[plan->extras.count++] = row;
}

/* NULL if nothing is wrong with the row. */
static const char *flaw_of(const Plan *plan, const FieldRow *row)
{
    if (plan->fields.count == MOST_FIELDS)
        return "exceeds MOST_FIELDS";
    if (plan_find_field(plan, row->name).column)
        return "is declared twice";
    if (field_has_rate((Field){.evolution = row->evolution}) != (row->rate != NULL))
        return "needs both a rate and an evolution by it, or neither";
    if (row->evolution == EVOLUTION_PER_VOLUME && row->type != FIELD_FLOAT)
        return "must hold floats to follow the volume";
    if (row->dataset.name && row->type != FIELD_FLOAT && row->type != FIELD_DOUBLE)
        return "must hold floats or doubles to have a dataset";
    return NULL;
}

Field plan_field(Plan *plan, FieldRow row)
{
    if (flaw_of(plan, &row))
        error_abort("internal error: the field %s %s", row.name, flaw_of(plan, &row));
    const char *name = copy_of(plan, row.name);
    Field field = {.index = (int)plan->fields.count,
                   .components = row.is_vector ? 3 : MAX(row.components, 1),
                   .type = row.rate ? FIELD_DOUBLE : row.type,
                   .evolution = row.evolution,
                   .is_vector = row.is_vector};
    field.column = columns_add(&plan->columns, name, field.components, field.type, row.is_scratch);
    if (row.rate) {
        const char *rate = copy_of(plan, row.rate);
        columns_add(&plan->columns, rate, field.components, FIELD_FLOAT, false);
        columns_add(&plan->columns, rate, field.components, FIELD_FLOAT, true);
    }
    if (row.dataset.name)
        row.dataset = add_dataset(plan, row.dataset,
                                  (Dataset){.field = field,
                                            .read_extra = row.read,
                                            .self = row.self,
                                            .is_input = row.is_input,
                                            .is_measured = row.is_measured});
    LIST_APPEND(&plan->fields, (PlannedField){field, row.floor, USUAL_LEAST_SHARE, row.dataset,
                                              name, row.words ? copy_of(plan, row.words) : name});
    return field;
}

Field plan_find_field(const Plan *plan, const char *name)
{
    for (size_t k = 0; k < plan->fields.count; k++)
        if (strcmp(plan->fields.items[k].name, name) == 0)
            return plan->fields.items[k].field;
    return (Field){0};
}

const Record *plan_record(Plan *plan, const Field *fields, int count)
{
    RecordFields *layout = plan_keep(plan, NEW_ZEROED(RecordFields, 1));
    size_t floats = RECORD_FIELDS;
    for (; layout->count < count; layout->count++) {
        floats += (size_t)fields[layout->count].components;
        if (floats > MOST_RECORD_FLOATS)
            error_abort("internal error: a record exceeds MOST_RECORD_FLOATS");
        layout->fields[layout->count] = fields[layout->count];
    }
    layout->floats = (floats + 7) / 8 * 8;
    Record *record = plan_keep(plan, NEW_ARRAY(Record, 1));
    *record =
        (Record){layout->floats, KERNEL(pack_fields), KERNEL(mirror_fields), CONSTANTS(*layout)};
    return record;
}

void plan_pass(Plan *plan, Stage stage, const char *timer, Pass pass)
{
    if (pass.constants.size > MOST_CONSTANT_BYTES)
        error_abort("internal error: the constants of a pass exceed MOST_CONSTANT_BYTES");
    size_t *longest = pass.spares_record ? &plan->longest_tiled_record : &plan->longest_record;
    if (pass.record)
        *longest = MAX(*longest, pass.record->floats);
    LIST_APPEND(&plan->tasks, (Task){stage, plan_timer(plan, timer), .pass = pass});
}

void plan_task(Plan *plan, Stage stage, const char *timer, TaskFunction *run, void *self)
{
    LIST_APPEND(&plan->tasks,
                (Task){stage, timer ? plan_timer(plan, timer) : -1, .run = run, .self = self});
}

void plan_fetching_task(Plan *plan, Stage stage, const char *timer, TaskFunction *run, void *self)
{
    plan_task(plan, stage, timer, run, self);
    plan->tasks.items[plan->tasks.count - 1].fetches = true;
}

void plan_quantity(Plan *plan, Quantity quantity, QuantityReader *read, const void *self)
{
    plan->quantities |= QUANTITY_BIT(quantity);
    plan->of_quantity[quantity].read = read;
    plan->of_quantity[quantity].self = self;
}

void plan_total(Plan *plan, Total total)
{
    total.name = copy_of(plan, total.name);
    for (size_t k = 0; k < plan->totals.count; k++)
        if (strcmp(plan->totals.items[k].name, total.name) == 0) {
            plan->totals.items[k] = total;
            return;
        }
    LIST_APPEND(&plan->totals, total);
}

void plan_statistic(Plan *plan, const char *name, double *value)
{
    LIST_APPEND(&plan->statistics, (NamedValues){copy_of(plan, name), value, 1});
}

void plan_saved(Plan *plan, const char *name, double *values, size_t count)
{
    LIST_APPEND(&plan->saved, (NamedValues){copy_of(plan, name), values, count});
}

void plan_saved_rows(Plan *plan, SavedRows rows)
{
    rows.name = copy_of(plan, rows.name);
    LIST_APPEND(&plan->saved_rows, rows);
}

void plan_body_dataset(Plan *plan, QuantityRow row, size_t offset, bool is_input)
{
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (strcmp(row.name, quantity_table[q].name) == 0) {
            plan->of_quantity[q].in_body = offset;
            return;
        }
    row.only_type = plan->bodies.type;
    add_dataset(plan, row, (Dataset){.is_input = is_input, .in_body = offset});
}

Extras plan_inputs(const Plan *plan)
{
    Extras inputs = {0};
    for (size_t k = 0; k < plan->extras.count; k++)
        if (plan->of_extra[k].is_input)
            inputs.rows[inputs.count++] = plan->extras.rows[k];
    return inputs;
}
