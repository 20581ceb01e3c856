#!/bin/bash
# A scaling study: one job.sbatch for each number of ranks, and a table from their timings.
set -euo pipefail

usage() {
    cat >&2 <<'USAGE'
usage: scaling.sh strong DIRECTORY PARAMS.yml RANKS,RANKS,... [SBATCH OPTION]...
       scaling.sh weak DIRECTORY PARAMS.yml RANKS:RESOLUTION,... [SBATCH OPTION]...
       scaling.sh report DIRECTORY

strong runs the same problem each time; weak sets initial_conditions.resolution of a built-in one.
USAGE
    exit 2
}

# Takes the pattern of the list's entries, and then the arguments of the command.
submit() {
    [[ ${4:-} =~ ^$1(,$1)*$ ]] || usage
    local directory=$2 parameters=$3 entry ranks settings
    mkdir -p -- "$directory"
    for entry in ${4//,/ }; do
        ranks=${entry%:*}
        settings=(--set "output.directory=$directory/$ranks")
        [[ $entry != *:* ]] || settings+=(--set "initial_conditions.resolution=${entry#*:}")
        sbatch --job-name="scaling-$ranks" --output="${directory//%/%%}/$ranks.log" "${@:5}" \
            --ntasks="$ranks" "$(dirname "$0")/job.sbatch" "$parameters" "${settings[@]}"
    done
}

# Prints the number of updates, the seconds, and those spent on halos and waiting.
sum_timings() {
    awk -F, -v OFMT=%.17g '
        /^#/ { next }
        !named++ { for (k = 1; k <= NF; k++) column[$k] = k; next }
        {
            updates += $column["active"]
            seconds += $column["seconds"]
            idle += $column["halo_seconds"] + $column["wait_seconds"]
        }
        END { print updates, seconds, idle }' <"$1"
}

report() {
    (($# == 1)) || usage
    local run
    for run in "$1"/*/; do
        if grep -qsx finished -- "$run/status"; then
            echo "$(basename -- "$run") $(sum_timings "$run/timings.csv")"
        else
            echo "scaling.sh: $run holds no finished run" >&2
        fi
    done | sort -n | awk '
        NR == 1 {
            print "ranks,updates,seconds,updates_per_second_and_rank,efficiency,halo_and_wait_share"
            first_rate = $2 / $3 / $1
        }
        {
            rate = $2 / $3 / $1
            printf "%d,%.0f,%.4g,%.4g,%.4g,%.4g\n", $1, $2, $3, rate, rate / first_rate, $4 / $3
        }
        END { exit NR == 0 }'
}

export LC_NUMERIC=C
number='[1-9][0-9]*'
case ${1:-} in
strong) submit "$number" "${@:2}" ;;
weak) submit "$number:$number" "${@:2}" ;;
report) report "${@:2}" ;;
*) usage ;;
esac
