#include "study/capacity/search.h"
#include "support/test.h"

#include <stdlib.h>

static int by_place(const void *left, const void *right)
{
    return ((const struct trial *)left)->at - ((const struct trial *)right)->at;
}

/* Places from `from` to `to` pass, but for the three from `gap` on. */
static curve scanned(struct scan_axis axis, int from, int to, int gap)
{
    curve tried = {0};
    for (node_set next; (next = scan_next(test_arena(), &axis, &tried)).count;) {
        for (const int *at = next.items; at < next.items + next.count; at++)
            PUSH(test_arena(), tried,
                 (struct trial){*at, *at >= from && *at <= to && (*at < gap || *at > gap + 2)});
        qsort(tried.items, tried.count, sizeof *tried.items, by_place);
        ck_assert_uint_lt(tried.count, 80);
    }
    return tried;
}

TEST(a_gap_near_the_first_pass_is_found_from_any_start)
{
    for (int start = 1; start < 400; start += 7)
        for (int gap = 138; gap < 142; gap++) {
            struct scan_axis axis = {1, 2000, 1, start, 1 + start / 8};
            curve tried = scanned(axis, 137, 2000, gap);
            ck_assert_int_eq(curve_first_pass(&tried)->at, 137);
            ck_assert_int_eq(curve_steady_pass(&tried)->at, gap + 3);
        }
}

TEST(long_steps_still_end_on_the_very_node)
{
    curve tried = scanned((struct scan_axis){1, 160000, 50, 10000, 1251}, 9137, 160000, 0);
    ck_assert_int_eq(curve_first_pass(&tried)->at, 9137);
}

TEST(a_target_that_only_small_sizes_meet_is_found_and_never_steady)
{
    curve tried = scanned((struct scan_axis){1, 2000, 1, 100, 13}, 20, 40, 0);
    ck_assert_int_eq(curve_first_pass(&tried)->at, 20);
    ck_assert(!curve_steady_pass(&tried));
}

TEST(the_search_ends_where_nothing_passes_or_everything_does)
{
    curve none = scanned((struct scan_axis){1, 2000, 1, 100, 13}, 1, 0, 0);
    curve all = scanned((struct scan_axis){1, 2000, 1, 100, 13}, 0, 2000, -9);
    ck_assert(none.items && none.items[none.count - 1].at == 2000 && !curve_first_pass(&none));
    ck_assert_int_eq(curve_steady_pass(&all)->at, 1);
}
