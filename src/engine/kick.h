/* Kick-drift-kick, in the form of velocity Verlet: both kicks are applied when a step ends, with
 * the length that it really had. To interrupt a step is then only to move its end, and the
 * correction of Durier & Dalla Vecchia (2012) is built in. */
#ifndef ASPHODEL_ENGINE_KICK_H
#define ASPHODEL_ENGINE_KICK_H

#include "base/exchange.h"
#include "engine/timeline.h"

/* The particles whose step ends now. */
typedef struct {
    IndexList all, leaves;
    IndexList some_gas; /* unused if all particles are gas */
    bool only_gas;
} Active;

static inline const IndexList *active_gas(const Active *active)
{
    return active->only_gas ? &active->all : &active->some_gas;
}

/* Lists the active particles of active->leaves. */
void active_collect(Active *active, const State *state);
/* Readies them for the forces, once per step. */
void active_arrive(const Active *active, State *state);
void active_free(Active *active);

/* Why a run cannot go on. The later ones are more likely to be the cause than a consequence. */
typedef enum {
    FAULT_NONE,
    FAULT_NOT_FINITE,
    FAULT_UNDERFLOW,
    FAULT_TOO_HOT,
    FAULT_PUSHED_TOO_HARD_FOR_FIXED_STEP,
    FAULT_TOO_FAST_FOR_FIXED_STEP,
    FAULT_TOO_FAST
} FaultKind;

typedef struct {
    FaultKind fault; /* the gravest on this rank */
    size_t faulty;   /* the particle that has it */
    bool box_is_outgrown;
    double work;
} KickResult;

/* Ends the steps of the active particles with the forces just found, and limits their next. */
KickResult finish_steps(State *state, const Params *params, const Active *active);

/* After a fault: drops the rates that are not finite, which would spoil every value of a view. */
void fault_clear_rates(State *state);

/* Collective. Gives the active particles their next steps. */
void begin_steps(State *state, const Params *params, const Epoch *epoch, const Active *active,
                 Exchange *exchange);

/* Whether every step updates all particles. */
bool stepping_is_global(const Params *params);

#endif
