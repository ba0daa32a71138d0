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

usage() {
    echo "usage: census-parallel.sh FOLDER SHARDS [CENSUS OPTION...]" >&2
    exit 2
}

# Prints each argument as one word of a shell command, and a space after it.
quote() {
    for rest; do
        printf "'"
        while [ "${rest#*\'}" != "$rest" ]; do
            printf "%s'\\\\''" "${rest%%\'*}"
            rest=${rest#*\'}
        done
        printf "%s' " "$rest"
    done
}

[ $# -ge 2 ] || usage
folder=$1 shards=$2 cellarium=${CELLARIUM:-cellarium}
shift 2
case $shards in '' | *[!0-9]*) usage ;; esac
[ "$shards" -ge 1 ] || usage
# Such a name would be taken for an option.
case $folder in -*) folder=./$folder ;; esac

mkdir -p "$folder"
# GNU parallel rewrites words such as {#} and ::: in its command, but not in its input. So each job
# is given to it as input: a whole shell command that ends in a zero byte.
for shard in $(seq "$shards"); do
    quote exec "$cellarium" census "$@" \
        --threads 1 --shard "$shard/$shards" --output "$folder/shard-$shard.json"
    printf '\0'
done | parallel --null --retries 3 sh -c {} >/dev/null
"$cellarium" merge "$folder"/shard-*.json --output "$folder/census.json"
