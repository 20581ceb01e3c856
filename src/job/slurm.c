#include "job/slurm.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/log.h"
#include "base/memory.h"

enum { SECONDS_PER_DAY = 86400, SIXTY = 60, ANSWER_SIZE = 64 };

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

/* squeue writes [[days-]hours:]minutes:seconds. NAN for anything else. */
static double parse_duration(const char *text)
{
    if (strcmp(text, "UNLIMITED\n") == 0)
        return INFINITY;
    double days = 0, seconds = 0;
    for (char *end;; text = end + 1) {
        double number = (double)strtol(text, &end, 10);
        if (end == text)
            return NAN;
        if (*end == '-')
            days = number;
        else
            seconds = seconds * SIXTY + number;
        if (*end != '-' && *end != ':')
            return days * SECONDS_PER_DAY + seconds;
    }
}

static double ask_squeue(const char *job)
{
    char *command = memory_format("timeout 30 squeue -h -j %s -o %%L 2>/dev/null", job);
    FILE *output = popen(command, "r"); // NOLINT(cert-env33-c): `job` is all digits
    free(command);
    char answer[ANSWER_SIZE];
    bool answered = output && fgets(answer, sizeof answer, output);
    if (output)
        pclose(output);
    return answered ? parse_duration(answer) : NAN;
}

double slurm_seconds_left(void)
{
    /* Slurm sets the end time from 23.02 on. */
    const char *job = getenv("SLURM_JOB_ID"), *end = getenv("SLURM_JOB_END_TIME");
    if (end && is_number(end))
        return strtod(end, NULL) - (double)time(NULL);
    if (!job || !is_number(job))
        return INFINITY;
    double left = ask_squeue(job);
    if (isnan(left))
        log_warning(MPI_COMM_SELF,
                    "squeue does not tell when job %s ends; only a signal or "
                    "checkpoint.wall_limit_seconds will stop the run in time",
                    job);
    return isnan(left) ? INFINITY : left;
}
