#!/bin/bash
# A real Slurm for a test script, which takes the build folder as its first argument and sources
# this. The script then runs in $work, in namespaces of its own whose only network interface is
# loopback.
set -euo pipefail
PATH=$(cd "$1" && pwd):/usr/sbin:/sbin:$PATH
for program in slurmctld slurmd slurmdbd sbatch munged mariadbd my_print_defaults ip jq; do
    command -v $program >/dev/null || {
        echo "This test needs $program: sh .ci/install-packages slurm" >&2
        exit 1
    }
done
if [[ ! ${FLEETSIM_ISOLATED:-} ]]; then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    exec "${as_root[@]}" timeout 1200 unshare --net --mount --uts --pid --fork --kill-child \
        --mount-proc env -i PATH="$PATH" FLEETSIM_ISOLATED=1 bash "$0" "$@"
fi

work=$(mktemp -d)
declare -A daemons=()
export SLURM_CONF=$work/slurm.conf

fail() {
    echo "$(basename "$0" .sh)${scenario:+ $scenario}: $*" >&2
    exit 1
}

# start NAME COMMAND...
start() {
    "${@:2}" &>"$work/$1.log" &
    daemons[$1]=$!
}

# Their state is thrown away, so they get no time to save it.
stop() {
    local name
    for name; do
        [[ ${daemons[$name]:-} ]] || continue
        kill -KILL "${daemons[$name]}" || true
        wait "${daemons[$name]}" || true
        unset "daemons[$name]"
    done 2>/dev/null
}

finish() {
    local status=$?
    ((status == 0)) || tail -n 15 "$work"/*.log "$SLURM_CONF" >&2
    stop "${!daemons[@]}"
    rm -rf "$work"
}
trap finish EXIT

# Whether the command succeeds within a time that only a fault exceeds, even on a busy machine.
comes_true() {
    local deadline=$((SECONDS + 150)) name
    until "$@" &>/dev/null; do
        for name in "${!daemons[@]}"; do
            kill -0 "${daemons[$name]}" 2>/dev/null || fail "$name has stopped"
        done
        ((SECONDS < deadline)) || return 1
        sleep 0.2
    done
}

await() { comes_true "$@" || fail "gave up waiting for: $*"; }

listens() { [[ $(ss -Hltn "sport = $1") ]]; }

# The start of the line of node n1, n2, n3 or n4.
node() { echo "NodeName=n$1 NodeAddr=127.0.0.1 Port=$((17000 + $1))"; }

# Writes slurm.conf, with the site's own lines from standard input.
configure() {
    cat - >"$SLURM_CONF" <(
        cat <<END
ClusterName=test
SlurmctldHost=ctl(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.sock
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool/%n
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd-%n.pid
SlurmdParameters=config_overrides
MessageTimeout=60
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
END
    )
}

all_idle() { [[ $(sinfo -h -o %T | sort -u) == idle ]]; }

start_controller() {
    rm -rf "$work/state" && mkdir "$work/state"
    start slurmctld slurmctld -D -c
    await listens 6817
    await sinfo
}

start_slurm() {
    local name
    start_controller
    while read -r name; do
        rm -rf "$work/spool/$name" && mkdir -p "$work/spool/$name"
        start "slurmd-$name" slurmd -D -N "$name"
    done < <(sed -n 's/^NodeName=\(n[0-9]\) .*/\1/p' "$SLURM_CONF")
    await all_idle
}

stop_slurm() { stop slurmctld slurmd-n{1..4}; }

cd "$work"
chmod 755 .
hostname ctl
ip link set lo up
ip addr add 127.0.0.2/8 dev lo # Slurm's look-ups fail where 127.0.0.1 is the only address
echo 127.0.0.1 localhost ctl n{1..4} >hosts
mount --bind hosts /etc/hosts
echo "CgroupPlugin=cgroup/v1" >cgroup.conf # it is not used, and v2 would want systemd
(umask 077 && head -c 1024 /dev/urandom >munge.key)
start munged munged -F --socket="$work/munge.sock" --key-file="$work/munge.key" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed"
await test -S munge.sock
