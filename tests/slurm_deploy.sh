#!/bin/bash
# Usage: tests/slurm_deploy.sh BUILD_FOLDER [SCENARIO...]
# Applies the lines of `compare --deploy` to a real Slurm with accounting, and sees that jobs start
# and stop there as in their replay. Each scenario imports a site, and deploys a stack on it. The
# column x_sbatch holds what the notes beside the lines ask of users.

# A scenario mostly waits, so three run at once, each with a Slurm of its own.
if (($# == 1)); then
    sed -n 's/^scenario_\(.*\)() {$/\1/p' "$0" | xargs -n 6 -P 3 bash "$0" "$1"
    exit
fi

scripts=$(realpath "$(dirname "$0")")
# shellcheck source=tests/support/slurm_deploy.sh
source "$scripts/support/slurm_deploy.sh"
# shellcheck source=tests/support/slurm_collect.sh
source "$scripts/support/slurm_collect.sh"

readonly MAIN="PartitionName=main Nodes=ALL Default=YES"
readonly ENFORCED=$'AccountingStorageEnforce=limits,qos\nAccountingStorageTRES=gres/gpu'

# The small job waits behind the large one.
scenario_fifo() {
    site 1 <<<"$MAIN"
    import
    deploy fifo+mainpass:delay=0,period=1s <<END
job_id,submit,duration,time_limit,gpus,user,team
first,0,100,6000,2,ann,a
large,10,9000,12000,4,bob,b
small,20,200,600,1,amy,a
END
    follow
}

# The short job passes the large one, and the long job does not.
scenario_backfill() {
    site 1 <<<"$MAIN"$'\nSchedulerType=sched/builtin'
    import
    deploy today+backfill:depth=all,interval=1s,whole_nodes=true <<END
job_id,submit,duration,time_limit,gpus,user,team
first,0,9000,12000,2,ann,a
large,10,9000,12000,4,bob,b
long,20,9000,60000,1,amy,a
short,30,9000,9000,1,bea,b
END
    follow
}

# The tier goes before the priority, and that before the arrival.
scenario_tiers_and_priority() {
    site 1 <<<"$MAIN"$'\nPartitionName=urgent Nodes=ALL PriorityTier=0'
    import
    deploy tiers:partitions=urgent+priority+fairshare:fairshare=0,age=1000+mainpass:delay=0,period=1s <<END
job_id,submit,duration,gpus,user,team,partition,priority,x_sbatch
first,0,100,4,ann,a,main,-5,--qos=priority-5
low,10,9000,4,ann,a,main,-5,--qos=priority-5
high,20,9000,4,bob,b,main,70,--qos=priority70
urgent,30,100,4,amy,a,urgent,-5,--qos=priority-5
END
    follow
}

# Only GPUs are billed, though the partition bills CPUs today. So b, whose job holds more CPUs and
# fewer GPUs, goes first; and in b the user who stands as the team does.
scenario_fairshare() {
    site 1 "modify user bea set fairshare=parent" <<END
$MAIN TRESBillingWeights=CPU=1
AccountingStorageEnforce=associations
END
    import
    deploy today+fairshare:period=1m <<END
job_id,submit,duration,gpus,cpus,user,team
gpus,0,600,3,1,ann,a
cpus,10,9000,1,12,bob,b
amy,20,9000,3,1,amy,a
bob,30,9000,3,1,bob,b
bea,40,9000,3,1,bea,b
END
    # shellcheck disable=SC2317 # these are called by name
    is_billed() { (($(sshare -n -P -A b -o RawUsage | head -n 1) > 0)); }
    # shellcheck disable=SC2317
    before_an_end() { await is_billed; }
    follow
    unset before_an_end
}

# The new limit leaves a QOS's tighter one in force, and binds in a partition with a QOS of its own.
scenario_limits() {
    site 3 "add qos tight MaxTRESPerUser=gres/gpu=1" "add qos wide MaxJobsPerUser=9" \
        "modify account root set qos+=tight" <<END
$ENFORCED
$MAIN
PartitionName=own Nodes=ALL QOS=wide
END
    import
    deploy today+limits:user_gpus=3,max_wall=5h,overlong=refuse <<END
job_id,submit,duration,time_limit,gpus,user,team,partition,qos
tight1,0,9000,12000,1,ann,a,main,tight
tight2,10,9000,12000,1,ann,a,main,tight
large,20,9000,12000,4,amy,a,own,normal
overlong,30,9000,60000,1,amy,a,main,normal
bob1,40,100,12000,2,bob,b,main,normal
bob2,50,9000,12000,2,bob,b,main,normal
END
    follow
}

# The cap counts the site's own type of GPU.
scenario_quota() {
    site 2 "add account name='x; y'" <<<"$MAIN"
    import '.nodes += [{names: "other", gpus: 1, model: "plain", partitions: ["other"]}]
        | .teams = [{name: "a", floor: {"A100-80": 2}}, {name: "b", floor: {"A100-80": 5}},
                    {name: "x; y", floor: {"A100-80": 1}}]'
    deploy today+quota <<END
job_id,submit,duration,gpus,user,team,gpu_model
within,0,9000,2,ann,a,A100-80
beyond,10,9000,1,amy,a,A100-80
other,20,9000,4,bob,b,A100-80
END
    follow
    sacctmgr -n -P show assoc format=Account,GrpTRES | grep -q '^x; y|.*nvidia_a100_80gb=1' ||
        fail "the account with an odd name has no cap"
}

# Borrowing stops at the team's limit, and the owner's plain job evicts the latest borrower.
scenario_lend() {
    site 2 "modify user amy set qos=normal DefaultQOS=normal" <<<"$MAIN"
    import '.teams = [{name: "a", floor: 2, borrow_limit: 4}, {name: "b", floor: 6}]'
    deploy today+lend:reclaim=0 <<END
job_id,submit,duration,gpus,user,team,x_sbatch
loan1,0,9000,2,ann,a,--qos=borrowed-a
within,10,9000,2,amy,a,
beyond,20,9000,5,ann,a,--qos=borrowed-a
loan2,30,9000,2,ann,a,--qos=borrowed-a
capped,40,9000,1,amy,a,
capped2,50,9000,1,amy,a,--qos=borrowed-a
owner,60,9000,4,bob,b,
END
    follow
}

# The lowest priority is taken, though another job is younger.
scenario_preempt_by_priority() {
    site 1 <<<"$MAIN"
    import
    deploy today+priority+preempt:victims=cancel <<END
job_id,submit,duration,gpus,user,team,priority,x_sbatch
low,0,9000,2,ann,a,1,--qos=priority1
middle,10,9000,2,amy,a,2,--qos=priority2
high,20,9000,2,bob,b,3,--qos=priority3
END
    follow
}

# The youngest is taken, whatever its rank; and a QOS that is spared is not suspended either.
scenario_preempt_by_qos() {
    site 1 "add qos low Priority=1" "add qos middle Priority=2" "add qos safe" "add qos high" \
        "modify qos high,normal set Preempt=safe" \
        "modify account root set qos+=low,middle,safe,high" <<<"$MAIN"
    import '(.qos[] | select(.name == "high")).preempts += ["low", "middle"]
        | (.qos[] | select(.name == "low" or .name == "middle")).preempted = "cancel"'
    deploy today+preempt:by=qos,victims=never,first=youngest_of_all <<END
job_id,submit,duration,gpus,user,team,qos
low,0,9000,1,ann,a,low
middle,10,9000,1,amy,a,middle
safe,20,9000,2,amy,a,safe
high,30,9000,1,bob,b,high
futile,40,9000,2,bob,b,high
plain,50,9000,2,bea,b,normal
END
    follow
}

scenario_preempt_by_partition() {
    site 1 <<<"$MAIN"$'\nPartitionName=spare Nodes=ALL\nPartitionName=urgent Nodes=ALL'
    import '.partitions = [{name: "main"}, {name: "spare", preempted: "cancel"},
                           {name: "urgent", tier: 5}]'
    deploy today+tiers+preempt:by=partition,victims=never <<END
job_id,submit,duration,gpus,user,team,partition
taken,0,9000,2,ann,a,spare
safe,10,9000,2,amy,a,main
urgent,20,9000,2,bob,b,urgent
futile,30,9000,2,bob,b,urgent
END
    follow
}

# The job of two nodes goes to the rack that holds it.
scenario_topology() {
    site 4 <<<"$MAIN"
    import '.levels = ["rack"] | .nodes |= [.[0] + ({names: "n1", location: ["Rack 1"]},
        {names: "n[2-3]", location: ["b"]}, {names: "n4", location: ["c"]})]'
    deploy today+topology:wait=1m <<END
job_id,submit,duration,gpus,nodes,user,team
pair,0,9000,8,2,ann,a
END
    follow placed
}

# The job goes to the shorter run of free nodes. Backfill's two values are past Slurm's bounds.
scenario_adjacent() {
    site 4 <<<"$MAIN"$'\nPartitionName=third Nodes=n3'
    import
    deploy today+adjacent+backfill:interval=4h,resolution=2h <<END
job_id,submit,duration,gpus,nodes,user,team,partition
gap,0,9000,4,1,ann,a,third
single,10,9000,4,1,ann,a,main
END
    follow placed
}

scenario_spread() {
    site 2 <<<"$MAIN LLN=NO"
    import
    deploy today+spread <<END
job_id,submit,duration,gpus,user,team
one,0,9000,1,ann,a
two,10,9000,1,ann,a
END
    follow placed
}

scenario_route() {
    site 3 <<<"$MAIN"
    import
    deploy 'today+firstfit+route:nodes=n[2-3],classes=interactive' <<END
job_id,submit,duration,gpus,user,team,class,x_sbatch
notebook,0,9000,4,ann,a,interactive,--partition=routed
batch,10,9000,4,bob,b,batch,
END
    follow placed
}

# Two jobs share the last GPU, and a third waits.
scenario_timeslice() {
    site 1 <<<"$MAIN"
    import
    deploy today+timeslice:max_jobs=2 <<END
job_id,submit,duration,gpus,user,team,class,gpu_mem_gb,x_sbatch
whole,0,9000,3,bob,b,batch,70,
one,10,9000,1,ann,a,interactive,10,--gres=shard:1
two,20,9000,1,ann,a,interactive,10,--gres=shard:1
three,30,9000,1,amy,a,interactive,10,--gres=shard:1
END
    follow
}

# The job is given the time that its first stretch had, under a partition's QOS that allows more.
scenario_expiry() {
    site 1 "add qos long MaxWall=600" <<<"$ENFORCED"$'\n'"$MAIN QOS=long"
    import
    deploy today+expiry:idle=never,max_age=2h <<END
job_id,submit,duration,gpus,user,team,class,x_sbatch
notebook,0,9000,1,ann,a,interactive,--qos=expiring
END
    follow
    local replayed
    replayed=$(rows out/it/runs.csv '.[0] | (.end | tonumber) - (.start | tonumber) | strftime("%-H:%M:%S")')
    [[ $(running %l) == "$replayed" ]] || fail "the job may run for $(running %l), not $replayed"
}

# A site's own policy changes nothing that an import can see. Its Slurm serves `collect` too.
scenario_today() {
    site 2 "add qos low Priority=1 UsageFactor=0.5 GraceTime=30 PreemptMode=cancel GrpJobs=5" \
        "add qos high Priority=9 Preempt=low MaxWall=90 MaxTRESPerUser=cpu=8,mem=3G Flags=OverPartQOS" \
        "modify account a set fairshare=7 GrpTRES=gres/gpu=6 MaxJobs=3" \
        "modify user ann set fairshare=parent MaxTRESPerJob=node=1" \
        "modify account root set qos+=low,high" <<END
$ENFORCED
PriorityType=priority/multifactor
PriorityFlags=NO_FAIR_TREE,MAX_TRES
PriorityWeightFairshare=1000
PriorityWeightQOS=500
PriorityWeightPartition=10
PreemptType=preempt/qos
PreemptMode=CANCEL
$MAIN MaxTime=600 TRESBillingWeights=CPU=1,GRES/gpu=8
PartitionName=urgent Nodes=n1 PriorityTier=3 PriorityJobFactor=4 QOS=high MaxNodes=1
END
    import
    deploy today <<END
job_id,submit,duration,gpus,user,team,partition,qos
low,0,9000,4,ann,a,main,low
capped,10,9000,4,amy,a,main,normal
END
    follow
    as_imported >before.json
    import
    as_imported | diff before.json - || fail "the site has changed"
    try_collect
}

# The cluster file, with every default of its stack spelled out.
as_imported() {
    jq -S 'del(.description, .policies)' cluster.json
    fleetsim compare trace.csv -c cluster.json -p today --replicas 0 --json 2>compare.log |
        jq '.policies[0].stack'
}

install_accounting
for scenario in "${@:2}"; do
    "scenario_$scenario"
    echo "Slurm took the lines and did what the replay said: $scenario"
done
