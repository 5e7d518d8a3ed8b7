/* Socket addresses, to and from the form HOST:PORT or [IPV6]:PORT. */
#ifndef SERVER_BASE_ADDRESS_H
#define SERVER_BASE_ADDRESS_H

#include <netinet/in.h>

#include "radial/error.h"

struct address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
    socklen_t bytes;
};

enum { ADDRESS_TEXT_BYTES = INET6_ADDRSTRLEN + sizeof "[]:65535" };

bool address_parse(const char *text, struct address *address, struct error *error);
void address_format(const struct address *address, char text[ADDRESS_TEXT_BYTES]);
bool address_is_loopback(const struct address *address);

#endif
