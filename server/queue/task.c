#include "queue/task.h"

#include <sys/eventfd.h>
#include <unistd.h>

void task_set_cost(struct task *task, double cost_ns, enum lane big_lane)
{
    task->cost_ns = cost_ns;
    task->lane = cost_ns <= SMALL_TASK_COST ? LANE_SMALL : big_lane;
}

bool inbox_open(struct inbox *inbox)
{
    inbox->newest = NULL;
    inbox->event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return inbox->event_fd >= 0;
}

void inbox_post(struct task *task)
{
    struct inbox *const inbox = task->inbox;
    struct task *newest = inbox->newest;
    do
        task->next_posted = newest;
    while (!atomic_compare_exchange_weak(&inbox->newest, &newest, task));
    if (newest == NULL)
        eventfd_write(inbox->event_fd, 1);
}

void inbox_finish_all(struct inbox *inbox)
{
    /* The event is cleared first, so that a task posted in between signals it again. */
    eventfd_t count = 0;
    eventfd_read(inbox->event_fd, &count);
    struct task *task = atomic_exchange(&inbox->newest, NULL);
    while (task != NULL) {
        struct task *const next = task->next_posted;
        task->finish(task->context, task->ran);
        task = next;
    }
}

void inbox_close(struct inbox *inbox)
{
    inbox_finish_all(inbox);
    close(inbox->event_fd);
}
