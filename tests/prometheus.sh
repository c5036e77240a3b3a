#!/bin/bash
# Usage: tests/prometheus.sh BUILD_FOLDER
# Back-fills a real Prometheus with a small site, pages it out with fleetsim-prometheus, and checks
# the jobs that come of it. The server listens on loopback, and scrapes nothing.
set -euo pipefail
PATH=$(cd "$1" && pwd):$PATH
command -v prometheus promtool >/dev/null || {
    echo "This test needs Prometheus: sh .ci/install-packages prometheus" >&2
    exit 1
}
export no_proxy=127.0.0.1
tests=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
server=""
trap '[[ ! $server ]] || { kill "$server" && wait "$server"; }; rm -rf "$work"' EXIT
cd "$work"

readonly T=1767225600 # 2026-01-01 00:00 UTC

# NAME LABELS FROM TO VALUE: a scrape every 30 s, a little off the grid of the queries.
series() {
    for ((at = $3; at < $4; at += 30)); do
        echo "$1{$2} $5 $((T + at - 7))"
    done
}

# NAMESPACE POD OWNER_KIND OWNER RESOURCE AMOUNT START END: a finished pod lingers for 10 minutes.
pod() {
    local labels="site=\"k8s\",namespace=\"$1\",pod=\"$2\",uid=\"uid-$2\"" gone=$(($8 + 600))
    series kube_pod_owner "$labels,owner_kind=\"$3\",owner_name=\"$4\"" "$7" $gone 1
    series kube_pod_container_resource_requests "$labels,node=\"k1\",resource=\"$5\"" "$7" $gone "$6"
    series kube_pod_created "$labels" "$7" $gone $((T + $7 - 20))
    series kube_pod_status_scheduled_time "$labels" "$7" $gone $((T + $7))
    series kube_pod_completion_time "$labels" "$8" $gone $((T + $8))
    series kube_pod_status_phase "$labels,phase=\"Succeeded\"" "$7" "$8" 0
    series kube_pod_status_phase "$labels,phase=\"Succeeded\"" "$8" $gone 1
}

slurm_site() {
    local gpu='site="slurm",Hostname="n1",gpu="0",hpc_job="7"'
    series DCGM_FI_DEV_GPU_UTIL "$gpu" 0 1800 80
    series DCGM_FI_DEV_GPU_UTIL "$gpu" 1800 3600 0
    series DCGM_FI_PROF_SM_ACTIVE "$gpu" 0 3600 0.25
    series DCGM_FI_DEV_FB_USED "$gpu" 0 3600 10240
    gpu='site="slurm",Hostname="n1",gpu="1",hpc_job="8"' # with an outage of the monitoring
    series DCGM_FI_DEV_GPU_UTIL "$gpu" 0 1200 0
    series DCGM_FI_DEV_GPU_UTIL "$gpu" 2400 3600 0
    gpu='site="slurm",instance="n2:9445",minor_number="0"'
    series nvidia_gpu_duty_cycle "$gpu" 0 3600 55
    series nvidia_gpu_memory_used_bytes "$gpu" 0 3600 2147483648
    series nvidia_gpu_jobId "$gpu" 0 3600 45916256
    series nvidia_gpu_sm_util_percent "$gpu" 0 3600 0.5
    gpu='site="slurm",hostname="n3",gpu="0",GPU_I_ID="9",hpc_job="9"'
    series DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO "$gpu" 0 3600 0.75
}

kube_site() {
    local node='site="k8s",Hostname="k1",pod="dcgm-exporter-x",exported_namespace="vision"'
    series kube_job_created 'site="k8s",namespace="vision",job_name="train"' 0 3600 $((T + 10))
    for i in 0 1; do
        pod vision "train-$i" Job train nvidia_com_gpu 1 600 2400
        series DCGM_FI_DEV_GPU_UTIL "$node,gpu=\"$i\",exported_pod=\"train-$i\"" 600 2400 $((i * 90))
    done
    pod web front ReplicaSet front cpu 2 300 900
}

start_server() {
    { slurm_site && kube_site && echo "# EOF"; } >site.txt
    promtool tsdb create-blocks-from openmetrics site.txt data >promtool.log
    : >config.yml
    # So few samples to a query that whole pages are refused, as on a large site.
    prometheus --config.file=config.yml --storage.tsdb.path=data --storage.tsdb.retention.time=100y \
        --web.listen-address=127.0.0.1:0 --web.enable-lifecycle --query.max-samples=300 >server.log 2>&1 &
    server=$!
    for _ in {1..300}; do
        url=http://$(grep -oE -m 1 '127\.0\.0\.1:[1-9][0-9]*' server.log) &&
            curl -sf -o /dev/null "$url/-/ready" && return
        sleep 0.1
    done
    cat server.log
    exit 1
}

checks=0 failures=0

expect() {
    checks=$((checks + 1))
    [[ $2 == "$3" ]] && return
    echo "FAILED $1: '$2', and not '$3'"
    failures=$((failures + 1))
}

# JOB COLUMN=VALUE...: in out.csv
expect_job() {
    for pair in "${@:2}"; do
        expect "$1 ${pair%%=*}" "$(awk -F, -v job="$1" -v name="${pair%%=*}" '
            NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
            $1 == job { gsub(/"/, ""); print $at[name] }' out.csv)" "${pair#*=}"
    done
}

# STATUS WORDS ARGUMENT...
expect_refusal() {
    local status=0
    fleetsim-prometheus "${@:3}" 2>said || status=$?
    expect "the status of ${*:3}" $status "$1"
    expect "the words of ${*:3}" "$(grep -oF -e "$2" said || cat said)" "$2"
}

fetch() {
    fleetsim-prometheus "$url" --from $T --to 2026-01-01T01:00Z "$@" >/dev/null
}

check_telemetry() {
    printf '%s\n' job_id,submit,start,duration,gpus {7,8,9,45916256},$T,$T,3600,1 >jobs.csv
    fetch --match 'site="slurm"' -o usage
    fleetsim convert jobs.csv --usage usage --quiet -o out.csv
    expect_job 7 gpu_util=40 sm_active=25 gpu_mem_gb=10 gpus_used=1 idle=1800-3600
    expect_job 8 gpu_util=0 'idle=0-1290;2400-3600'
    expect_job 45916256 gpu_util=55 gpu_mem_gb=2 sm_active=50
    expect_job 9 gpu_util=75
}

check_paging() {
    fetch --match 'site="slurm"' --page 50 -o paged
    expect "small pages" "$(fleetsim convert jobs.csv --usage paged --quiet)" "$(<out.csv)"
    local pages=(paged/*) before
    before=$(stat -c %i "${pages[0]}")
    rm "${pages[1]}"
    fetch --match 'site="slurm"' --page 50 -o paged
    expect "a page that was there" "$(stat -c %i "${pages[0]}")" "$before"
    expect "a second run" "$(fleetsim convert jobs.csv --usage paged --quiet)" "$(<out.csv)"
}

# The Slurm is a stand-in, with one job and no dumps.
check_collect() {
    mkdir bin
    for program in sacct scontrol sacctmgr sshare; do ln -s "$tests/support/fake-slurm" bin/$program; done
    printf '%s\n' 'JobID|Submit|Eligible|Start|End|State|AllocTRES' \
        "7|$T|$T|$T|$((T + 3600))|COMPLETED|gres/gpu=1" >bin/sacct.txt
    echo 'user = ann:SECRET' >curl.conf
    PATH=$PWD/bin:$PATH fleetsim collect -q -o site --from $T --to $((T + 3600)) >/dev/null \
        --prometheus "$url" --match 'site="slurm"' --curl-config curl.conf
    fleetsim convert site -o out.csv 2>said
    expect_job 7 gpu_util=40 idle=1800-3600
    expect "warnings of missing use" "$(grep -c 'not fetched' said)" 0
    expect "files that name the server or its login" "$(grep -rlF -e "$url" -e SECRET site)" ""
}

# TEXT
configure() {
    echo "$1" >config.yml
    curl -sf -X POST "$url/-/reload"
}

# The server is given a remote store that fails: a path of its own, where there is nothing.
check_partial_answers() {
    local options=(--match 'site="slurm"' -o partial)
    configure "remote_read: [{url: '$url/nowhere', read_recent: true}]"
    expect_refusal 3 "are partial" "$url" --from $T --to $((T + 3600)) "${options[@]}"
    expect_refusal 3 "are partial" "$url" --from $T --to $((T + 3600)) "${options[@]}"
    configure ""
    fetch --from $((T + 1800)) "${options[@]}"
    expect "warnings that were kept" "$(gzip -dc partial/*.gz | grep -c '"warnings"')" 0
    expect "mended pages" "$(fleetsim convert jobs.csv --usage partial --quiet)" "$(<out.csv)"
}

check_kubernetes() {
    fetch --kube --match='site="k8s"' -o kube
    fleetsim convert kube --quiet -o out.csv
    expect_job vision/train submit=$((T + 10)) start=$((T + 600)) duration=1800 gpus=2 \
        state=COMPLETED gpu_util=45 gpus_used=1
    expect_job web/front duration=
    fetch --all-pods -o all
    fleetsim convert all --quiet -o out.csv
    expect_job web/front duration=600 cpus=2 class=serving
}

check_refusals() {
    local hour=(--from "$T" --to $((T + 3600)))
    expect_refusal 2 "other options" "$url" "${hour[@]}" -o usage
    expect_refusal 2 "is no time" "$url" --from someday -o bad
    expect_refusal 2 "from 1 to 11000" "$url" "${hour[@]}" --page 11001 -o bad
    expect_refusal 3 "parse error" "$url" "${hour[@]}" --match 'site=' -o typo
    expect_refusal 3 "HTTP status 404" "$url/nowhere" "${hour[@]}" -o lost
    expect "files after a failure" "$(ls -A lost)" .request
    expect_refusal 3 "no series of GPU activity" "$url" "${hour[@]}" --match 'site="x"' -o lost
}

start_server
check_telemetry
check_paging
check_partial_answers
check_collect
check_kubernetes
check_refusals
expect "queries that were asked for again in halves" \
    "$(curl -s "$url/metrics" | grep -c 'requests_total{code="422",handler="/api/v1/query_range"')" 1
echo "Prometheus: $((checks - failures)) passed, $failures failed"
((failures == 0))
