/* The order in which the queue starts tasks. */
#include <poll.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>

#include "queue/queue.h"

#include <cmocka.h>

/* Runs until the test lets it end. */
struct held_task {
    struct task task;
    sem_t started, may_end;
    bool yields_key; /* its first run gives up its key, and asks for a second */
    bool finished;
};

struct fixture {
    struct engine *engine;
    struct queue *queue;
    struct inbox inbox;
};

static bool run(void *context, struct renderer *renderer)
{
    (void)renderer;
    struct held_task *const held = context;
    sem_post(&held->started);
    sem_wait(&held->may_end);
    if (!held->yields_key || held->task.exclusion_key == 0)
        return true;
    held->task.exclusion_key = 0;
    return false;
}

static void finish(void *context, bool ran)
{
    (void)ran;
    ((struct held_task *)context)->finished = true;
}

static void open_fixture(struct fixture *fixture, uint32_t any, uint32_t only_small)
{
    struct error error;
    fixture->engine = engine_open(&(struct engine_options){BACKEND_CPU, .threads = 1}, &error);
    fixture->queue = queue_new(100);
    assert_true(inbox_open(&fixture->inbox));
    assert_true(queue_start(fixture->queue, (struct worker_counts){any, only_small, 1},
                            fixture->engine, &error));
}

static void close_fixture(struct fixture *fixture)
{
    assert_true(queue_close(fixture->queue, SECOND));
    inbox_close(&fixture->inbox);
    engine_close(fixture->engine);
}

static void submit(struct fixture *fixture, struct held_task *held, double cost_ms, uint64_t key)
{
    held->task = (struct task){.exclusion_key = key,
                               .run = run,
                               .inbox = &fixture->inbox,
                               .finish = finish,
                               .context = held};
    sem_init(&held->started, 0, 0);
    sem_init(&held->may_end, 0, 0);
    task_set_cost(&held->task, cost_ms * MILLISECOND, LANE_BIG);
    queue_submit(fixture->queue, &held->task);
}

static void assert_starts(struct held_task *held)
{
    const struct timespec limit = clock_time_limit(60 * SECOND);
    assert_int_equal(sem_timedwait(&held->started, &limit), 0);
}

static void end(struct fixture *fixture, struct held_task *held)
{
    sem_post(&held->may_end);
    while (!held->finished) {
        assert_int_equal(poll(&(struct pollfd){fixture->inbox.event_fd, POLLIN}, 1, 60000), 1);
        inbox_finish_all(&fixture->inbox);
    }
}

static void assert_load(struct fixture *fixture, uint32_t running, uint32_t waiting)
{
    const struct queue_load load = queue_load(fixture->queue);
    assert_int_equal(load.running, running);
    assert_int_equal(load.waiting, waiting);
}

static void small_tasks_go_cheapest_first_and_equal_ones_in_order(void **state)
{
    (void)state;
    static const double costs_ms[] = {5, 4, 9, 0.1, 4, 0.1, 1};
    static const size_t order[] = {0, 3, 5, 6, 1, 4, 2};
    struct held_task tasks[COUNT_OF(order)] = {0};
    struct fixture fixture;
    open_fixture(&fixture, 0, 1);
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        submit(&fixture, &tasks[i], costs_ms[i], 0);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_starts(&tasks[order[i]]);
        end(&fixture, &tasks[order[i]]);
    }
    close_fixture(&fixture);
}

static void tasks_with_one_key_take_turns_and_hold_no_worker_meanwhile(void **state)
{
    (void)state;
    struct held_task first = {.yields_key = true}, big = {0}, small = {0}, other = {0};
    struct fixture fixture;
    open_fixture(&fixture, 3, 1);
    submit(&fixture, &first, 50, 7);
    submit(&fixture, &big, 50, 7);
    submit(&fixture, &small, 1, 7);
    submit(&fixture, &other, 50, 8);
    assert_starts(&first);
    assert_starts(&other);
    assert_load(&fixture, 2, 2);
    end(&fixture, &other);
    assert_load(&fixture, 1, 2);

    /* Its second run has no key, so an idle worker starts one of the others beside it. */
    sem_post(&first.may_end);
    assert_starts(&first);
    assert_starts(&big);
    assert_load(&fixture, 2, 1);
    end(&fixture, &big);
    assert_starts(&small);
    end(&fixture, &small);
    end(&fixture, &first);
    close_fixture(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_tasks_go_cheapest_first_and_equal_ones_in_order),
        cmocka_unit_test(tasks_with_one_key_take_turns_and_hold_no_worker_meanwhile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
