#!/bin/sh
# A census under GNU parallel, one shard to a job, merged into FOLDER/census.json.
#
#   census-parallel.sh FOLDER 100 -r B36/S23 --soups 1e9 --seed mine
#
# The number after FOLDER is how many shards there are; the rest goes to `cellarium census`.
# A job that is killed is tried again and goes on from its last checkpoint, as the whole command
# does if it is run again. GNU parallel takes more options from PARALLEL: for other machines that
# share FOLDER, PARALLEL='--sshlogin one,two --workdir .'
# CELLARIUM names the program if it is not on the PATH.

set -eu

if [ $# -lt 2 ]; then
    echo "usage: census-parallel.sh FOLDER SHARDS [CENSUS OPTION...]" >&2
    exit 2
fi
folder=$1 shards=$2 cellarium=${CELLARIUM:-cellarium}
shift 2

mkdir -p -- "$folder"
seq "$shards" | parallel --retries 3 --quote \
    "$cellarium" census "$@" --threads 1 --shard "{}/$shards" --output "$folder/shard-{}.json" \
    >/dev/null
"$cellarium" merge "$folder"/shard-*.json --output "$folder/census.json"
