#!/bin/bash
# Usage: bench/inputs.sh FLEETSIM DATA INPUT FOLDER
# Writes one input of table.sh into FOLDER, by tiling the real traces in DATA. If DATA is empty text
# it generates one of about that size, over BENCH_DAYS days if that is set.
#
#   short  .swf          KTH-SP2 36 times, end to end: a million jobs, and a short queue
#   deep   .swf          RICC: 448,000 jobs, and a deep queue
#   x10    .csv, .json   10 Venus clusters as one, for 4 months: 954,000 jobs on 10,800 GPUs
#   x100   .csv, .json   100 of them
#   early  .csv, .json   the first 10,000 jobs of Venus
#   KIND-JOBS-NODES      a workload of stress.sh
set -euo pipefail
export LC_ALL=C

readonly FLEETSIM=$1 DATA=$2 INPUT=$3 FOLDER=$4
readonly MONTH=$((28 * 86400))

# Seconds by which each copy of Venus is moved: few, so that the peaks meet and jobs queue.
readonly SHIFTS=(
    550 2331 3471 3286 3128 258 1044 482 2029 3116 1841 1934 2668 1554 3230 859 384 1998 116
    3423 1596 1772 2488 3122 3142 8 2850 1824 1090 2955 3284 937 2421 418 1300 125 91 104 2660
    2217 37 1561 2811 887 1728 2973 118 2161 908 3128 1793 2030 2264 954 1415 945 2772 896 3116
    1882 1186 88 1704 3430 2279 2630 409 761 2577 2964 3522 1214 495 3043 1362 2955 2913 2051
    1728 2079 3399 2745 777 1242 1163 2406 2045 3466 2069 1611 2412 3495 141 1967 994 3046 3266
    1655 1697 2722
)

tile_swf() {
    gzip -dc "$DATA/swf/$1" | awk -v copies="$2" '
        /MaxProcs:/ { print }
        NF && $1 !~ /^;/ { submit[++jobs] = $2; $1 = $2 = ""; rest[jobs] = substr($0, 3) }
        END {
            span = submit[jobs] + 30 * 86400
            for (copy = 0; copy < copies; copy++)
                for (i = 1; i <= jobs; i++)
                    printf "%d %.0f %s\n", ++id, submit[i] + copy * span, rest[i]
        }'
}

# Every copy's jobs within one month, with the copy and the row in front to sort by.
overlay_venus() {
    awk -F, -v OFS=, -v copies="$1" -v month=$MONTH -v shifts="${SHIFTS[*]}" '
        NR == 1 { split(shifts, shift, " "); for (i = 1; i <= NF; i++) at[$i] = i; next }
        NR == 2 { first = $at["submit"] }
        {
            submit = $at["submit"]; user = $at["user"]; team = $at["team"]
            for (copy = 0; copy < copies; copy++) {
                $at["user"] = user "-" copy
                $at["team"] = team "-" copy
                print (submit - first + shift[copy + 1]) % month, copy, NR, $0
            }
        }' "$DATA/venus/jobs-modelled-usage.csv" | sort -t, -k1,1n -k2,2n -k3,3n
}

# That month four times. The id and the submit time are the first two columns.
tile_venus_jobs() {
    overlay_venus "$1" >"$work/month"
    head -n 1 "$DATA/venus/jobs-modelled-usage.csv"
    awk -F, -v month=$MONTH '
        FNR == 1 { offset = months++ * month }
        { print NR "," $1 + offset "," substr($0, length($1 $2 $3 $4 $5) + 6) }' \
        "$work/month"{,,,}
}

tile_venus_cluster() {
    jq --argjson copies "$1" '
        .levels = ["pod", "rack"] | .slowdown.pod = 1.3
        | .nodes |= [range($copies) as $c | .[]
            | .names = "c\($c)\(.names)" | .location = ["pod\($c)", "c\($c)\(.location[0])"]]
        | .teams |= [range($copies) as $c | .[] | .name += "-\($c)"]' "$DATA/venus/modelled.json"
}

generate() {
    "$FLEETSIM" generate -q --gpus "$1" --days "${BENCH_DAYS:-$2}" --load "$3" -o "$work"
}

generate_swf() {
    generate "$@"
    echo "; MaxProcs: $1"
    awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { print NR - 1, $at["submit"], -1, $at["duration"], $at["gpus"], -1, -1, $at["gpus"],
                $at["time_limit"], "-1 1 1 1 -1 -1 -1 -1 -1" }' "$work/trace.csv"
}

tile_venus() {
    tile_venus_jobs "$1" >"$work/trace.csv"
    tile_venus_cluster "$1" >"$work/cluster.json"
}

cut_venus() {
    head -n $(($1 + 1)) "$DATA/venus/jobs-modelled-usage.csv" >"$work/trace.csv"
    cat "$DATA/venus/modelled.json" >"$work/cluster.json"
}

stress() {
    local kind jobs nodes
    IFS=- read -r kind jobs nodes <<<"$1"
    bash "$(dirname "$0")/stress.sh" "$kind" "$jobs" "$nodes" "$work/trace"
    mv "$work/trace.json" "$work/cluster.json"
}

write_site() {
    "$@"
    mv "$work/cluster.json" "$FOLDER/$INPUT.json"
    mv "$work/trace.csv" "$FOLDER/$INPUT.csv"
}

write_log() {
    "$@" >"$work/log"
    mv "$work/log" "$FOLDER/$INPUT.swf"
}

work=$(mktemp -d -p "$FOLDER")
trap 'rm -rf "$work"' EXIT
case $INPUT,${DATA:+real} in
short,real) write_log tile_swf KTH-SP2-1996-2.1-cln.swf.gz 36 ;;
deep,real) write_log tile_swf RICC-2010-2.swf.gz 1 ;;
short,) write_log generate_swf 128 3650 0.7 ;;
deep,) write_log generate_swf 1024 134 1.02 ;;
x*,real) write_site tile_venus "${INPUT#x}" ;;
x*,) write_site generate $((1080 * ${INPUT#x})) 36 0.8 ;;
early,real) write_site cut_venus 10000 ;;
early,) write_site generate 1080 4 0.8 ;;
*) write_site stress "$INPUT" ;;
esac
