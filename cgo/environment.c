// A job script that copies an unset variable leaves OMP_NUM_THREADS empty. LLVM's OpenMP then reads a count that it
// never stored, and may abort. So a blank value is removed.
#include <stdlib.h>
#include <string.h>

extern char **environ;

static void unset_blank_threads(int argc, char **argv, char **environment) {
  environ = environment;  // libc has yet to do this
  const char *threads = getenv("OMP_NUM_THREADS");
  if (threads && !threads[strspn(threads, " \t")]) unsetenv("OMP_NUM_THREADS");
}

// Only this section runs before the constructors of shared libraries, where GNU's OpenMP reads its variables.
__attribute__((section(".preinit_array"), used)) static void (*const at_start)(int, char **, char **) = unset_blank_threads;
