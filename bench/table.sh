#!/bin/bash
# Usage: bench/table.sh BUILD [ROW...]
# Times whole runs of `compare --json --replicas 0` against their targets. F is the CPU time, user plus system,
# of easy_floor on the short log. Each figure is the least of BENCH_RUNS runs, 3 by default.
# The rows are those of ROWS below, and x100, which needs some gigabytes and runs only if named.
# The inputs are tiled from the real traces in FLEETSIM_DATA or ../shared/data, or else generated,
# and are kept in BUILD/bench. A missed target does not change the exit status.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."

readonly ROWS=(short deep bestfit full slurm overload output threads arrays conservative bounded gates blocks)
readonly BESTFIT=backfill+bestfit
readonly FULL=fairshare+backfill+topology+mig:layout=dynamic+expiry+lend
readonly CONSERVATIVE=backfill:depth=all BLOCKS=backfill+topology:wait=never
readonly BOUNDED=$CONSERVATIVE,interval=30s,window=1d,resolution=1m,max_test=500,whole_nodes=true,release=30s
readonly SLURM=fairshare+mainpass+adjacent+$BOUNDED
readonly SITE=fairshare:fairshare=10000,age=1000+mainpass+adjacent+limits+$BOUNDED
readonly EIGHT=(backfill{,+bestfit,+spread,+topology,+fairshare,+sjf,+expiry,+lend})
readonly FLEETSIM=$1/fleetsim RUNS=${BENCH_RUNS:-3} LINE='%-34s %8s %8s %13s %6s %6s  %s\n'

data=${FLEETSIM_DATA:-../shared/data}
folder=$1/bench/tiled
[[ -d $data/swf ]] || data='' folder=$1/bench/generated${BENCH_DAYS:+-$BENCH_DAYS}
shift
declare -A cpu wall megabytes

calculate() {
    awk "BEGIN { print ($1) }"
}

# measure NAME COMMAND...: once for each name. The command must end with the status `expected`.
measure() {
    local name=$1 run status TIMEFORMAT='%3U %3S %3R'
    shift
    [[ ! ${cpu[$name]:-} ]] || return 0
    for ((run = 0; run < RUNS; run++)); do
        rm -rf "$work/results"
        status=0
        { time /usr/bin/time -q -f %M -o "$work/peak" "$@" >/dev/null 2>"$work/errors"; } \
            2>"$work/time" || status=$?
        ((status == ${expected:-0})) || { echo "Status $status from $*" && cat "$work/errors" && exit 1; } >&2
        echo "$(<"$work/time") $(<"$work/peak")"
    done >"$work/runs"
    read -r "cpu[$name]" "wall[$name]" "megabytes[$name]" < <(awk '
        function least(a, b) { return NR == 1 || b < a ? b : a }
        { cpu = least(cpu, $1 + $2); wall = least(wall, $3); peak = least(peak, $4) }
        END { print (cpu ? cpu : 0.001), wall, peak * 1024 / 1e6 }' "$work/runs")
}

prepare() {
    [[ -e $folder/$1.swf || -e $folder/$1.csv ]] || bash bench/inputs.sh "$FLEETSIM" "$data" "$1" "$folder"
}

measure_floor() {
    prepare "$1"
    measure "floor-$1" "$work/easy_floor" "$folder/$1.swf"
}

# replay NAME INPUT OPTION...
replay() {
    local name=$1 input=("$folder/$2.swf")
    prepare "$2"
    [[ -e ${input[0]} ]] || input=("$folder/$2.csv" -c "$folder/$2.json")
    measure "$name" "$FLEETSIM" compare "${input[@]}" -q --json --replicas 0 "${@:3}"
}

# show TITLE NAME FIGURE UNIT MUST AIM [SIGN]: with the time and memory of NAME, unless that is empty.
show() {
    local figure verdict seconds='' peak='' sign=${7:-<=}
    figure=$(calculate "$3")
    verdict=$(calculate "$figure $sign $5 ? \"meets Must\" : \"MISSES Must\"")
    [[ $6 == - ]] || verdict=$(calculate "$figure $sign $6 ? \"meets Aim\" : \"$verdict\"")
    [[ ! $2 ]] || printf -v seconds %.2f "${cpu[$2]}"
    [[ ! $2 ]] || printf -v peak %.0f "${megabytes[$2]}"
    # shellcheck disable=SC2059 # the heading shares the format
    printf "$LINE" "$1" "$seconds" "$peak" "$(printf '%.2f %-5s' "$figure" "$4")" "$5" "$6" "$verdict"
}

# show_in_f TITLE NAME MUST AIM [MEGABYTES]
show_in_f() {
    show "$1" "$2" "${cpu[$2]} / $f" F "$3" "$4"
    [[ ! ${5:-} ]] || show "  its memory" '' "${megabytes[$2]}" MB "$5" -
}

row_short() {
    replay short short -p backfill
    show_in_f "short queue, backfill" short 2.5 1.4 200
}

row_deep() {
    measure_floor deep
    replay deep deep -p backfill
    show "deep queue, against its easy_floor" deep "${cpu[deep]} / ${cpu[floor-deep]}" times 1.5 0.5
}

row_bestfit() {
    replay bestfit x10 -p $BESTFIT
    show_in_f "x10, $BESTFIT" bestfit 15 6
}

row_full() {
    replay full x10 -p $FULL
    show_in_f "x10, all six policies" full 50 15 500
}

row_slurm() {
    replay slurm x10 -p $SLURM
    show_in_f "x10, Slurm's backfill, fair share" slurm 150 50
}

# show_growth NAME STACK TITLE
show_growth() {
    replay "$1" x10 -p "$2"
    replay "$1-x100" x100 -p "$2"
    show "x100 over x10, $3" "$1-x100" "${cpu[$1-x100]} / ${cpu[$1]}" times 15 11
    show "  its memory" '' "${megabytes[$1-x100]} / ${megabytes[$1]}" times 11 10
}

row_x100() {
    show_growth bestfit $BESTFIT $BESTFIT
    show_growth full $FULL "all six policies"
}

row_overload() {
    replay bestfit-loaded x10 -p $BESTFIT --load 1.5
    show_in_f "x10 at load 1.5, $BESTFIT" bestfit-loaded 60 20
    replay full-loaded x10 -p $FULL --load 1.5
    show_in_f "x10 at load 1.5, all six policies" full-loaded 200 50
}

row_output() {
    replay bestfit x10 -p $BESTFIT
    replay output x10 -p $BESTFIT -o "$work/results"
    show "x10, what -o adds" output "(${cpu[output]} - ${cpu[bestfit]}) / $f" F 8 -
}

# row_of TITLE INPUT STACK MUST: the Aim is a third of the Must.
row_of() {
    replay "$2 $3" "$2" -p "$3"
    show_in_f "$1" "$2 $3" "$4" "$(calculate "sprintf(\"%.2g\", $4 / 3)")"
}

row_arrays() {
    row_of "array, conservative" array-50000-64 $CONSERVATIVE 5
    row_of "array, no two requests alike" sweep-50000-64 backfill 5
    row_of "mix, no two requests alike" distinct-20000-64 backfill 3
}

row_conservative() {
    row_of "early Venus, conservative" early $CONSERVATIVE 15
    row_of "mix, conservative" mix-8000-64 $CONSERVATIVE 15
}

row_bounded() {
    row_of "mix, Slurm's backfill" mix-20000-64 $SITE 6
    row_of "5,000 users, Slurm's backfill" users-20000-64 $SITE 10
    row_of "x10, Slurm's backfill, limits" x10 $SITE 30
}

row_gates() {
    row_of "x10, quota" x10 backfill+quota 20
    row_of "x10, limits" x10 backfill+limits:user_gpus=64,max_wall=1d 20
    row_of "x10, preempt" x10 backfill+preempt 25
}

row_blocks() {
    row_of "6,400 nodes, blocks" mix-200000-6400 $BLOCKS 20
    row_of "x10, blocks" x10 $BLOCKS 30
}

# A route with no nodes is refused just after the inputs are read, so that run is the reading alone.
row_threads() {
    expected=2 replay reading x10 -p route
    replay one x10 "${EIGHT[@]/#/--policy=}" --threads 1
    replay two x10 "${EIGHT[@]/#/--policy=}" --threads 2
    show "x10, 8 stacks, 2 threads against 1" two \
        "(${wall[one]} - ${wall[reading]}) / (${wall[two]} - ${wall[reading]})" times 1.7 1.9 '>='
}

(($#)) || set -- "${ROWS[@]}"
for row; do
    declare -F "row_$row" >/dev/null || { echo "No row '$row': there are ${ROWS[*]} x100" >&2 && exit 2; }
done
mkdir -p "$folder"
work=$(mktemp -d -p "$folder")
trap 'rm -rf "$work"' EXIT
"${CC:-cc}" -O2 -o "$work/easy_floor" bench/easy_floor.c
measure_floor short
f=${cpu[floor-short]}
[[ $data ]] || echo "These inputs are generated. The targets were set for the real traces."
echo "F is $f s."
# shellcheck disable=SC2059
printf "$LINE" row "CPU s" "peak MB" "figure      " Must Aim ''
for row; do
    "row_$row"
done
