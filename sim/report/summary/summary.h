/* The answer in plain sentences, made from the figures. It is plain text, yet to be escaped. */
#ifndef REPORT_SUMMARY_SUMMARY_H
#define REPORT_SUMMARY_SUMMARY_H

#include "report/summary/ranking.h"

struct answer_part {
    const char *topic;
    text_buffer text;
};

struct answer {
    const char *headline;
    const char *setting; /* what was replayed, on what */
    text_list cautions;  /* to be read before any figure */
    VECTOR(struct answer_part) parts;
};

/* From results.json, and from the document of `inspect`. */
struct answer answer_of_comparison(struct arena *arena, const cJSON *results);
struct answer answer_of_inspection(struct arena *arena, const cJSON *document);

/* A sentence on the `validation` of results.json. */
const char *answer_validation_verdict(const cJSON *check);

#endif
