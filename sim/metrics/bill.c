#include "metrics/bill.h"

struct bill *bill_create(struct arena *arena, const struct workload *workload,
                         const struct site *site, fsim_span window, const double *price)
{
    struct bill *bill = NEW(arena, struct bill);
    *bill = (struct bill){workload, window, NEW_ARRAY(arena, double, site->nodes.count)};
    bill->by_team = arena_alloc(arena, workload->teams.count, sizeof *bill->by_team);
    for (size_t i = 0; i < site->nodes.count; i++) {
        const fsim_node *node = &site->nodes.items[i];
        bill->node_prices[i] = !node->gpus ? 0
                               : price     ? *price
                                           : site->models.items[node->model].price_per_hour;
        bill->installed +=
            node->gpus * bill->node_prices[i] * time_in_hours(window.to - window.from);
    }
    return bill->installed > 0 ? bill : NULL;
}

void bill_add_stretch(struct bill *bill, const struct stretch *stretch)
{
    if (!stretch->piece_count)
        return;
    double hours[ALLOCATED_ROWS] = {0};
    ledger_book_stretch(hours, bill->workload, stretch, bill->window);
    double price = bill->node_prices[stretch->pieces[0].node];
    for (int row = 0; row < ALLOCATED_ROWS; row++)
        bill->by_team[stretch->job->team][row] += hours[row] * price;
}

void bill_ledger(const struct bill *bill, const double hours[LEDGER_ROWS],
                 double money[LEDGER_ROWS])
{
    double unheld_hours = 0;
    for (int row = 0; row < LEDGER_ROWS; row++) {
        money[row] = 0;
        unheld_hours += row < ALLOCATED_ROWS ? 0 : hours[row];
        for (size_t team = 0; row < ALLOCATED_ROWS && team < bill->workload->teams.count; team++)
            money[row] += bill->by_team[team][row];
    }
    double unheld = fmax(0, bill->installed - ledger_allocated(money));
    for (int row = ALLOCATED_ROWS; unheld_hours > 0 && row < LEDGER_ROWS; row++)
        money[row] = unheld * hours[row] / unheld_hours;
}
