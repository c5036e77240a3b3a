# Turns Grid Engine's accounting file into a table that fleetsim reads:
#     awk -v gpu=RESOURCE -v per=slot -f grid-engine.awk accounting > jobs.csv
# RESOURCE is the complex that counts GPUs. per is slot if 'qconf -sc' shows its consumable as YES,
# and job if that is JOB.

function fail(why) {
    print "grid-engine.awk: " why > "/dev/stderr"
    exit 2
}

function quoted(text) {
    gsub(/"/, "\"\"", text)
    return "\"" text "\""
}

# Univa's and Altair's Grid Engine write milliseconds, and all write 0 for never.
function seconds(time) {
    return time + 0 == 0 ? "" : length(time) > 10 ? substr(time, 1, 10) : time
}

# The value of a resource in the job's category, as in "-l gpu=2,h_rt=3600 -pe smp 8".
function request(name,    value) {
    if (!match(category, "[ ,]" name "=[^ ,]*"))
        return ""
    value = substr(category, RSTART + length(name) + 2, RLENGTH - length(name) - 2)
    return toupper(value) == "TRUE" ? 1 : toupper(value) == "INFINITY" ? "" : value
}

BEGIN {
    FS = ":"
    if (gpu == "" || (per != "slot" && per != "job"))
        fail("give -v gpu=RESOURCE, and -v per=slot or -v per=job")
    print "job_id,submit,start,end,time_limit,gpus,cpus,user,team,partition,state,name"
}

/^[{]/ { fail("this file is JSON; set old_accounting=true in reporting_params") }

!/^#/ && NF >= 42 {
    # The category may hold colons. The number after it is iow, and then comes pe_taskid.
    category = $40
    for (at = 41; at < NF && $at !~ /^[0-9]+\.[0-9]+$/; at++)
        category = category ":" $at
    if ($(at + 1) != "NONE")
        next
    start = seconds($10)
    print $6 ($36 > 0 ? "[" $36 "]" : "") "," seconds($9) "," start "," (start ? seconds($11) : "") \
        "," request("h_rt") "," request(gpu) * (per == "slot" ? $35 : 1) "," $35 "," quoted($4) \
        "," quoted($32 == "NONE" ? $3 : $32) "," quoted($1) "," \
        ($12 == 25 ? "REQUEUED" : $12 + $13 ? "FAILED" : "COMPLETED") "," quoted($5)
}
