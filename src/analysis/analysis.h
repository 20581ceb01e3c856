/* The analyses that a run writes with its snapshots, and that a subcommand makes of a file. */
#ifndef ASPHODEL_ANALYSIS_ANALYSIS_H
#define ASPHODEL_ANALYSIS_ANALYSIS_H

#include "analysis/matter.h"
#include "io/write/snapshot.h"

typedef struct {
    /* Its files are named STEM_NNNN.EXTENSION, and a run's key for it is output.STEM. */
    const char *stem, *extension;
    const char *keys; /* a pattern for those of its settings */
    bool (*is_wanted)(const Params *params);
    /* Why it cannot be made of such particles on so many ranks, for the caller to free; or NULL. */
    char *(*obstacle)(const Params *params, const SetHeader *header,
                      const int64_t counts[PARTICLE_TYPES], int ranks);
    /* Collective. Returns a few words on the result, for the caller to free; NULL on failure. */
    char *(*write)(const char *path, const Params *params, Matter *matter, PlaceInRun place,
                   Error *error);
    /* Whether a run has written the file under that name, and if so, which. */
    bool (*names_run)(const char *path, const char *name, uint64_t *run);
} Analysis;

enum { ANALYSIS_POWER_SPECTRUM, ANALYSIS_GROUPS, ANALYSIS_COUNT };

extern const Analysis analyses[ANALYSIS_COUNT];

#endif
