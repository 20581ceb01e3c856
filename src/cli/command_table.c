#include "cli/command_table.h"

#include "cli/help.h"

const Option option_table[OPTION_COUNT] = {
    [OPTION_SET] = {"--set", "SECTION.KEY=VALUE", 0},
    [OPTION_RESTART] = {"--restart", NULL, offsetof(Arguments, restart)},
    [OPTION_FORCE] = {"--force", NULL, offsetof(Arguments, force)},
    [OPTION_OVERWRITE] = {"--overwrite", NULL, offsetof(Arguments, overwrite)},
    [OPTION_DRY_RUN] = {"--dry-run", NULL, offsetof(Arguments, dry_run)},
    [OPTION_FORMAT] = {"--format", "FORMAT", offsetof(Arguments, format)},
};

#define SET_OPTION [OPTION_SET] = "Replace a value of the parameter file; may be repeated."

const Command command_table[] = {
    {.name = "run",
     .operands = {"PARAMS.yml"},
     .summary = "Run a simulation.",
     .options = {SET_OPTION,
                 [OPTION_RESTART] = "Continue from the checkpoint, or start if there is none yet.",
                 [OPTION_FORCE] = "With --restart, go on although the physics has changed.",
                 [OPTION_OVERWRITE] = "Replace the run in the output directory.",
                 [OPTION_DRY_RUN] = "Check the input, estimate memory and output, and stop."},
     .catches_signals = true,
     .run = command_run},
    {.name = "params",
     .operands = {"SECTION"},
     .optional_operands = 1,
     .summary = "List every key with its default, range and meaning.",
     .options = {[OPTION_FORMAT] = "text (the default) or markdown."},
     .formats = "text markdown",
     .print = command_params},
    {.name = "info",
     .operands = {"FILE"},
     .summary = "Say what a snapshot, a checkpoint or a file of initial conditions holds.",
     .run = command_info},
    {.name = "kernel",
     .operands = {"PARAMS.yml"},
     .summary = "Say what the kernel settings imply, and whether they are consistent.",
     .options = {SET_OPTION},
     .run = command_kernel},
    {.name = "ic",
     .operands = {"PARAMS.yml", "OUT"},
     .summary = "Write the initial conditions as HDF5, in the run's units, and stop.",
     .options = {SET_OPTION, [OPTION_OVERWRITE] = "Replace OUT if it exists."},
     .run = command_ic},
    {.name = "convert",
     .operands = {"IN", "OUT"},
     .summary = "Rewrite a file of particles in another format.",
     .options =
         {[OPTION_OVERWRITE] = "Replace OUT if it exists.",
          [OPTION_FORMAT] =
              "asphodel, gadget_hdf5, gadget, phantom, text or csv; else by the name of OUT."},
     .formats = "asphodel gadget_hdf5 gadget phantom text csv",
     .run = command_convert},
    {.name = "power",
     .operands = {"FILE", "OUT"},
     .optional_operands = 1,
     .summary = "Write the matter power spectrum of a file of particles as CSV.",
     .options = {[OPTION_SET] = "Give output.power_spectrum_mesh, or box.size if FILE has none.",
                 [OPTION_OVERWRITE] = "Replace OUT if it exists."},
     .run = command_power},
    {.name = "groups",
     .operands = {"FILE", "OUT"},
     .optional_operands = 1,
     .summary = "Write a catalog of the friends-of-friends groups in a file of particles.",
     .options = {[OPTION_SET] = "Give a key output.group_*, or box.size if FILE has none.",
                 [OPTION_OVERWRITE] = "Replace OUT if it exists."},
     .run = command_groups},
    {0},
};

const Query query_table[] = {
    {"--help", "Print this text, or after a command, its options.", help_print_overview},
    {"--version", "Print the version.", help_print_version},
    {"--man", "Print the manual page.", help_print_manual},
    {"--completion", "Print a completion script for bash.", help_print_completion},
    {0},
};

size_t command_operand_count(const Command *command)
{
    return (size_t)(command->operands[0] != NULL) + (size_t)(command->operands[1] != NULL);
}
