#!/bin/bash
# For tests/slurm_deploy.sh: `collect` on a Slurm that one of its scenarios has started, with jobs
# running, and with cluster.json imported from its files.

as() { setpriv --reuid="$1" --regid=100 --clear-groups "${@:2}"; }
bob_submits() { as bob sbatch --parsable --chdir=/ --output=/dev/null --mem=0 --time=5 "$@"; }
recorded() { [[ $(sacct -a -D -X -n -P -j "$1" -o State | cut -d' ' -f1 | xargs) == "$2" ]]; }
none_runs() { [[ ! $(sacct -a -X -n --state=running) ]]; }

# Every place where people can type has a secret.
make_history() {
    local first second
    first=$(bob_submits --job-name='odd|"name --key SECRET' --export=TOKEN=SECRET --comment=SECRET \
        --wrap=$'srun true SECRET\n: "\n7|7|test|SECRET|\tSECRET"')
    second=$(bob_submits --job-name=second --dependency="afterany:$first" --nice=7 --wrap='true SECRET')
    bob_submits --job-name=tasks --array=1-200:3,500,502,504,507,511,600,700,801,903,905,911,913,917,930 \
        --gres=gpu:4 --wrap=true >/dev/null
    scontrol update job="$second" AdminComment=SECRET
    await recorded "$second" COMPLETED
    scontrol update node=n2 State=DRAIN Reason=$'SECRET\nSECRET' Comment=SECRET Extra=SECRET
    scontrol update node=n1 State=DRAIN Reason=SECRET
    scontrol create reservation ReservationName=gone StartTime=now Duration=60 Users=bea Nodes=n1 \
        Flags=IGNORE_JOBS >/dev/null
    scontrol requeue "$(squeue -h --name=low -o %i)"
    scancel --state=running
    await none_runs
    await is_after $((EPOCHSECONDS + 1))
    scontrol delete ReservationName=gone
}

jobs_of() { fleetsim convert -q "$@" | cut -d, -f1-12 | sort; }
policy_of() { jq -S '{nodes, teams: (.teams | del(.. | .usage_hours?)), qos, partitions, policies}' "$@"; }

export_all() {
    SLURM_TIME_FORMAT=%s SLURM_BITSTR_LEN=0 sacct -a -D -P --noconvert -S now-1hour -E now -o \
        JobID,JobIDRaw,User,Account,Partition,QOS,Submit,Eligible,Start,End,Elapsed,Timelimit,State,Priority,NodeList,ReqTRES,AllocTRES
}

# In pieces of seconds, so that jobs span them, and under settings that would each spoil an export.
# Records reach slurmdbd late, so it fails if they changed meanwhile.
collects_between_equal_exports() {
    local from
    export_all >whole.txt
    from=$(awk -F'|' 'NR == 2 { print $7 }' whole.txt)
    rm -rf collected
    SACCT_FORMAT=jobid SLURM_TIME_FORMAT=relative SLURM_CLUSTERS=other SLURM_BITSTR_LEN=8 \
        TZ=EST5 fleetsim collect -o collected --from "$from" \
        --piece $(((EPOCHSECONDS - from) / 4 + 1))s &>collect.log || fail "collect failed"
    export_all | cmp whole.txt
}

collects_all() {
    await collects_between_equal_exports
    ! find collected -type f -exec gzip -dcf {} + | grep -a SECRET || fail "a secret was stored"
    diff <(jobs_of whole.txt) <(jobs_of collected) || fail "the pieces differ from one export"
    [[ $(fleetsim convert -q collected) == *,afterany:* ]] ||
        fail "the dependency was lost: $(gzip -dc collected/jobs/*)"
    fleetsim import-slurm collected -o collected.json &>import.log
    diff <(policy_of cluster.json) <(policy_of collected.json) || fail "the dumps differ from the files"
    jq -e '(.outages | length > 0) and .reservations[0].name == "gone"' collected.json >/dev/null ||
        fail "the drains or the past reservation were lost"
    fleetsim compare collected -p today --replicas 0 &>compare.log || fail "the folder is no input"
}

# sacct does not say that it hides anything.
tells_of_private_data() {
    stop slurmdbd
    echo PrivateData=jobs,events >>slurmdbd.conf
    start slurmdbd slurmdbd -D
    await listens 6819
    install -d -o ann private
    install "$(command -v fleetsim)" private
    ! as ann private/fleetsim collect -o private/site --from 1h &>collect.log || fail "no failure"
    grep -q "PrivateData hides other users' jobs, node events from you" collect.log ||
        fail "PrivateData went unnoticed"
    ! fleetsim inspect private/site &>inspect.log || fail "one user's jobs passed for the site's"
    administer <<<"modify user ann set AdminLevel=Operator"
    as ann private/fleetsim collect -o private/site &>collect.log || fail "an operator was refused"
    diff <(jobs_of private/site | cut -d, -f1) <(jobs_of collected | cut -d, -f1) ||
        fail "an operator did not get all the jobs"
}

try_collect() {
    make_history
    collects_all
    tells_of_private_data
    echo "collect gave the jobs and the policy that Slurm has, and none of the secrets."
}
