#include "analysis/spectrum_file.h"

#include <inttypes.h>

#include "io/write/snapshot_header.h"

/* With the file's name; the run's identity follows. */
#define RUN_LINE "# written_as: %s of run "

/* No comment has a comma, so that they come back from a spreadsheet as they were. */
static void print_comments(FILE *out, const SetHeader *header, const PowerSpectrum *spectrum)
{
    const double *box = header->box_size;
    fprintf(out, "# time: %.17g\n", header->time);
    if (header->cosmological)
        fprintf(out, "# redshift: %.15g\n", snapshot_header_redshift(header));
    if (header->has_units && !header->units_are_assumed)
        fprintf(out, "# length_unit_in_cm: %.17g\n", header->units.length);
    fprintf(out, "# box_size: %.17g %.17g %.17g\n", box[0], box[1], box[2]);
    fprintf(out, "# mesh: %d %d %d\n", spectrum->mesh[0], spectrum->mesh[1], spectrum->mesh[2]);
    fprintf(out, "# units: k in radians per %slength unit; power and shot_noise in its cube\n",
            header->cosmological ? "comoving " : "");
}

bool spectrum_file_write(const char *path, const Matter *matter, const PowerSpectrum *spectrum,
                         PlaceInRun place, Error *error)
{
    StagedFile file;
    if (matter->exchange.rank == 0 && staged_open(&file, path, error)) {
        fprintf(file.stream, "# The matter power spectrum. The power includes the shot noise.\n");
        if (place.name)
            fprintf(file.stream, RUN_LINE "%016" PRIx64 "\n", place.name, place.run);
        print_comments(file.stream, &matter->header, spectrum);
        fprintf(file.stream, "k,power,modes,shot_noise\n");
        for (const PowerBin *bin = spectrum->bins; bin < spectrum->bins + spectrum->count; bin++)
            fprintf(file.stream, "%.17g,%.17g,%" PRId64 ",%.17g\n", bin->wavenumber, bin->power,
                    bin->modes, spectrum->shot_noise);
        staged_close(&file, error);
    }
    return error_agree(matter->exchange.comm, error);
}

bool spectrum_file_names_run(const char *path, const char *name, uint64_t *run)
{
    enum { LOOKED_AT = 256 };
    char text[LOOKED_AT + 1] = "";
    FILE *stream = fopen(path, "re");
    if (!stream)
        return false;
    text[fread(text, 1, LOOKED_AT, stream)] = '\0';
    fclose(stream);
    char *line = memory_format(RUN_LINE, name);
    const char *found = strstr(text, line);
    if (found)
        *run = strtoull(found + strlen(line), NULL, 16);
    free(line);
    return found != NULL;
}
