/* Lets a library that is built against a newer glibc load on 2.34 (RHEL 9, Amazon Linux 2023). The linker sends the
 * three calls that would need 2.35 here; see belay_seal in cmake/Compiler.cmake. */

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage): the linker and
 * glibc choose these names */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>

/* The older versions are the same code behind System V's error handling. */
double old_hypot(double x, double y);
float old_hypotf(float x, float y);
#ifdef __aarch64__
#define FIRST_GLIBC "GLIBC_2.17"
#else
#define FIRST_GLIBC "GLIBC_2.2.5"
#endif
__asm__(".symver old_hypot, hypot@" FIRST_GLIBC);
__asm__(".symver old_hypotf, hypotf@" FIRST_GLIBC);

double __wrap_hypot(double x, double y) { return old_hypot(x, y); }
float __wrap_hypotf(float x, float y) { return old_hypotf(x, y); }

#if __GLIBC_PREREQ(2, 35)

struct search {
  uintptr_t address;
  uintptr_t frames; /* the index of the unwinding tables of the object that holds the address, or 0 */
};

static int search_object(struct dl_phdr_info* object, size_t size, void* data) {
  (void)size;
  struct search* search = data;
  bool holds_address = false;
  uintptr_t frames = 0;
  for (size_t i = 0; i < object->dlpi_phnum; ++i) {
    const ElfW(Phdr)* segment = &object->dlpi_phdr[i];
    const uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz) {
      holds_address = true;
    } else if (segment->p_type == PT_GNU_EH_FRAME) {
      frames = start;
    }
  }
  if (holds_address) {
    search->frames = frames;
  }
  return holds_address;
}

/* Called only by the static libgcc, as an exception unwinds, which reads only dlfo_eh_frame. Walking the loaded objects
 * is what libgcc itself does where glibc is older. */
int __wrap__dl_find_object(void* address, struct dl_find_object* result) {
  struct search search = {(uintptr_t)address, 0};
  if (dl_iterate_phdr(search_object, &search) == 0) {
    return -1;
  }
  *result = (struct dl_find_object){.dlfo_eh_frame = (void*)search.frames}; /* NOLINT(performance-no-int-to-ptr) */
  return 0;
}

#endif
/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage) */
