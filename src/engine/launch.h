/* What a task can ask of the engine. All but select_flagged and timer_book are collective. */
#ifndef ASPHODEL_ENGINE_LAUNCH_H
#define ASPHODEL_ENGINE_LAUNCH_H

#include "engine/fetch.h"

/* Runs a pass on the active particles. */
void launch(Simulation *sim, const Pass *pass);

/* On other `targets`, of the types that the pass is for. One over runs takes NULL for all. */
void launch_on(Simulation *sim, const Pass *pass, const IndexList *targets);

/* On the active gas, and again on those that it gives FLAG_REPEAT, until there are none. They may
 * have changed their supports. `after_each` follows each launch on the same targets, unless it is
 * NULL. Returns the flags that any target on any rank has had. */
unsigned launch_until_done(Simulation *sim, const Pass *pass, const Pass *after_each);

/* The `targets` that have any of `flags`, in order. The caller frees the list. */
IndexList select_flagged(Simulation *sim, const IndexList *targets, unsigned flags);

/* Runs the tasks and passes of a stage, up to the first that fails. */
bool launch_stage(Simulation *sim, Stage stage, Error *error);

/* For a stage that cannot fail. */
void launch_stage_or_abort(Simulation *sim, Stage stage);

/* After the host has changed positions or supports, or the leaves, the box or the tick. */
void rebuild_tree(Simulation *sim);

/* Sorts the particles, along that `turn` of the curve. rebuild_tree and find_active have to
 * follow. */
void sort_particles(Simulation *sim, uint64_t turn);

/* Before particles migrate or are written. rebuild_tree has to follow. */
void release_memory(Simulation *sim);

/* Finds the particles whose step ends now. */
void find_active(Simulation *sim);

/* The same within the leaves that were found last. */
void list_active(Simulation *sim);

/* Books the time since the last call; that spent on halos goes to their own timer. */
void timer_book(Simulation *sim, int timer);

#endif
