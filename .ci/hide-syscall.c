// Preloaded, it closes /proc/PID/syscall and /proc/PID/mem as Yama does, on a kernel that has no Yama.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdarg.h>

int open64(const char* path, int flags, ...) {
    if (fnmatch("/proc/[0-9]*/syscall", path, 0) == 0 || fnmatch("/proc/[0-9]*/mem", path, 0) == 0) {
        errno = EPERM;
        return -1;
    }
    va_list rest;
    va_start(rest, flags);
    mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openat64(AT_FDCWD, path, flags, mode);
}
