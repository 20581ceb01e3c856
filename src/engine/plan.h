/* What the modules of a run declare: fields, passes, step criteria, statistics and saved state.
 * Names are copied. Every other address has to last as long as the simulation. */
#ifndef ASPHODEL_ENGINE_PLAN_H
#define ASPHODEL_ENGINE_PLAN_H

#include "base/rows.h"
#include "engine/field_record.h"
#include "engine/motion_totals.h"
#include "engine/timeline.h"
#include "particles/columns.h"
#include "particles/quantity.h"

typedef struct Module Module;
typedef struct Simulation Simulation;

typedef struct {
    const Module *const *items;
    size_t count;
} ModuleList;

/* Writes a dataset of the particles [first, first + count), in the user's units. */
typedef void ExtraReader(const void *self, const Simulation *sim, size_t first, size_t count,
                         double *values);

/* From this row follow the field's memory, migration, checkpoint, input, output, prediction, kick
 * and mirror image. Only the name is required. */
typedef struct {
    const char *name; /* in checkpoints */
    FieldType type;
    int components;  /* 0 for one */
    bool is_vector;  /* of three components */
    bool is_scratch; /* zeroed when particles migrate, so it holds only for active ones */

    Evolution evolution;
    const char *rate;  /* with a rate: the rate's name in checkpoints */
    const char *words; /* with a rate: what messages call the field */
    double floor;      /* for EVOLUTION_POSITIVE, in the user's units */

    /* Its name in snapshots and the library, and its unit. One of quantity_table needs only the
     * name. Without a name, the field is private; with one, it holds floats or doubles. */
    QuantityRow dataset;
    bool is_input;    /* it starts from that dataset; one of quantity_table may be absent */
    bool is_measured; /* for one of quantity_table: it holds only after STAGE_MEASURE */
    /* For any other, if it only follows from the field. An input is still taken as it is. */
    ExtraReader *read;
    const void *self;
} FieldRow;

/* When the engine calls on the modules. Within a stage, it keeps the order in which they asked. */
typedef enum {
    /* In every step, for the active particles. */
    STAGE_BETWEEN, /* outputs have seen the ends of their last steps; their next are not yet set */
    STAGE_BEGUN,   /* their next steps are set, though the limiter may cut those short later */
    STAGE_DUE,     /* the clock has moved; limiter_wake_now may add to them */
    STAGE_SUPPORTS,
    STAGE_GRADIENTS,
    STAGE_FORCES,
    STAGE_KICKED,  /* their steps have ended; they may be moved or flagged, but not in pairs */
    STAGE_SPAWNED, /* then, if any had FLAG_SPAWN, with their offspring: see engine/population.h */

    STAGE_FIT,          /* the box is new: convert constants to internal units */
    STAGE_START,        /* once in a run, with all particles active, before the first forces */
    STAGE_RESUME,       /* a run is about to go on from a checkpoint, perhaps with other settings */
    STAGE_RELEASE,      /* before a sort or a snapshot: give back what can be built again */
    STAGE_SYNCHRONIZED, /* a step has reached an output time */
    STAGE_MEASURE, /* statistics or particles are about to be read; later steps must not notice */
    STAGE_FAULT    /* the kick has failed: a task that knows why returns that as its error */
} Stage;

/* Collective work on the host. All ranks agree on the result. Only the stages from STAGE_SUPPORTS
 * to STAGE_SPAWNED, STAGE_START, STAGE_RESUME and STAGE_FAULT may fail. */
typedef bool TaskFunction(void *self, Simulation *sim, Error *error);

typedef struct {
    Stage stage;
    int timer;
    TaskFunction *run; /* NULL for a pass */
    void *self;
    bool fetches; /* see plan_fetching_task */
    Pass pass;
} Task;

/* Writes a quantity of the particles [first, first + count), in the user's units. Several threads
 * may call any reader at once. */
typedef void QuantityReader(const void *self, const Simulation *sim, Quantity quantity,
                            size_t first, size_t count, double *values);

/* Where a dataset comes from, and where it goes at the start. */
typedef struct {
    Field field;
    QuantityReader *read;    /* NULL to take the field as it is */
    ExtraReader *read_extra; /* likewise */
    const void *self;
    bool is_input, is_measured;
    size_t in_body; /* where a body's row has it; 0 if nowhere */
} Dataset;

/* Writes what each has of a conserved total per unit mass, in the user's units. */
typedef void TotalReader(const void *self, const Simulation *sim, const LeafSample *leaf,
                         double *per_mass);

typedef struct {
    const char *name; /* of its column */
    bool is_energy;   /* a part of total_energy */
    TotalReader *read;
    const void *self;
    const double *of_bodies; /* added to the sum; it has to hold after STAGE_MEASURE */
    /* It counts what has happened, so the share of a removed particle stays in it. Its reader gets
     * no positions. */
    bool is_record;
    /* May be NULL. Has a GPU find each leaf's share, and returns those in a new block. Unless all
     * totals have this, each row of statistics fetches all particles. */
    double *(*read_on_device)(const void *self, const Simulation *sim, MotionUnits units);
} Total;

/* A member of a struct that is saved. In Rows it is one value of 8 bytes, or an array of them. */
typedef struct {
    const char *name;
    size_t offset, size;
    FieldType type;
} RowMember;

#define ROW_MEMBER(Struct, member, kind)                                                           \
    .name = #member, .offset = offsetof(Struct, member), .size = sizeof(((Struct *)0)->member),    \
    .type = FIELD_##kind

typedef struct {
    const char *name;
    Rows *rows;
    const RowMember *members;
    size_t member_count;
} SavedRows;

/* Prints the present rows of the bodies' table, unless `stream` is NULL. Called on every rank. */
typedef void BodyPrinter(void *self, const Simulation *sim, FILE *stream);

/* See particles/body.h. The initial particles of `type` become these, before STAGE_START. */
typedef struct {
    Rows *rows; /* NULL in a run without bodies */
    int type;
    /* A CSV file with a row for each body at each row of statistics.csv. */
    const char *table, *header;
    BodyPrinter *print;
    void *self;
} Bodies;

typedef struct {
    const char *name;
    double *values;
    size_t count;
} NamedValues;

typedef struct {
    Field field;
    double floor, least_share; /* see Least; a later module may change them */
    QuantityRow unit;
    const char *name, *words;
} PlannedField;

typedef LIST_OF(const char *) Names;

enum { MOST_TIMERS = 24, MOST_COUNTERS = 4 };
enum { TIMER_KICK, TIMER_LIMITER, TIMER_TREE, TIMER_DOMAIN };

typedef struct {
    const Params *params;
    bool has_gas; /* at the start of the run */

    /* Modules may set these. The particles are sorted again after so many updates each, and the
     * curve turns after so many; 0 for never. */
    int updates_per_sort, updates_per_turn;
    bool needs_jerk, needs_ended_ticks;
    bool removes_particles;   /* any that sets FLAG_REMOVE alone must say so */
    bool accretes_particles;  /* likewise for FLAG_ACCRETED without FLAG_JOINED */
    Bodies bodies;            /* of at most one module */
    bool measuring_is_costly; /* STAGE_MEASURE costs a whole step unless all particles are active */
    size_t bytes_each;        /* about what they allocate per particle, beside the fields */
    Dial dial;
    /* See engine/stride.h. Wherever one ends, STAGE_FORCES sets the first, and STAGE_KICKED the
     * second, in internal units. */
    Field slow_acceleration;
    const double *longest_stride;

    /* The functions below fill the rest. */
    ModuleList modules;
    void **selves;
    Columns columns;
    LIST_OF(PlannedField) fields;
    LIST_OF(Task) tasks;
    /* In floats: of the passes that keep the records of all particles, and of the others. */
    size_t longest_record, longest_tiled_record;
    QuantitySet quantities;
    Dataset of_quantity[QUANTITY_COUNT], of_extra[MOST_EXTRAS];
    Extras extras;
    LIST_OF(Total) totals;
    LIST_OF(NamedValues) statistics, saved;
    LIST_OF(SavedRows) saved_rows;
    Names criteria, timers, counters;
    LIST_OF(void *) blocks; /* that it owns */
} Plan;

/* Lets every module declare its part. `plan` must stay where it is. */
void plan_create(Plan *plan, ModuleList modules, const Params *params, bool has_gas);
void plan_free(Plan *plan);

/* The `self` of another module. */
void *plan_module(const Plan *plan, const Module *module);

Field plan_field(Plan *plan, FieldRow row);

/* One that an earlier module has declared, or {0}. */
Field plan_find_field(const Plan *plan, const char *name);

/* The record that holds these fields. */
const Record *plan_record(Plan *plan, const Field *fields, int count);

/* Runs the pass on the active particles. Its time goes to `timer`_seconds in timings.csv. */
void plan_pass(Plan *plan, Stage stage, const char *timer, Pass pass);

/* `timer` is NULL outside the step. The task may read and change any particle, so with a GPU all of
 * them travel to the host and back. */
void plan_task(Plan *plan, Stage stage, const char *timer, TaskFunction *run, void *self);

/* The same for a task that touches only what it has fetched; see engine/fetch.h. */
void plan_fetching_task(Plan *plan, Stage stage, const char *timer, TaskFunction *run, void *self);

/* Each returns the number of the name, which is added if it is new. A criterion is for limit_step,
 * and a counter is a column of timings.csv that sums StepReport.sum.counters. */
int plan_timer(Plan *plan, const char *name);
int plan_criterion(Plan *plan, const char *name);
int plan_counter(Plan *plan, const char *name);

/* Offers a quantity that follows from the fields, in place of any field of that name. */
void plan_quantity(Plan *plan, Quantity quantity, QuantityReader *read, const void *self);

/* A column of statistics.csv that the engine sums, and books when particles leave. Without `read`,
 * it is zero. It takes the place of any of that name. */
void plan_total(Plan *plan, Total total);

/* A column of statistics.csv whose value the module keeps, the same on every rank. */
void plan_statistic(Plan *plan, const char *name, double *value);

/* State that belongs to no particle, the same on every rank. Checkpoints keep it under `name`. */
void plan_saved(Plan *plan, const char *name, double *values, size_t count);

/* The same for a list that changes its length. */
void plan_saved_rows(Plan *plan, SavedRows rows);

/* The doubles at `offset` in each body's row are this dataset. One of quantity_table needs only the
 * name. An input that the initial conditions lack starts as VALUE_ABSENT. */
void plan_body_dataset(Plan *plan, QuantityRow row, size_t offset, bool is_input);

static inline bool plan_loses_particles(const Plan *plan)
{
    return plan->removes_particles || plan->accretes_particles || plan->bodies.rows;
}

/* Hands over a block, to be freed with the plan. Returns it. */
void *plan_keep(Plan *plan, void *block);

/* The extras that the initial conditions must hold. */
Extras plan_inputs(const Plan *plan);

#endif
