#!/bin/bash
# Usage: bench/baselines.sh BUILD_FOLDER [check|save [CASE]...]
# Holds the built-in policies to the figures in bench/baselines, on generated traces. Replays are
# deterministic, so the tolerance covers only rounding. After a change that is meant, save.
set -euo pipefail
fleetsim=$(cd "$1" && pwd)/fleetsim
baselines=$(cd "$(dirname "$0")" && pwd)/baselines
action=${2:-check}
shift $(($# < 2 ? $# : 2))
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# NAME GENERATE_OPTIONS [LABEL=]STACK...
replay() {
    local name=$1 options policies=()
    read -ra options <<<"$2"
    shift 2
    for stack; do policies+=(-p "$stack"); done
    "$fleetsim" generate -q -o "$name" "${options[@]}"
    "$fleetsim" compare -q --json --replicas 0 "$name/trace.csv" -c "$name/cluster.json" "${policies[@]}"
}

replay_case() {
    case $1 in
    order)
        replay order "--seed 1 --days 5 --gpus 128 --load 1" fifo sjf skip backfill \
            conservative=backfill:depth=all fairshare+backfill
        ;;
    placement)
        replay placement "--seed 2 --days 5 --gpus 256" first=skip best=skip+bestfit spread=skip+spread \
            fgd=skip+fgd topology=skip+topology
        ;;
    sharing)
        replay sharing "--seed 3 --days 5 --gpus 256" today lend=today+lend expiry=today+expiry \
            mig=today+mig all=today+fairshare+backfill+topology+mig+expiry+lend
        ;;
    whatif)
        replay whatif "--seed 4 --days 5 --gpus 256" today add=today+add:nodes=4 rightsize=today+rightsize \
            faststorage=today+faststorage timeslice=today+timeslice autoscale=today+autoscale \
            burst=today+burst:price_per_hour=3 checkpoint=today+lend+checkpoint
        ;;
    esac
}

(($#)) || set -- order placement sharing whatif
status=0
for name; do
    echo "Baseline: $name"
    replay_case "$name" >results.json
    case $action in
    check) "$fleetsim" check results.json --baseline "$baselines/$name.json" --tolerance 0.1% || status=$? ;;
    save) "$fleetsim" check results.json --save "$baselines/$name.json" ;;
    *) echo "Give check or save, not $action" >&2 && exit 2 ;;
    esac
done
exit $status
