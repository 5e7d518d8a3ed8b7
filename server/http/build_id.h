/* Tells this build of the program from every other, even one with the same version. */
#ifndef SERVER_HTTP_BUILD_ID_H
#define SERVER_HTTP_BUILD_ID_H

enum { BUILD_ID_CHARACTERS = 40 };

/* Writes the ELF build ID in hexadecimal. It is the linker's hash of the program, so every copy of
 * one build has the same, stripped or not. */
void build_id_read(char id[BUILD_ID_CHARACTERS + 1]);

#endif
