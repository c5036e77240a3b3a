/* What a running job adds to its user's usage. */
#ifndef POLICIES_FAIRSHARE_BILLING_H
#define POLICIES_FAIRSHARE_BILLING_H

#include "fleetsim/policy.h"

enum { BILL_SUM, BILL_MAX, BILL_MAX_PLUS_GPU };

struct billing {
    double cpu, gpu, mem;
    int joined;
    bool by_partition;
};

double billing_rate(const struct billing *billing, const fsim_host *host, const fsim_job *job);

void billing_deploy(const struct billing *billing, const fsim_host *host);

#endif
