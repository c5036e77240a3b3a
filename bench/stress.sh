#!/bin/bash
# Usage: bench/stress.sh KIND JOBS NODES STEM
# Writes STEM.csv and STEM.json: a made-up workload that strains one part of the engine, on racks of
# 16 nodes with 8 GPUs each.
#
#   array     one-GPU tasks, all submitted at once
#   sweep     the same, but no two ask for the same memory
#   mix       jobs of 1 to 64 GPUs from 100 users, at a load of 110%
#   distinct  the same, each with CPUs and memory of its own choosing
#   users     the same, with a user for every four jobs
set -euo pipefail
export LC_ALL=C

readonly KIND=$1 JOBS=$2 NODES=$3 STEM=$4

write_jobs() {
    awk -v OFS=, -v kind="$KIND" -v jobs="$JOBS" -v installed=$((NODES * 8)) '
        # rand() differs from one awk to the next.
        function uniform() { seed = seed * 48271 % 2147483647; return seed / 2147483647 }
        function normal(    radius) {
            radius = sqrt(-2 * log(uniform()))
            return radius * cos(6.283185307 * uniform())
        }
        function draw_gpus(    left, step) {
            for (left = 100 * uniform(); (left -= percent[++step]) > 0;);
            return 2 ^ (step - 1)
        }
        function draw_limit(seconds,    step) {
            if (uniform() > 1 / 3) seconds *= 2
            while (hours[++step] * 3600 < seconds);
            return hours[step] * 3600
        }
        function write_task(i) {
            print 0, 600 + int(1200 * uniform()), 3600, 1, 8,
                sprintf("%.6f", 32 + (kind == "sweep") * i / 1024), "u0", "t0"
        }
        function write_job(i,    cpus, memory, limit, user) {
            clock -= work / installed / 1.1 / jobs * log(uniform())
            cpus = kind == "distinct" ? 2 + int(15 * uniform()) : 8
            memory = kind == "distinct" ? 8 + 120 * uniform() : 64
            limit = draw_limit(duration[i])
            user = int((kind == "users" ? jobs / 4 : 100) * uniform())
            print int(clock), duration[i], limit, gpus[i], gpus[i] * cpus,
                sprintf("%.2f", gpus[i] * memory), "u" user, "t" user % 8
        }
        BEGIN {
            seed = 20261229
            split("45 15 12 18 5 3 2", percent, " ")
            split("1 4 12 24 48", hours, " ")
            for (i = 0; i < jobs; i++) {
                gpus[i] = draw_gpus()
                seconds = exp(8.3 + 1.3 * normal())
                duration[i] = 10 + int(seconds < 86000 ? seconds : 86000)
                work += gpus[i] * duration[i]
            }
            print "submit,duration,time_limit,gpus,cpus,mem_gb,user,team"
            for (i = 0; i < jobs; i++)
                if (kind ~ /array|sweep/) write_task(i)
                else write_job(i)
        }'
}

write_cluster() {
    local rack nodes=()
    for ((rack = 0; rack < NODES / 16; rack++)); do
        nodes+=("{\"names\": \"r${rack}n[1-16]\", \"gpus\": 8, \"cpus\": 128, \"mem_gb\": 1024, \"location\": [\"r$rack\"]}")
    done
    local IFS=,
    echo "{\"levels\": [\"rack\"], \"slowdown\": {\"rack\": 1.1}, \"nodes\": [${nodes[*]}]}"
}

write_cluster >"$STEM.json"
write_jobs >"$STEM.csv"
