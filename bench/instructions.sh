#!/bin/bash
# Usage: bench/instructions.sh test|count FLEETSIM
# Counts the instructions of a few small comparisons under callgrind. `count` stores them in
# instructions.txt, and `test` fails if one is more than a tenth above what is stored. Counts hold for
# one kind of processor and one major version of the compiler; with others, `test` only shows them.
set -euo pipefail
export LC_ALL=C

STORED=$(realpath "$(dirname "$0")")/instructions.txt
TOOLCHAIN="# $("${CC:-cc}" -dumpmachine) $("${CC:-cc}" -dumpversion)"
readonly MODE=$1 STORED TOOLCHAIN
readonly SITE=(site/trace.csv -c site/cluster.json)

# In a folder and an environment of its own, so that no path or variable changes the count.
count() {
    env -i "$(command -v valgrind)" -q --tool=callgrind --callgrind-out-file=profile \
        ./fleetsim compare -q --json --threads 1 --replicas 0 "${@:2}" >/dev/null
    echo "$1 $(sed -n 's/^summary: //p' profile)"
}

count_all() {
    echo "$TOOLCHAIN"
    count swf short.swf -p backfill
    count bestfit "${SITE[@]}" -p backfill+bestfit
    count full "${SITE[@]}" -p fairshare+backfill+topology+mig:layout=dynamic+expiry+lend
    count slurm "${SITE[@]}" -p fairshare+mainpass+adjacent+backfill:depth=all,interval=30s,window=1d,resolution=1m,max_test=500,whole_nodes=true,release=30s
    count overload overload/trace.csv -c overload/cluster.json -p backfill+bestfit
    count output "${SITE[@]}" -p backfill+bestfit -o results
    count sweep sweep.csv -c sweep.json -p backfill
    count distinct distinct.csv -c distinct.json -p backfill
    count conserve mix.csv -c mix.json -p backfill:depth=all
    count depth mix.csv -c mix.json -p backfill:depth=2
    count blocks mix.csv -c mix.json -p backfill+topology:wait=never
    count quota "${SITE[@]}" -p backfill+quota
    count limits "${SITE[@]}" -p backfill+limits:user_gpus=64,max_wall=1d
    count preempt "${SITE[@]}" -p backfill+preempt
}

judge() {
    awk '
        FNR == 1 { next }
        NR == FNR { stored[$1] = $2; next }
        !($1 in stored) || !($2 > 0) { print $1, "has no count"; failed = 1; next }
        {
            change = 100 * ($2 / stored[$1] - 1)
            printf "%-9s %12.0f instructions, %+6.1f%%%s\n", $1, $2, change, (change > 10 ? "  TOO MANY" : "")
            if (change > 10) failed = 1
        }
        END { exit failed }' "$STORED" counts
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$2" "$work/fleetsim"
BENCH_DAYS=30 bash "$(dirname "$0")/inputs.sh" "$2" '' short "$work"
for kind in sweep distinct mix; do
    bash "$(dirname "$0")/stress.sh" $kind 2000 32 "$work/$kind"
done
cd "$work"
./fleetsim generate -q --days 3 --gpus 256 -o site
./fleetsim generate -q --days 3 --gpus 256 --load 1.5 -o overload
count_all >counts

if [[ $MODE == count ]]; then
    tee "$STORED" <counts
elif [[ $(head -n 1 "$STORED") != "$TOOLCHAIN" ]]; then
    echo "Not judged, since the stored counts are of another compiler or processor:"
    cat counts
elif ! judge; then
    echo "If that is the price of something worth having, run 'make count-instructions'." >&2
    exit 1
fi
