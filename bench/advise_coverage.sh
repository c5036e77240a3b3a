#!/bin/bash
# Usage: bench/advise_coverage.sh FLEETSIM [GPUS [SEEDS]]
# Counts how often the worth in one month lies in the range that `advise` gave in the month before.
# Each seed of the generator is another month of the same site. docs/advise.md has the result.
set -euo pipefail
fleetsim=$1 gpus=${2:-128} seeds=${3:-20}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for seed in $(seq $((seeds + 1))); do
    "$fleetsim" generate -q --gpus "$gpus" --seed "$seed" -o "$work" >/dev/null
    "$fleetsim" advise "$work/trace.csv" -c "$work/cluster.json" -q --replicas 0 --threads 1 \
        --without all -p today -p ending=today+expiry -p lending=today+lend --json |
        jq -r '.options[1:][] | [.label, .worth.gpus, .worth.low, .worth.high] | @tsv'
done | awk '
    { print; fflush() }
    $1 in low { months[$1]++; held[$1] += $2 >= low[$1] && $2 <= high[$1] }
    { low[$1] = $3; high[$1] = $4 }
    END { for (name in months) print name ": " held[name] " of " months[name] " in the range" }'
