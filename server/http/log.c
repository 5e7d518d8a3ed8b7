#include "http/log.h"

#include <errno.h>
#include <jansson.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

enum { BUFFER_BYTES = 1 << 20, LINE_BYTES = 2048, TIME_BYTES = 40 };

/* The writer sleeps this long after each write, so that a busy daemon's lines go in batches. */
#define BATCH_INTERVAL (2 * MILLISECOND)

struct log {
    enum log_style style;
    pthread_t writer;
    pthread_mutex_t lock;
    pthread_cond_t filled;
    bool closing;
    bool line_is_cut; /* whether the last write ended in mid-line; only the writer uses it */
    _Atomic uint64_t dropped;
    int filling; /* the buffer that takes lines, while the other is written */
    size_t bytes;
    char buffers[2][BUFFER_BYTES];
};

/* Returns how many bytes were written. */
static size_t write_all(const char *text, size_t bytes)
{
    size_t done = 0;
    while (done < bytes) {
        const ssize_t written = write(STDERR_FILENO, text + done, bytes - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN || errno == EINTR)
            clock_sleep(BATCH_INTERVAL);
        else
            break;
    }
    return done;
}

static void write_lines(struct log *log, const char *lines, size_t bytes)
{
    /* A line that was cut short is ended first, so that it does not spoil the next. */
    log->line_is_cut = log->line_is_cut && write_all("\n", 1) == 0;
    const size_t done = log->line_is_cut ? 0 : write_all(lines, bytes);
    log->line_is_cut |= done > 0 && lines[done - 1] != '\n';
    for (size_t i = done; i < bytes; i++)
        if (lines[i] == '\n')
            log->dropped++;
}

static void *write_batches(void *argument)
{
    struct log *const log = argument;
    for (;;) {
        pthread_mutex_lock(&log->lock);
        while (log->bytes == 0 && !log->closing)
            pthread_cond_wait(&log->filled, &log->lock);
        const char *const batch = log->buffers[log->filling];
        const size_t bytes = log->bytes;
        log->filling = !log->filling;
        log->bytes = 0;
        pthread_mutex_unlock(&log->lock);

        if (bytes == 0)
            return NULL;
        write_lines(log, batch, bytes);
        clock_sleep(BATCH_INTERVAL);
    }
}

struct log *log_open(enum log_style style)
{
    struct log *const log = calloc(1, sizeof *log);
    if (log == NULL)
        return NULL;
    log->style = style;
    pthread_mutex_init(&log->lock, NULL);
    pthread_cond_init(&log->filled, NULL);
    if (pthread_create(&log->writer, NULL, write_batches, log) != 0) {
        free(log);
        return NULL;
    }
    pthread_setname_np(log->writer, "log");
    return log;
}

void log_close(struct log *log, int64_t timeout_ns)
{
    pthread_mutex_lock(&log->lock);
    log->closing = true;
    pthread_cond_signal(&log->filled);
    pthread_mutex_unlock(&log->lock);

    const struct timespec limit = clock_time_limit(timeout_ns);
    if (pthread_timedjoin_np(log->writer, NULL, &limit) == 0)
        free(log);
    else
        pthread_detach(log->writer);
}

uint64_t log_lines_dropped(const struct log *log)
{
    return log->dropped;
}

struct line {
    size_t bytes;
    char text[LINE_BYTES];
};

__attribute__((format(printf, 2, 3))) static void add(struct line *line, const char *format, ...)
{
    const size_t space = sizeof line->text - line->bytes;
    va_list arguments;
    va_start(arguments, format);
    const int bytes = vsnprintf(line->text + line->bytes, space, format, arguments);
    va_end(arguments);
    line->bytes += MIN((size_t)bytes, space - 1);
}

static void begin(struct line *line, const struct log *log, const char *level)
{
    struct timespec now;
    struct tm day;
    char time[TIME_BYTES];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(time, sizeof time, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &day));
    const int milliseconds = (int)(now.tv_nsec / MILLISECOND);
    line->bytes = 0;
    if (log->style == LOG_JSON)
        add(line, "{\"time\":\"%s.%03dZ\",\"level\":\"%s\"", time, milliseconds, level);
    else
        add(line, "%s.%03dZ", time, milliseconds);
}

static void end(struct line *line, struct log *log)
{
    add(line, "%s\n", log->style == LOG_JSON ? "}" : "");
    pthread_mutex_lock(&log->lock);
    const bool first = log->bytes == 0;
    if (log->bytes + line->bytes <= BUFFER_BYTES) {
        memcpy(log->buffers[log->filling] + log->bytes, line->text, line->bytes);
        log->bytes += line->bytes;
    } else {
        log->dropped++;
    }
    pthread_mutex_unlock(&log->lock);
    if (first)
        pthread_cond_signal(&log->filled);
}

void log_notice(struct log *log, const char *level, const char *format, ...)
{
    char message[LINE_BYTES / 2 - 2 * TIME_BYTES]; /* leaves room for a backslash at every byte */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    struct line line;
    begin(&line, log, level);
    if (log->style == LOG_JSON) {
        json_t *const string = json_string(message);
        char *const quoted = json_dumps(string, JSON_ENCODE_ANY);
        add(&line, ",\"message\":%s", quoted != NULL ? quoted : "null");
        free(quoted);
        json_decref(string);
    } else {
        add(&line, " %s", message);
    }
    end(&line, log);
}

/* Copies as much of a caller's text as fits. Whatever could end a JSON string, split a line into
 * fields or drive a terminal is escaped as in a URL. */
static void escape(const char *text, char *plain, size_t capacity)
{
    size_t bytes = 0;
    for (; *text != '\0' && bytes + sizeof "%00" <= capacity; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (byte > ' ' && byte < 0x7f && byte != '"' && byte != '\\')
            plain[bytes++] = *text;
        else
            bytes += (size_t)snprintf(plain + bytes, sizeof "%00", "%%%02X", byte);
    }
    plain[bytes] = '\0';
}

static void add_as_json(struct line *line, const struct request_record *record)
{
    add(line,
        ",\"request_id\":\"%s\",\"client\":\"%s\",\"method\":\"%s\",\"path\":\"%s\",\"status\":%u,"
        "\"bytes\":%zu,\"sent\":%s,\"duration_ms\":%.3f",
        record->id, record->client, record->method, record->path, record->status, record->bytes,
        record->sent ? "true" : "false", in_milliseconds(record->total_ns));
    if (record->code != NULL)
        add(line, ",\"code\":\"%s\"", record->code);
    if (record->rendered)
        add(line, ",\"pixels\":%llu,\"queue_ms\":%.3f,\"render_ms\":%.3f",
            (unsigned long long)record->pixels, in_milliseconds(record->queue_ns),
            in_milliseconds(record->render_ns));
    if (record->rendered && record->read_ns != 0)
        add(line, ",\"read_ms\":%.3f", in_milliseconds(record->read_ns));
}

static void add_as_text(struct line *line, const struct request_record *record)
{
    add(line, " %s %s %s %u", record->client, record->method, record->path, record->status);
    if (record->code != NULL)
        add(line, " %s", record->code);
    add(line, ", %zu bytes%s in %.1f ms, id %s", record->bytes, record->sent ? "" : " not sent",
        in_milliseconds(record->total_ns), record->id);
}

void log_request(struct log *log, const struct request_record *record)
{
    if (log->style == LOG_OFF)
        return;
    char id[400];
    char method[32];
    char path[256];
    escape(record->id, id, sizeof id);
    escape(record->method, method, sizeof method);
    escape(record->path, path, sizeof path);
    struct request_record plain = *record;
    plain.id = id;
    plain.method = method;
    plain.path = path;

    struct line line;
    begin(&line, log, record->status >= 500 ? "error" : "info");
    if (log->style == LOG_JSON)
        add_as_json(&line, &plain);
    else
        add_as_text(&line, &plain);
    end(&line, log);
}
