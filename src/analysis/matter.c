#include "analysis/matter.h"

#include "analysis/sequence.h"
#include "base/exact_sum.h"
#include "tree/hilbert.h"

static double wrapped(double coordinate, double period)
{
    if (isinf(period) || (coordinate >= 0 && coordinate < period))
        return coordinate;
    double rest = fmod(coordinate, period);
    rest += rest < 0 ? period : 0;
    return rest < period ? rest : 0;
}

static void copy_members(Matter *matter, const ParticleView *view)
{
    enum { BATCH = 256 };
    double positions[BATCH][3], velocities[BATCH][3], masses[BATCH];
    matter->members = NEW_ZEROED(Member, view->count);
    for (size_t first = 0; first < view->count; first += BATCH) {
        size_t count = MIN(view->count - first, BATCH);
        view->read(view->holder, QUANTITY_POSITION, first, count, (double *)positions);
        view->read(view->holder, QUANTITY_VELOCITY, first, count, (double *)velocities);
        view->read(view->holder, QUANTITY_MASS, first, count, masses);
        for (size_t k = 0; k < count; k++) {
            if (view_type(view, first + k) == TYPE_NONE)
                continue;
            Member *member = &matter->members[matter->count++];
            member->id = view_id(view, first + k);
            member->type = view_type(view, first + k);
            member->mass = masses[k];
            for (int axis = 0; axis < 3; axis++) {
                member->position[axis] = wrapped(positions[k][axis], matter->period[axis]);
                member->velocity[axis] = velocities[k][axis];
            }
        }
    }
}

static void take_census(Matter *matter)
{
    ExactSum masses[PARTICLE_TYPES] = {0};
    for (const Member *member = matter->members; member < matter->members + matter->count;
         member++) {
        matter->counts[member->type]++;
        exact_sum_add(&masses[member->type], member->mass);
    }
    exchange_reduce(&matter->exchange, matter->counts, PARTICLE_TYPES, MPI_INT64_T, MPI_SUM);
    exact_sum_reduce(matter->exchange.comm, masses, PARTICLE_TYPES);
    matter->total = total_count(matter->counts);
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        matter->masses[type] = exact_sum_value(&masses[type]);
        matter->mass += matter->masses[type];
    }
}

static void find_extremes(Matter *matter)
{
    MPI_Comm comm = matter->exchange.comm;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < matter->count; i++) {
            const Member *member = &matter->members[i];
            low = MIN(low, member->position[axis]);
            high = MAX(high, member->position[axis]);
            matter->top_speed = MAX(matter->top_speed, fabs(member->velocity[axis]));
            matter->heaviest = MAX(matter->heaviest, member->mass);
        }
        bool is_open = isinf(matter->period[axis]);
        matter->low[axis] = is_open ? comm_min(comm, low) : 0;
        matter->high[axis] = is_open ? comm_max(comm, high) : matter->period[axis];
    }
    matter->top_speed = comm_max(comm, matter->top_speed);
    matter->heaviest = comm_max(comm, matter->heaviest);
}

static void share_out(Matter *matter)
{
    const HilbertCurve curve = hilbert_curve(3, 0);
    OrderKey *keys = NEW_ARRAY(OrderKey, matter->count);
#pragma omp parallel for
    for (size_t i = 0; i < matter->count; i++) {
        const Member *member = &matter->members[i];
        uint32_t cell[3];
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = matter_place(matter, member, axis);
        HilbertKey key = hilbert_key(&curve, cell);
        keys[i] = (OrderKey){{key.high, key.low, member->id}};
    }
    int64_t *places = sequence_places(&matter->exchange, keys, matter->count);
    Span share;
    matter->members = sequence_arrange(&matter->exchange, matter->members, sizeof(Member),
                                       matter->count, places, &share);
    matter->first = share.first;
    matter->count = (size_t)share.count;
    free(places);
}

Matter matter_gather(MPI_Comm comm, const SetHeader *header, const ParticleView *view,
                     size_t message_bytes)
{
    MPI_Comm own;
    MPI_Comm_dup(comm, &own);
    Matter matter = {.exchange = exchange_create(own, message_bytes), .header = *header};
    for (int axis = 0; axis < 3; axis++)
        matter.period[axis] = matter_wraps(header, axis) ? header->box_size[axis] : INFINITY;
    copy_members(&matter, view);
    take_census(&matter);
    find_extremes(&matter);
    share_out(&matter);
    return matter;
}

void matter_free(Matter *matter)
{
    free(matter->members);
    MPI_Comm_free(&matter->exchange.comm);
}
