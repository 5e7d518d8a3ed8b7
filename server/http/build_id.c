#include "http/build_id.h"

#include <link.h>
#include <nettle/base16.h>
#include <string.h>

#include "radial/portable.h"

/* Looks through one segment of notes. Each is a header, an owner's name and a value. */
static void find_in_notes(const uint8_t *at, size_t bytes, size_t alignment, char *id)
{
    for (const uint8_t *const end = at + bytes; at < end;) {
        ElfW(Nhdr) note;
        memcpy(&note, at, sizeof note);
        const uint8_t *const value = at + ROUND_UP(sizeof note + note.n_namesz, alignment);
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(at + sizeof note, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
            base16_encode_update(id, MIN(note.n_descsz, BUILD_ID_CHARACTERS / 2), value);
        at = value + ROUND_UP(note.n_descsz, alignment);
    }
}

/* The program comes before its libraries, so this ends the iteration. */
static int visit_program(struct dl_phdr_info *program, size_t info_bytes, void *id)
{
    (void)info_bytes;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *const segment = &program->dlpi_phdr[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
        const uint8_t *const start = (const uint8_t *)(program->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE)
            find_in_notes(start, segment->p_memsz, MAX(segment->p_align, 4), id);
    }
    return 1;
}

void build_id_read(char id[BUILD_ID_CHARACTERS + 1])
{
    memset(id, 0, BUILD_ID_CHARACTERS + 1);
    dl_iterate_phdr(visit_program, id);
}
