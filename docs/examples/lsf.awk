# Turns LSF's lsb.acct into a table that fleetsim reads: awk -f lsf.awk lsb.acct* > jobs.csv

# Cuts the line into f[1], f[2] and so on. Text is in quotes, and keeps them for the table.
function cut(line,    count) {
    split("", f)
    while (match(line, /"([^"]|"")*"|[^ ]+/)) {
        f[++count] = substr(line, RSTART, RLENGTH)
        line = substr(line, RSTART + RLENGTH)
    }
    return count
}

# Counts the hosts and slots of the list at f[at]. An entry is a slot, or reads "8*host".
function count_hosts(at,    i, name, seen) {
    hosts = slots = 0
    for (i = at + 1; i <= at + f[at]; i++) {
        name = substr(f[i], 2)
        slots += name ~ /^[0-9]+\*/ ? name + 0 : 1
        sub(/^[0-9]+\*/, "", name)
        hosts += !seen[name]++
    }
}

# From the last resource requirement that counts them, which is the one that took effect.
function count_gpus(from, to,    i, text, asked) {
    for (i = to; i >= from; i--) {
        text = f[i]
        if (!match(text, /ngpus_(physical|excl_[pt]|shared)=[0-9.]+(\/task|\/host|\/job)?/))
            continue
        asked = substr(text, RSTART, RLENGTH)
        if (text ~ /[{]|[|][|] *ngpus/ || gsub(/ngpus_[a-z_]+=/, "", text) > 1)
            return "unknown"
        sub(/.*=/, "", asked)
        return (asked + 0) * (asked ~ /task/ ? slots : asked ~ /job/ ? 1 : hosts)
    }
    return 0
}

BEGIN { print "job_id,submit,eligible,start,end,gpus,cpus,nodes,user,team,partition,state,name" }

$1 == "\"JOB_FINISH\"" {
    last = cut($0)
    ran_on = 24 + f[23]
    count_hosts(ran_on)
    status = ran_on + f[ran_on] + 1
    element = f[status + 29] > 0 ? "[" f[status + 29] "]" : ""
    start = f[11] > 0 ? f[11] : ""
    print f[4] element "," f[8] "," (f[9] > 0 ? f[9] : "") "," start "," (start ? f[3] : "") "," \
        count_gpus(status + 30, last) "," slots "," hosts "," f[12] "," f[status + 24] "," f[13] \
        "," (int(f[status] / 64) % 2 ? "COMPLETED" : "FAILED") "," f[status + 2]
}
