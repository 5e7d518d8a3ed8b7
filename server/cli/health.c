#include "cli/commands.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { TIMEOUT_S = 3 };

/* A daemon that listens on every address is reached on loopback. */
static struct address reachable(struct address address)
{
    if (address.any.sa_family == AF_INET && address.v4.sin_addr.s_addr == htonl(INADDR_ANY))
        address.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (address.any.sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&address.v6.sin6_addr))
        address.v6.sin6_addr = in6addr_loopback;
    return address;
}

/* Fills as much of `reply` as comes. On failure, errno says why. */
static bool get_readyz(int connection, const struct address *address, char *reply, size_t capacity)
{
    static const char request[] = "GET /readyz HTTP/1.0\r\n\r\n";
    const struct timeval timeout = {.tv_sec = TIMEOUT_S};
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    return connect(connection, &address->any, address->bytes) == 0 &&
           send(connection, request, strlen(request), MSG_NOSIGNAL) > 0 &&
           recv(connection, reply, capacity, MSG_WAITALL) >= 0;
}

bool command_health(const struct options *options, struct error *error)
{
    const struct address address = reachable(options->settings.listen);
    char name[ADDRESS_TEXT_BYTES];
    address_format(&address, name);

    char reply[4096] = "";
    const int connection = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const bool answered =
        connection >= 0 && get_readyz(connection, &address, reply, sizeof reply - 1);
    const int cause = errno == EAGAIN || errno == EINPROGRESS ? ETIMEDOUT : errno;
    if (connection >= 0)
        close(connection);
    if (!answered)
        return fail(error, ERROR_UNAVAILABLE, "No answer from %s: %s.", name, strerror(cause));

    char status[4] = "";
    const char *const headers_end = strstr(reply, "\r\n\r\n");
    if (sscanf(reply, "HTTP/%*s %3s", status) != 1 || headers_end == NULL)
        return fail(error, ERROR_UNAVAILABLE, "The answer from %s is not HTTP.", name);
    const char *const body = headers_end + strlen("\r\n\r\n");
    if (strcmp(status, "200") != 0)
        return fail(error, ERROR_UNAVAILABLE, "%s is not ready: %s %.*s", name, status,
                    (int)strcspn(body, "\r\n"), body);
    fputs(body, stdout);
    return true;
}
