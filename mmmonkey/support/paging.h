/* Asking the system to read some mapped pages from the disk, without waiting for them. */
#ifndef MMMONKEY_PAGING_H
#define MMMONKEY_PAGING_H

#include <stddef.h>

#ifdef _WIN32
#include <windows.h>
static void read_soon(const void *start, size_t size) {
    WIN32_MEMORY_RANGE_ENTRY range = {(void *)start, size};
    PrefetchVirtualMemory(GetCurrentProcess(), 1, &range, 0);
}
/* Windows does not count disk reads separately, so every first access is assumed to be one. */
static long disk_reads(void) {
    static long calls;
    return ++calls;
}
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
static void read_soon(const void *start, size_t size) {
    size_t inside = (size_t)start % (size_t)sysconf(_SC_PAGESIZE); /* its pages may be larger */
    madvise((char *)start - inside, inside + size, MADV_WILLNEED);
}
/* Return a counter that rises when this process reads from disk, but not from the page cache. */
static long disk_reads(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) ? 0 : usage.ru_majflt + usage.ru_inblock;
}
#endif

#endif
