#!/bin/bash
# Usage: bench/trace_only.sh FLEETSIM DATA_FOLDER validate|calibrate working|held-out|all [OPTION...]
# The default baseline's error in the mean wait, on 60-day windows of public logs. DATA_FOLDER holds
# the logs named below, at any depth. The options go to that command of fleetsim. Needs jq.
#
# A log is cut into whole windows, end to end, from its first submit. Each keeps the jobs that were
# queued or running in it, as an export would. The rules of inference were worked out on the
# `working` windows: the first, third and so on, of the logs that are not held out whole.
set -euo pipefail
fleetsim=$1 data=$2 command=$3 part=$4
shift 4
readonly LENGTH=$((60 * 86400))
readonly LOGS="CTC-SP2 HPC2N KTH-SP2 RICC SDSC-BLUE SDSC-SP2 theta-2022"
readonly HELD_OUT_LOGS="CEA-Curie SDSC-DS" # NASA iPSC records no waits
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Writes $work/NUMBER.swf, and prints "NUMBER FROM TO", for each window.
cut_windows() {
    gzip -dc "$1" >"$work/log"
    awk -v size=$LENGTH -v work="$work" '
        /^;/ { if (NR == FNR) header = header $0 "\n"; next }
        NF < 18 { next }
        NR == FNR { if (!jobs++ || $2 < first) first = $2; if ($2 > last) last = $2; next }
        {
            end = $2 + ($3 > 0 ? $3 : 0) + ($4 > 0 ? $4 : 0)
            for (n = int(($2 - first) / size); first + n * size <= end; n++) {
                if (first + (n + 1) * size > last) break
                if (!begun[n]++) printf "%s", header >(work "/" n + 1 ".swf")
                print >(work "/" n + 1 ".swf")
            }
        }
        END {
            for (n = 0; first + (n + 1) * size <= last; n++)
                if (n in begun) printf "%d %.0f %.0f\n", n + 1, first + n * size, first + (n + 1) * size
        }' "$work/log" "$work/log"
}

# shellcheck disable=SC2016 # the variables are jq's
readonly ROW='def percent: if . then . * 1000 | round / 10 else "inf" end;
    (.held_out // .) as $it |
    [$window, $it.jobs, ($it.recorded.wait.mean | round), ($it.simulated.wait.mean | round),
     ($it.error | percent), $it.verdict, .brief_stack] +
    if .held_out then [.held_out_without_outages.error, .same_as_before_error | percent] else [] end |
    join(" ")'

measure() {
    local log file number from to own
    for log in $LOGS $HELD_OUT_LOGS; do
        [[ $part == working && $HELD_OUT_LOGS == *$log* ]] && continue
        file=$(find -L "$data" -name "$log*.swf.gz" -print -quit)
        [[ $file ]] || { echo "$data has no $log*.swf.gz" >&2 && return 2; }
        cut_windows "$file" >"$work/windows"
        while read -r number from to; do
            own=held-out
            [[ $HELD_OUT_LOGS != *$log* ]] && ((number % 2)) && own=working
            [[ $part == all || $part == "$own" ]] || continue
            "$fleetsim" "$command" -q --json "$work/$number.swf" --window "$from..$to" "$@" |
                jq -r --arg window "$log $number $own" "$ROW"
        done <"$work/windows"
    done
}

# The median of the lines' numbers.
median() {
    sort -g | awk '{ x[NR] = $1 } END { if (NR) printf "%.0f%%", (x[int((NR + 1) / 2)] + x[int(NR / 2) + 1]) / 2 }'
}

# LABEL PATTERN COLUMN: of the errors in that column of the rows that match.
summarize() {
    awk -v pattern="$2" -v column="$3" '$0 ~ pattern { print $column }' "$work/rows" >"$work/errors"
    [[ -s $work/errors ]] || return 0
    printf '%-15s %2d windows: median error %s, median bias %s, %d within 30%%\n' "$1" \
        "$(wc -l <"$work/errors")" "$(tr -d - <"$work/errors" | median)" "$(median <"$work/errors")" \
        "$(awk '$1 != "inf" && $1 >= -30 && $1 <= 30' "$work/errors" | wc -l)"
}

echo "log window part jobs recorded_s simulated_s error_% verdict stack [without_outages_% same_as_before_%]"
measure "$@" | tee "$work/rows"
echo
for log in $LOGS $HELD_OUT_LOGS; do summarize "$log" "^$log " 7; done
for name in working held-out; do summarize $name " $name " 7; done
summarize all . 7
if [[ $command == calibrate ]]; then
    summarize "without outages" . 10
    summarize "same as before" . 11
fi
awk '{ count[$8]++ } END { for (verdict in count) print verdict, count[verdict] }' "$work/rows" | sort
