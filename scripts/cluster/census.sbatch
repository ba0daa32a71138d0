#!/bin/sh
# A census as a Slurm job array, one shard to a task.
#
#   sbatch --array=1-100 census.sbatch FOLDER 100 -r B36/S23 --soups 1e9 --seed mine
#   cellarium merge FOLDER/shard-*.json -o census.json
#
# The number after FOLDER is how many shards there are; the rest goes to `cellarium census`.
# FOLDER must be on a file system that all nodes share. A task that is requeued goes on from its
# last checkpoint. To redo the shards that `merge` reports, submit again with --array=7,12-14.
# CELLARIUM names the program if it is not on the PATH.
#
#SBATCH --job-name=cellarium-census
#SBATCH --requeue
#SBATCH --open-mode=append

set -eu

if [ $# -lt 2 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "usage: sbatch --array=1-SHARDS census.sbatch FOLDER SHARDS [CENSUS OPTION...]" >&2
    exit 2
fi
folder=$1 shards=$2
shift 2
# Such a name would be taken for an option.
case $folder in -*) folder=./$folder ;; esac

mkdir -p "$folder"
# With exec, the census itself gets Slurm's SIGTERM, and saves what it has.
exec "${CELLARIUM:-cellarium}" census "$@" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" \
    --output "$folder/shard-$SLURM_ARRAY_TASK_ID.json" >/dev/null
