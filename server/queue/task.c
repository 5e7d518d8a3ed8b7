#include "queue/task.h"

#include <sys/eventfd.h>
#include <unistd.h>

bool inbox_open(struct inbox *inbox)
{
    inbox->newest = NULL;
    inbox->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return inbox->bell >= 0;
}

void inbox_post(struct task *task)
{
    struct inbox *const inbox = task->inbox;
    struct task *newest = inbox->newest;
    do
        task->next_posted = newest;
    while (!atomic_compare_exchange_weak(&inbox->newest, &newest, task));
    if (newest == NULL)
        eventfd_write(inbox->bell, 1);
}

void inbox_finish_all(struct inbox *inbox)
{
    /* The bell first: a task that is posted in between then rings it again. */
    eventfd_t rings = 0;
    eventfd_read(inbox->bell, &rings);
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
    close(inbox->bell);
}
