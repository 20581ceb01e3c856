/* How long a run will still take, from its recent pace. */
#ifndef ASPHODEL_JOB_PACE_H
#define ASPHODEL_JOB_PACE_H

#include <stdbool.h>
#include <stddef.h>

enum { PACE_MARKS = 64 };

typedef struct {
    double age;  /* of the job, in seconds */
    double time; /* on the run's clock */
} PaceMark;

typedef struct {
    PaceMark marks[PACE_MARKS]; /* a ring */
    size_t count;
    PaceMark present;
} Pace;

typedef struct {
    double seconds;
    bool is_slowing; /* so that it will take longer still */
} Forecast;

Pace pace_begin(double time);
void pace_note(Pace *pace, PaceMark present);
Forecast pace_forecast(const Pace *pace, double end);

#endif
