/* The box, the boundaries and the dimension. AREPO and GADGET-4 fix these when they are compiled,
 * and record their options in Config: a bare one as an empty string, the others as numbers. */
#include <math.h>

#include "io/hdf5/lookup.h"
#include "io/read/hdf5.h"

enum { AREPO_REFLECTIVE = 1, MOST_HALVINGS = 64 };

static bool has_option(const Hdf5File *file, const char *option)
{
    return hdf5_states(file, "Config", option);
}

static void read_dimension(const Hdf5File *file, SetHeader *header)
{
    int64_t dimension = has_option(file, "ONEDIMS") ? 1 : has_option(file, "TWODIMS") ? 2 : 0;
    dimension = hdf5_stated_integer(file, "HydroScheme", "Dimension", dimension);
    dimension = hdf5_stated_integer(file, "Header", "Dimension", dimension);
    header->dimension = (int)MAX(INT32_MIN, MIN(dimension, INT32_MAX));
    header->has_dimension = dimension != 0;
    header->is_radial = has_option(file, "ONEDIMS_SPHERICAL");
}

static void read_size(const Hdf5File *file, SetHeader *header)
{
    static const char *const factors[3] = {"LONG_X", "LONG_Y", "LONG_Z"};
    static const char *const halvings[3] = {"LONG_X_BITS", "LONG_Y_BITS", "LONG_Z_BITS"};
    double *box = header->box_size;
    if (hdf5_stated_numbers(file, "Asphodel", "BoxSize", 3, box) == 3)
        return;
    size_t sides = hdf5_stated_numbers(file, "Header", "BoxSize", 3, box);
    if (sides == 0)
        sides = hdf5_stated_numbers(file, "Parameters", "BoxSize", 3, box);
    if (sides > 3)
        error_set(file->error, STATUS_BAD_INPUT,
                  "%s: BoxSize has %zu values, where one side or one for each axis is expected",
                  file->path, sides);
    /* AREPO multiplies the one side that it gives, and GADGET-4 halves it. */
    double nominal = box[0];
    for (int axis = 0; sides == 1 && axis < 3; axis++) {
        int64_t bits = hdf5_stated_integer(file, "Config", halvings[axis], 0);
        box[axis] = ldexp(nominal * hdf5_stated(file, "Config", factors[axis], 1),
                          -(int)MAX(0, MIN(bits, MOST_HALVINGS)));
    }
}

/* 1 or 0, or -1 if the file does not say. */
static int periodic_flag(const Hdf5File *file)
{
    static const char *const places[][2] = {{"RuntimePars", "PeriodicBoundariesOn"},
                                            {"Parameters", "PeriodicBoundariesOn"},
                                            {"Header", "PeriodicBoundariesOn"},
                                            {"Parameters", "InitialConditions:periodic"}};
    /* AREPO's flag is about gravity alone, and its mesh is periodic wherever it has no wall. */
    if (has_option(file, "GRAVITY_NOT_PERIODIC") && !has_option(file, "SELFGRAVITY") &&
        !has_option(file, "EXTERNALGRAVITY"))
        return 1;
    int64_t flag = 0;
    for (size_t p = 0; p < COUNT_OF(places); p++)
        if (hdf5_stated_integers(file, places[p][0], places[p][1], 1, &flag))
            return flag != 0;
    if (has_option(file, "PERIODIC"))
        return 1;
    bool is_gadget_4 =
        hdf5_finds(file, "Config") && hdf5_states(file, "Parameters", "SofteningComovingClass0");
    return is_gadget_4 ? 0 : -1;
}

/* AREPO mirrors the gas in a wall, as a free-slip wall does. */
static void read_arepo_walls(const Hdf5File *file, SetHeader *header, int axis)
{
    static const char *const options[3] = {"REFLECTIVE_X", "REFLECTIVE_Y", "REFLECTIVE_Z"};
    if (!has_option(file, options[axis]))
        return;
    header->has_boundaries = true;
    if (hdf5_stated_integer(file, "Config", options[axis], AREPO_REFLECTIVE) == AREPO_REFLECTIVE)
        header->walls[axis][WALL_LOW] = header->walls[axis][WALL_HIGH] = WALL_FREE_SLIP;
    else
        header->has_inflow[axis] = true;
}

static void read_foreign_boundaries(const Hdf5File *file, SetHeader *header)
{
    int flag = periodic_flag(file);
    /* GADGET-4's open axis in an otherwise periodic box. */
    int64_t tall_axis = hdf5_stated_integer(file, "Config", "GRAVITY_TALLBOX", -1);
    header->has_boundaries = flag >= 0;
    for (int axis = 0; axis < 3; axis++)
        read_arepo_walls(file, header, axis);
    for (int axis = 0; axis < 3; axis++)
        header->periodic[axis] = header->has_boundaries && flag != 0 && axis != tall_axis &&
                                 !header_has_wall(header, axis) && !header->has_inflow[axis];
    header->is_open_for_gravity_only = flag == 0 && has_option(file, "GRAVITY_NOT_PERIODIC");
}

static void read_own_boundaries(const Hdf5File *file, SetHeader *header)
{
    int64_t periodic[3] = {0}, walls[3 * WALL_SIDES] = {0};
    header->has_boundaries = hdf5_stated_integers(file, "Asphodel", "Periodic", 3, periodic) > 0;
    hdf5_stated_integers(file, "Asphodel", "Walls", COUNT_OF(walls), walls);
    for (int axis = 0; axis < 3; axis++) {
        header->periodic[axis] = periodic[axis] > 0;
        for (int side = 0; side < WALL_SIDES; side++) {
            int64_t kind = walls[axis * WALL_SIDES + side];
            if (kind >= WALL_NONE && kind <= WALL_OUTFLOW)
                header->walls[axis][side] = (WallKind)kind;
            else
                error_set(file->error, STATUS_BAD_INPUT,
                          "%s: Asphodel/Walls holds %g, which is no kind of wall", file->path,
                          (double)kind);
        }
    }
}

void read_hdf5_box(const Hdf5File *file, SetHeader *header)
{
    read_dimension(file, header);
    read_size(file, header);
    if (hdf5_states(file, "Asphodel", "FormatVersion"))
        read_own_boundaries(file, header);
    else
        read_foreign_boundaries(file, header);
}
