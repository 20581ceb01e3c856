#include "io/write/survey.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { WORTH_THREADS = 4096 };

typedef struct {
    int64_t first;
    int64_t counts[PARTICLE_TYPES];
} SpanCensus;

static void survey_column(Survey *survey, const ParticleBatch *batch, int column)
{
    const QuantityRow *row = column_row(batch->extras, column);
    bool beyond = false;
    bool finer = false;
#pragma omp parallel for reduction(| : beyond, finer) if (batch->count > WORTH_THREADS)
    for (size_t i = 0; i < batch->count; i++) {
        const double *values = batch->values[column] + i * (size_t)row->components;
        if (batch->type[i] == TYPE_NONE || !type_has_dataset(batch->type[i], row))
            continue;
        for (int c = 0; c < row->components; c++) {
            double size = fabs(values[c]);
            if (size >= FLT_MIN && size <= FLT_MAX)
                finer |= (float)size != size;
            else
                beyond |= size > 0 && isfinite(size);
        }
    }
    survey->beyond_single |= beyond ? COLUMN_BIT(column) : 0;
    survey->finer_than_single |= finer || beyond ? COLUMN_BIT(column) : 0;
}

static void survey_batch(Survey *survey, const ParticleBatch *batch, SpanCensus *census)
{
    for (int column = 0; column < MOST_FILE_COLUMNS; column++)
        if (batch->values[column])
            survey_column(survey, batch, column);
    const double *position = batch->values[QUANTITY_POSITION];
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->type[i] == TYPE_NONE)
            continue;
        census->counts[batch->type[i]]++;
        survey->largest_id = MAX(survey->largest_id, batch->id[i]);
        for (size_t axis = 0; position && axis < 3; axis++) {
            double size = fabs(position[3 * i + axis]);
            if (size > survey->reach[axis] && isfinite(size))
                survey->reach[axis] = size;
        }
    }
}

static int compare_censuses(const void *a, const void *b)
{
    int64_t left = ((const SpanCensus *)a)->first;
    int64_t right = ((const SpanCensus *)b)->first;
    return (left > right) - (left < right);
}

static void count_before(MPI_Comm comm, const SpanCensus *own, size_t own_count, Survey *survey)
{
    size_t total = own_count;
    SpanCensus *all = comm_gather(comm, own, sizeof *own, &total);
    qsort(all, total, sizeof *all, compare_censuses);
    size_t s = 0;
    for (size_t i = 0; i < total; i++) {
        for (; s < own_count && own[s].first <= all[i].first; s++)
            memcpy(survey->next_row[s], survey->counts, sizeof survey->counts);
        for (int type = 0; type < PARTICLE_TYPES; type++)
            survey->counts[type] += all[i].counts[type];
    }
    free(all);
}

bool survey_take(MPI_Comm comm, const Stream *stream, ColumnSet columns, Survey *survey,
                 Error *error)
{
    *survey = (Survey){.next_row = memory_zeroed(stream->span_count, sizeof *survey->next_row)};
    SpanCensus *own = NEW_ZEROED(SpanCensus, stream->span_count);
    StreamCursor cursor = stream_start(stream, columns);
    while (stream_next(&cursor, error)) {
        own[cursor.span].first = stream->spans[cursor.span].first;
        survey_batch(survey, &cursor.batch, &own[cursor.span]);
    }
    stream_stop(&cursor);
    count_before(comm, own, stream->span_count, survey);
    free(own);
    MPI_Allreduce(MPI_IN_PLACE, &survey->beyond_single, 1, MPI_UINT64_T, MPI_BOR, comm);
    MPI_Allreduce(MPI_IN_PLACE, &survey->finer_than_single, 1, MPI_UINT64_T, MPI_BOR, comm);
    MPI_Allreduce(MPI_IN_PLACE, survey->reach, 3, MPI_DOUBLE, MPI_MAX, comm);
    MPI_Allreduce(MPI_IN_PLACE, &survey->largest_id, 1, MPI_UINT64_T, MPI_MAX, comm);
    return error_agree(comm, error);
}

void survey_free(Survey *survey)
{
    free(survey->next_row);
    survey->next_row = NULL;
}

void survey_place(Survey *survey, const StreamCursor *cursor, Placement *placement)
{
    const ParticleBatch *batch = &cursor->batch;
    memset(placement->rows, 0, sizeof placement->rows);
    if (batch->count == 0)
        return;
    for (size_t i = 0; i < batch->count; i++)
        if (batch->type[i] != TYPE_NONE)
            placement->rows[batch->type[i]].count++;
    uint32_t *ends[PARTICLE_TYPES];
    uint32_t *start = placement->storage;
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        Span *rows = &placement->rows[type];
        rows->first = survey->next_row[cursor->span][type];
        survey->next_row[cursor->span][type] += rows->count;
        placement->members[type] = ends[type] = start;
        start += rows->count;
    }
    for (uint32_t i = 0; i < batch->count; i++)
        if (batch->type[i] != TYPE_NONE)
            *ends[batch->type[i]]++ = i;
}

void placement_gather(const Placement *placement, const ParticleBatch *batch, int type, int column,
                      double divisor, size_t width, void *out)
{
    size_t components = (size_t)column_components(batch->extras, column);
    size_t count = (size_t)placement->rows[type].count;
#pragma omp parallel for if (count > WORTH_THREADS)
    for (size_t i = 0; i < count; i++) {
        const double *values = batch->values[column] + placement->members[type][i] * components;
        for (size_t c = 0, next = i * components; c < components; c++, next++) {
            if (width == sizeof(float))
                ((float *)out)[next] = (float)(values[c] / divisor);
            else
                ((double *)out)[next] = values[c] / divisor;
        }
    }
}

void placement_gather_ids(const Placement *placement, const ParticleBatch *batch, int type,
                          size_t width, void *out)
{
    for (int64_t i = 0; i < placement->rows[type].count; i++) {
        uint64_t id = batch->id[placement->members[type][i]];
        if (width == sizeof(uint32_t))
            ((uint32_t *)out)[i] = (uint32_t)id;
        else
            ((uint64_t *)out)[i] = id;
    }
}
