#!/bin/bash
# For tests/slurm_deploy.sh: a site with accounting, the steps of docs/deploy.md, and jobs that are
# led through Slurm in step with their replay.
# shellcheck source=tests/support/slurm.sh
source "$(dirname "${BASH_SOURCE[0]}")/slurm.sh"

# The replay is followed up to this time, so a job of a longer duration never ends.
readonly HORIZON=5000
readonly DATABASE=(--no-defaults --datadir="$work/db" --tmpdir="$work" --user=root
    --innodb-log-file-size=4M --innodb-buffer-pool-size=32M --innodb-flush-log-at-trx-commit=0)

# ---- The site ----

start_accounting() {
    start mariadbd mariadbd "${DATABASE[@]}" --bind-address=127.0.0.1 --socket="$work/db.sock"
    await listens 3306
    start slurmdbd slurmdbd -D
    await listens 6819
}

# describe NODES, with further lines of slurm.conf on standard input. Each node has four GPUs.
describe() {
    local i
    configure < <(
        cat <<END
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePass=$work/munge.sock
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
GresTypes=gpu
END
        for ((i = 1; i <= $1; i++)); do echo "$(node $i) CPUs=16 Gres=gpu:nvidia_a100_80gb:4"; done
        cat
    )
}

# Runs the commands on standard input. That one of them changes nothing is no fault.
administer() {
    local said
    said=$(sacctmgr -i 2>&1) || true
    echo "$said" >>sacctmgr.log
    ! grep -iE "error|unknown|invalid|bad |problem|can't|cannot|didn't|don't|no input" <<<"$said" ||
        fail "sacctmgr refused a line"
}

# A database with the users ann and amy in the account a, and bob and bea in b.
install_accounting() {
    local user id=42000
    cp /etc/passwd passwd
    for user in ann amy bob bea; do echo "$user:x:$((++id)):100::/:/bin/sh"; done >>passwd
    mount --bind passwd /etc/passwd
    mkdir dev
    for id in 0 1 2 3; do mknod dev/gpu$id c 1 3; done # copies of /dev/null
    echo "Name=gpu Type=nvidia_a100_80gb File=$work/dev/gpu[0-3]" >gres.conf
    install -m 600 /dev/stdin slurmdbd.conf <<END
AuthInfo=socket=$work/munge.sock
DbdHost=ctl
DbdAddr=127.0.0.1
SlurmUser=root
MessageTimeout=60
PidFile=$work/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=root
END
    describe 1 <<<$'AccountingStorageTRES=gres/gpu\nPartitionName=main Nodes=ALL'
    mariadb-install-db "${DATABASE[@]}" --auth-root-authentication-method=normal --skip-test-db \
        &>install.log
    start_accounting
    administer <<<$'add cluster test\nadd account a,b\nadd user ann,amy account=a\nadd user bob,bea account=b'
    start_controller # which tells the database of gres/gpu
    stop slurmctld slurmdbd
    kill "${daemons[mariadbd]}"
    wait "${daemons[mariadbd]}"
    unset 'daemons[mariadbd]'
    mv db clean-db
}

# site NODES [SACCTMGR_COMMAND...], with further lines of slurm.conf on standard input.
site() {
    local command
    stop_slurm
    stop slurmdbd mariadbd
    rm -rf db topology.conf sacctmgr.log
    cp -a clean-db db
    describe "$1"
    start_accounting
    for command in "${@:2}"; do administer <<<"$command"; done
}

# import [JQ_FILTER]: makes cluster.json from the site, and changes it by the filter.
import() {
    rm -rf site && mkdir site
    cp slurm.conf gres.conf site
    sacctmgr -P show qos >site/qos.txt
    sacctmgr dump test file=site/dump.cfg &>/dev/null
    fleetsim import-slurm site -o imported.json &>import.log
    jq "${1:-.}" imported.json >cluster.json
}

# ---- Deploying ----

lines() { jq -r --arg target "$1" '.policies[0].deployment[$target] // [] | .[]' out/results.json; }

# The new lines go on top, in place of those with their keys. Lists keep the site's other items.
edit_settings() {
    lines slurm.conf | awk -F= '
        function name(item) { sub(/=.*/, "", item); return item }
        FILENAME == "-" { new[++count] = $0; if ($1 != "PartitionName") place[$1] = count; next }
        !($1 in place) { rest = rest $0 "\n"; next }
        $1 ~ /^(SchedulerParameters|PriorityFlags|AccountingStorage(Enforce|TRES)|GresTypes)$/ {
            for (i = split(substr($0, length($1) + 2), items, ","); i; i--)
                if (new[place[$1]] !~ "[=,]" name(items[i]) "([=,]|$)")
                    new[place[$1]] = new[place[$1]] "," items[i]
        }
        END { for (i = 1; i <= count; i++) print new[i]; printf "%s", rest }' - slurm.conf >edited
    cp edited slurm.conf
}

edit_lines() {
    local edit name key
    while read -r edit; do
        if [[ $edit =~ ^on\ the\ line\ of\ partition\ (.*),\ set\ (([^=]*)=.*) ]]; then
            name=${BASH_REMATCH[1]} key=${BASH_REMATCH[3]}
            sed -i "/^PartitionName=$name /{s| $key=[^ ]*||;s|$| ${BASH_REMATCH[2]}|}" slurm.conf
        elif [[ $edit =~ ^on\ the\ lines\ of\ nodes\ (.*),\ add\ (.*)\ to\ Gres= ]]; then
            for name in $(scontrol show hostnames "${BASH_REMATCH[1]}"); do
                sed -i "/^NodeName=$name /s|Gres=[^ ]*|&,${BASH_REMATCH[2]}|" slurm.conf
            done
        else
            fail "cannot apply: $edit"
        fi
    done < <(lines 'slurm.conf edits')
}

# deploy STACK, with the trace on standard input: replays it, and applies the lines.
deploy() {
    cat >trace.csv
    rm -rf out
    fleetsim compare trace.csv -c cluster.json -p "it=$1" --replicas 0 --window all -o out \
        &>compare.log
    lines sacctmgr | sed -n '/^add /p' | administer
    edit_settings
    edit_lines
    lines topology.conf >"$work/topology.conf"
    start_slurm
    lines sacctmgr | sed '/^add /d' | administer
}

# It also says that it has no saved state and no library for PMIx, and that a busy machine is slow.
controller_is_content() {
    local harmless='state file|state save|pmix'
    harmless+='|latency|timed? ?out|not responding|socket|connect|transport|zero bytes|slurm_(send|rec)'
    ! grep -E 'error:|fatal:' slurmctld.log | grep -viE "$harmless" || fail "slurmctld complains"
}

# ---- Following the replay ----

# rows FILE JQ_FILTER: the filter over a CSV file's rows, as objects. No cell here is quoted.
rows() {
    jq -rRn '[inputs | split(",")] | .[0] as $keys
        | [.[1:][] | [$keys, .] | transpose | map({(.[0]): .[1]}) | add] | '"$2" "$1"
}

submit() {
    local user options
    read -r user options < <(rows trace.csv '.[] | select(.job_id == "'"$1"'") | [.user,
        "--account=\(.team)", "--cpus-per-task=\(.cpus // 1)", "--nodes=\(.nodes // 1)",
        "--gres=gpu:nvidia_a100_80gb:\((.gpus | tonumber) / (.nodes // 1 | tonumber))",
        ({partition, qos} | to_entries[] | select(.value // "" != "") | "--\(.key)=\(.value)"),
        (.time_limit // empty | "--time=\(tonumber / 60)"), .x_sbatch // empty] | join(" ")')
    # shellcheck disable=SC2086 # a word for each option
    setpriv --reuid="$user" --regid=100 --clear-groups sbatch --job-name="$1" --chdir=/ \
        --output=/dev/null $options --wrap="exec sleep 3000" &>>sbatch.log
}

is_after() { ((EPOCHSECONDS > $1)); }

passes() { sdiag | awk '/^\tTotal cycles:/ { print $3 }' | xargs; }

# Whether the main scheduler, and backfill if it runs, have each made a whole pass since `passes`
# gave these counts. Backfill makes none while nothing changes.
has_passed() {
    local main backfill
    read -r main backfill < <(passes)
    ((main > $1 + 1)) && { ((backfill > $2)) || grep -q '^SchedulerType=sched/builtin' slurm.conf; }
}

# Jobs that are being cleaned up count, so that no step begins before their GPUs are free.
running() {
    local job nodes
    squeue -h --states=running,completing -o "$1" | while IFS=@ read -r job nodes; do
        echo "$job${nodes:+@$(scontrol show hostnames "$nodes" | paste -sd,)}"
    done | sort | xargs
}

runs() { [[ $(running "$1") == "$2" ]]; }

# follow [placed]: submits and ends jobs as in the replay, and after each step waits until Slurm
# runs what the replay ran; with `placed`, on the same nodes.
follow() {
    local format=%j shown='.[0].job_id' verb job wanted counts
    [[ ! ${1:-} ]] || format=%j@%N shown='"\(.[0].job_id)@\(map(.node) | sort | join(","))"'
    while read -r _ verb job wanted; do
        counts=$(passes)
        if [[ $verb == submit ]]; then
            submit "$job" || counts="0 -1" # Slurm may refuse a job that never starts in the replay
        else
            ! declare -F before_an_end >/dev/null || before_an_end
            scancel --name="$job"
        fi
        comes_true runs "$format" "$wanted" || true
        # That a job does not start shows only once the scheduler has looked at it.
        # shellcheck disable=SC2086 # a word for each count
        [[ ! $(squeue -h --states=pending) ]] || await has_passed $counts
        runs "$format" "$wanted" || fail "after '$verb $job' the replay runs '$wanted', and Slurm:
$(squeue -o '%j %T %N %q %r')"
        await is_after "$EPOCHSECONDS" # Slurm tells the younger of two jobs by whole seconds
    done < <(steps "$shown")
    controller_is_content
}

# Each submit and each end of the replay, in turn: its time, what happens to which job, and what
# runs just before the next.
steps() {
    {
        rows trace.csv '.[] | "\(.submit) submit \(.job_id)"'
        rows out/it/jobs.csv '.[] | select(.outcome == "finished") | "\(.end) end \(.job_id)"'
        echo "$HORIZON"
    } | sort -n | awk -v horizon="$HORIZON" '$1 <= horizon { if (step) print $1, step; step = $0 }' |
        while read -r next step; do
            echo "$step $(rows out/it/runs.csv "map(select((.start | tonumber) < $next and
                (.end | tonumber) >= $next)) | group_by(.job_id) | map($1) | sort | join(\" \")")"
        done
}
