/* Prints the 95th percentile of the wait under each stack: waits TRACE CLUSTER STACK... */
#include <fleetsim/fleetsim.h>

#include <stdio.h>

static fsim_result *compare(int count, char **words, fsim_error *error)
{
    fsim_request *request = fsim_request_create();
    bool ready = fsim_request_add_trace(request, words[1], error) &&
                 fsim_request_set(request, "cluster", words[2], error);
    for (int i = 3; ready && i < count; i++)
        ready = fsim_request_set(request, "policy", words[i], error);
    fsim_result *result = ready ? fsim_compare(request, error) : NULL;
    fsim_request_destroy(request);
    return result;
}

int main(int count, char **words)
{
    if (count < 3) {
        fputs("usage: waits TRACE CLUSTER STACK...\n", stderr);
        return FSIM_BAD_INPUT;
    }
    fsim_error error;
    fsim_result *result = compare(count, words, &error);
    if (!result) {
        fprintf(stderr, "%s\n%s\n", error.cause, error.remedy);
        return (int)error.status;
    }
    const char *label;
    for (size_t i = 0; (label = fsim_result_label(result, i)); i++)
        printf("%s: %.0f s\n", label, fsim_result_figure(result, label, "wait.p95"));
    fsim_result_destroy(result);
    return 0;
}
