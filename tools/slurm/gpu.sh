#!/usr/bin/env bash
# Submits job.sbatch to GPU nodes, with one rank for each card.
#
#   gpu.sh NODES CARDS_PER_NODE PARAMS.yml [OPTION OF SBATCH]...
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: gpu.sh NODES CARDS_PER_NODE PARAMS.yml [OPTION OF SBATCH]..." >&2
    exit 2
fi

# With --gres, all ranks of a node see all its cards under any launcher, and share them out. The
# cores serve the halos and the outputs.
exec sbatch --nodes="$1" --ntasks=$(($1 * $2)) --ntasks-per-node="$2" --gres="gpu:$2" \
    --cpus-per-task=4 "${@:4}" "$(dirname "$0")/job.sbatch" "$3" --set parallel.device=gpu
