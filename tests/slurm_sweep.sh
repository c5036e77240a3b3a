#!/bin/bash
# Usage: tests/slurm_sweep.sh BUILD_FOLDER
# Runs a sweep through a real Slurm, with one task failed and rerun, and compares it with one run
# here.
# shellcheck source=tests/support/slurm.sh
source "$(dirname "$0")/support/slurm.sh"

# A prolog that fails takes its task with it.
cat >prolog <<END
#!/bin/sh
echo "\$SLURM_ARRAY_TASK_ID" >>"$work/started"
test ! -e "$work/fail-\$SLURM_ARRAY_TASK_ID"
END
chmod +x prolog
configure <<END
SchedulerParameters=batch_sched_delay=0
TaskProlog=$work/prolog
$(node 1) CPUs=8
PartitionName=cpu Nodes=n1 State=UP
END
start_slurm

# Names that a shell, sbatch or Slurm's patterns for logs would each act on.
# shellcheck disable=SC2016
odd='a b;$(touch made) "%j" `touch made`'"'"
mkdir "$odd" && cd "$odd"
fleetsim generate --days 1 --gpus 64 -o . >/dev/null
cat >"./-$odd.json" <<END
{"traces": "trace.csv", "clusters": "cluster.json", "loads": [1, 1.2], "options": {"replicas": 2},
 "policies": ["today", "plan=today+expiry:idle={idle}"], "parameters": {"idle": ["15m", "1h"]}}
END
output=$'out\n#SBATCH --hold\n'$odd
sweep() { fleetsim sweep "$@" -- "-$odd.json"; }
on_slurm() { sweep -o "$output" --slurm --tasks 4 --sbatch=--partition=cpu >slurm.txt 2>err; }

sweep -q -o here >here.txt
! sweep -o refused --slurm --sbatch=--partition=none 2>err || fail "a bad partition went through"
grep -q "sbatch failed, with 6 of the cells" err || fail "$(cat err)"

touch "$work/fail-2"
! on_slurm || fail "the failed task went unnoticed"
grep -q "with 2 of the cells not done: those of the tasks 2$" err || fail "$(cat err)"
[[ ! -e $output/sweep.csv ]] || fail "results were written without all the cells"
logs=("$output"/slurm/*_2.log)
[[ -s ${logs[0]} ]] || fail "the failed task left no log"

rm "$work/fail-2"
on_slurm || fail "$(cat err)"
[[ $(sort "$work/started" | xargs) == "1 2 2 3 4" ]] || fail "tasks run: $(xargs <"$work/started")"
diff -r -x slurm here "$output"
cmp <(sed '$d' here.txt) <(sed '$d' slurm.txt) # the last line names the folder
[[ ! $(find "$work" -name made) ]] || fail "a name was run as a command"

# This Slurm has no slurmdbd.
cd "$work"
! fleetsim collect -o site &>collect.log || fail "collect found jobs with no accounting"
grep -q "run slurmdbd" collect.log || fail "collect did not say what to turn on"
[[ $(fleetsim import-slurm -q site | jq '.nodes[0].cpus') == 8 ]] || fail "no nodes were collected"
echo "A sweep through Slurm, with one task failed and rerun, is the same as one run here."
