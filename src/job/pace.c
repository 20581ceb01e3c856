#include "job/pace.h"

#include "base/memory.h"

/* Each mark is this much older than the last, so the ring reaches back over most of any job. */
static const double age_between_marks = 1.03;

Pace pace_begin(double time)
{
    return (Pace){.marks = {{0, time}}, .count = 1, .present = {0, time}};
}

void pace_note(Pace *pace, PaceMark present)
{
    pace->present = present;
    if (present.age > age_between_marks * pace->marks[(pace->count - 1) % PACE_MARKS].age)
        pace->marks[pace->count++ % PACE_MARKS] = present;
}

/* Seconds per unit of the run's time, over about the last `share` of the job. */
static double cost_over(const Pace *pace, double share)
{
    PaceMark now = pace->present, then = now;
    for (size_t back = 1; back <= MIN(pace->count, PACE_MARKS); back++) {
        then = pace->marks[(pace->count - back) % PACE_MARKS];
        if (then.age <= (1 - share) * now.age)
            break;
    }
    return (now.age - then.age) / (now.time - then.time);
}

/* The long window evens out steps of many lengths and the writing of files; the short one sees a
 * collapse. */
Forecast pace_forecast(const Pace *pace, double end)
{
    double lately = cost_over(pace, 0.125), before = cost_over(pace, 0.5);
    return (Forecast){MAX(lately, before) * (end - pace->present.time), lately > 1.5 * before};
}
