/* Preloaded into the runner, this makes one call go wrong.
 *
 * FAULT_CALLS is "files" or "memory", and FAULT_AT the number of the call, from 1. FAULT_MODE is "fail", "full" (it and
 * all later writes fail) or "kill". When the fault happens, a line about it goes to stderr. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum Calls : char { kNone, kFiles = 'f', kMemory = 'm' };

static enum Calls chosen;
static long fault_at;
static const char* mode;
static atomic_long calls;

[[gnu::constructor]] static void read_settings(void) {
  const char* const kind = getenv("FAULT_CALLS");
  const char* const at = getenv("FAULT_AT");
  mode = getenv("FAULT_MODE");
  if (kind == nullptr || at == nullptr || mode == nullptr) return;
  fault_at = strtol(at, nullptr, 10);
  chosen = (enum Calls)kind[0];
}

static bool fails(enum Calls kind, bool writes, const char* line) {
  if (kind != chosen) return false;
  const long number = ++calls;
  const bool is_full = strcmp(mode, "full") == 0;
  if (number != fault_at && !(is_full && writes && number > fault_at)) return false;
  syscall(SYS_write, STDERR_FILENO, line, strlen(line));
  if (strcmp(mode, "kill") == 0) kill(getpid(), SIGKILL);
  errno = kind == kMemory ? ENOMEM : is_full ? ENOSPC : EIO;
  return true;
}

/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier,
 * readability-inconsistent-declaration-parameter-name) */
#define FAULTY(type, name, counts, writes, parameters, arguments)           \
  type name parameters {                                                    \
    if ((counts) && fails(kFiles, writes, "fault: " #name "\n")) return -1; \
    return ((typeof(&name))dlsym(RTLD_NEXT, #name))arguments;               \
  }

FAULTY(ssize_t, write, file > STDERR_FILENO, true, (int file, const void* bytes, size_t size), (file, bytes, size))
FAULTY(ssize_t, pwrite, true, true, (int file, const void* bytes, size_t size, off_t at), (file, bytes, size, at))
FAULTY(ssize_t, pwrite64, true, true, (int file, const void* bytes, size_t size, off_t at), (file, bytes, size, at))
FAULTY(ssize_t, copy_file_range, true, true,
       (int from, off_t* from_at, int to, off_t* to_at, size_t size, unsigned flags),
       (from, from_at, to, to_at, size, flags))
FAULTY(int, fsync, true, false, (int file), (file))
FAULTY(int, fdatasync, true, false, (int file), (file))
FAULTY(int, linkat, true, false, (int from, const char* name, int to, const char* link, int flags),
       (from, name, to, link, flags))
FAULTY(int, rename, true, false, (const char* from, const char* to), (from, to))
FAULTY(int, unlink, true, false, (const char* path), (path))

extern void* __libc_malloc(size_t size);

void* malloc(size_t size) { return fails(kMemory, false, "fault: malloc\n") ? nullptr : __libc_malloc(size); }

void* mmap(void* at, size_t size, int protection, int flags, int file, off_t offset) {
  return fails(kMemory, false, "fault: mmap\n") ? MAP_FAILED : mmap64(at, size, protection, flags, file, offset);
}
/* NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier,
 * readability-inconsistent-declaration-parameter-name) */
