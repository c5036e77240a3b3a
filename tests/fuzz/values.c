/* The parsers of one value. */
#include "base/datetime.h"
#include "base/guard.h"
#include "base/hostlist.h"
#include "base/limits.h"
#include "base/number.h"
#include "fuzz/targets.h"
#include "traces/table/cell.h"
#include "traces/telemetry/jobstats.h"

#include <math.h>
#include <nettle/base64.h>
#include <string.h>
#include <zlib.h>

void fuzz_duration(const struct fuzz_input *input)
{
    const char *text = fuzz_part(input, 0);
    fsim_time length;
    fsim_time length_again;
    if (duration_parse(text, &length)) {
        ENSURE(length == FSIM_NEVER || (length >= 0 && length <= TIME_LIMIT));
        ENSURE(duration_parse(duration_format(length).text, &length_again));
        ENSURE(length_again == length);
    }
    double number;
    double number_again;
    if (number_parse(text, &number))
        ENSURE(number_parse(number_format(number).text, &number_again) && number_again == number);
    for (enum decimal_mark mark = 0; mark <= DECIMAL_COMMA; mark++) {
        for (enum measure measure = 0; measure <= MEASURE_PERCENT; measure++) {
            struct quantity quantity;
            fsim_error error = {0};
            if (cell_quantity(text, mark, measure, &quantity, &error))
                ENSURE(isfinite(quantity.value));
            else
                fuzz_check_refusal(&error);
        }
    }
}

/* A date, and a zone. */
void fuzz_date(const struct fuzz_input *input)
{
    fsim_error error = {0};
    const char *zone = fuzz_part(input, 1);
    struct calendar calendar = {0};
    if (*zone && !strstr(zone, ".."))
        calendar.zone = zone_load(input->arena, zone, &error);
    for (enum date_order order = 0; order <= ORDER_MONTH_FIRST; order++) {
        fsim_time time;
        calendar.order = order;
        if (calendar_read(&calendar, fuzz_part(input, 0), &time, &error))
            ENSURE(time >= -TIME_LIMIT && time <= TIME_LIMIT);
        else
            fuzz_check_refusal(&error);
    }
}

void fuzz_hostlist(const struct fuzz_input *input)
{
    fsim_error error = {0};
    text_list hosts = {0};
    text_list again = {0};
    if (!hostlist_expand(input->arena, fuzz_part(input, 0), &hosts, &error)) {
        fuzz_check_refusal(&error);
        return;
    }
    ENSURE(hosts.count <= MAX_EXPANDED_NAMES);
    ENSURE(hostlist_expand(input->arena, hostlist_compress(input->arena, &hosts), &again, &error));
    ENSURE(!strcmp(text_join(input->arena, &hosts, ","), text_join(input->arena, &again, ",")));
}

/* As jobstats stores it: no fuzzer would get past the checksum by itself. */
static const char *packed_summary(struct arena *arena, const char *json)
{
    uInt room = (uInt)strlen(json) + 100;
    unsigned char *bytes = NEW_ARRAY(arena, unsigned char, room);
    z_stream stream = {.next_in = (Bytef *)arena_text(arena, json),
                       .avail_in = (uInt)strlen(json),
                       .next_out = bytes,
                       .avail_out = room};
    ENSURE(deflateInit2(&stream, Z_NO_COMPRESSION, Z_DEFLATED, 15 + 16, 1, Z_DEFAULT_STRATEGY) ==
           Z_OK);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    char *text = NEW_ARRAY(arena, char, BASE64_ENCODE_RAW_LENGTH(stream.total_out) + 1);
    base64_encode_raw(text, stream.total_out, bytes);
    return arena_format(arena, "JS1:%s", text);
}

void fuzz_jobstats(const struct fuzz_input *input)
{
    struct jobstats stats;
    fsim_error error = {0};
    if (jobstats_decode(input->arena, packed_summary(input->arena, fuzz_part(input, 0)), &stats,
                        &error))
        ENSURE(!(stats.gpu_util < 0 || stats.gpu_util > 100 || stats.cpu_util < 0 ||
                 stats.cpu_util > 100 || stats.gpu_mem_gb < 0 || isinf(stats.gpu_mem_gb)));
    else
        fuzz_check_refusal(&error);
}
