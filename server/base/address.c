#include "base/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_port(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return digits >= 1 && digits <= 5 && text[digits] == '\0' && strtol(text, NULL, 10) <= 65535;
}

static bool resolve(const char *host, const char *port, struct address *address,
                    struct error *error)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    const int status = getaddrinfo(host, port, &hints, &found);
    if (status != 0 || found == NULL)
        return fail(error, ERROR_BAD_PARAMETER, "names a host that cannot be found (%s)",
                    gai_strerror(status));

    /* Where localhost has both kinds of address, every client tries the IPv4 one. */
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *each = found; each != NULL; each = each->ai_next)
        if (each->ai_family == AF_INET && chosen->ai_family != AF_INET)
            chosen = each;
    address->bytes = MIN(chosen->ai_addrlen, (socklen_t)sizeof address->v6);
    memcpy(&address->v6, chosen->ai_addr, address->bytes);
    freeaddrinfo(found);
    return true;
}

bool address_parse(const char *text, struct address *address, struct error *error)
{
    const char *const colon = strrchr(text, ':');
    const bool bracketed = colon != NULL && text[0] == '[' && colon[-1] == ']';
    if (colon == NULL || colon == text || !is_port(colon + 1) ||
        (!bracketed && strchr(text, ':') != colon))
        return fail(error, ERROR_BAD_PARAMETER,
                    "must be HOST:PORT, such as 127.0.0.1:8080, 0.0.0.0:8080 or [::1]:8080");

    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * bracketed, text + bracketed);
    return resolve(host, colon + 1, address, error);
}

void address_format(const struct address *address, char text[ADDRESS_TEXT_BYTES])
{
    char host[INET6_ADDRSTRLEN] = "";
    if (address->any.sa_family == AF_INET6) {
        inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host);
        snprintf(text, ADDRESS_TEXT_BYTES, "[%s]:%hu", host, ntohs(address->v6.sin6_port));
    } else {
        inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host);
        snprintf(text, ADDRESS_TEXT_BYTES, "%s:%hu", host, ntohs(address->v4.sin_port));
    }
}

bool address_is_loopback(const struct address *address)
{
    const struct in6_addr *const v6 = &address->v6.sin6_addr;
    if (address->any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(v6) ||
               (IN6_IS_ADDR_V4MAPPED(v6) && v6->s6_addr[12] == IN_LOOPBACKNET);
    return ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}
