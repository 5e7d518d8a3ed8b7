#include "queue/lanes.h"

void lanes_init(struct lanes *lanes)
{
    lanes->count = 0;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        TAILQ_INIT(&lanes->lists[lane]);
}

void lanes_add(struct lanes *lanes, struct task *task)
{
    struct task *before = lanes_newest(lanes, task->lane);
    while (before != NULL && before->sequence > task->sequence)
        before = TAILQ_PREV(before, task_list, lane_link);
    if (before != NULL)
        TAILQ_INSERT_AFTER(&lanes->lists[task->lane], before, task, lane_link);
    else
        TAILQ_INSERT_HEAD(&lanes->lists[task->lane], task, lane_link);
    task->waiting = true;
    lanes->count++;
}

void lanes_remove(struct lanes *lanes, struct task *task)
{
    TAILQ_REMOVE(&lanes->lists[task->lane], task, lane_link);
    task->waiting = false;
    lanes->count--;
}

void lanes_exclude(struct lanes *lanes, uint64_t key, bool excluded)
{
    for (int lane = 0; key != 0 && lane < LANE_COUNT; lane++)
        for (struct task *task = TAILQ_FIRST(&lanes->lists[lane]); task != NULL;
             task = TAILQ_NEXT(task, lane_link))
            if (task->exclusion_key == key)
                task->excluded = excluded;
}

struct task *lanes_oldest(const struct lanes *lanes, unsigned mask)
{
    struct task *oldest = NULL;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        struct task *first = mask >> lane & 1 ? TAILQ_FIRST(&lanes->lists[lane]) : NULL;
        while (first != NULL && first->excluded)
            first = TAILQ_NEXT(first, lane_link);
        if (first != NULL && (oldest == NULL || first->sequence < oldest->sequence))
            oldest = first;
    }
    return oldest;
}

struct task *lanes_newest(const struct lanes *lanes, enum lane lane)
{
    return TAILQ_LAST(&lanes->lists[lane], task_list);
}

struct task *lanes_cheapest(const struct lanes *lanes, enum lane lane)
{
    struct task *cheapest = NULL;
    for (struct task *task = TAILQ_FIRST(&lanes->lists[lane]); task != NULL;
         task = TAILQ_NEXT(task, lane_link))
        if (!task->excluded && (cheapest == NULL || task->cost_ns < cheapest->cost_ns))
            cheapest = task;
    return cheapest;
}
