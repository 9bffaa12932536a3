#include "cli/launch/job.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/memory.h"

/* What users and batch systems send to a job. */
static const int passed_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                     SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};

static int spawn(char *const *program, const sigset_t *mask, pid_t *child) {
    posix_spawnattr_t attributes;
    int failure = posix_spawnattr_init(&attributes);
    if (failure) return failure;
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    failure = posix_spawnp(child, program[0], NULL, &attributes, program, environ);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* A key at the terminal has reached the job already, and mpirun takes a second Ctrl-C as the order
 * to quit without cleaning up. */
static bool is_from_keyboard(const siginfo_t *info) {
    return info->si_code == SI_KERNEL && (info->si_signo == SIGINT || info->si_signo == SIGQUIT);
}

int job_watch(char *const *program, int *status, bool *signalled) {
    sigset_t awaited, before, none;
    sigemptyset(&none);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++) sigaddset(&awaited, passed_signals[i]);
    signal(SIGCHLD, SIG_DFL); /* if it were inherited as ignored, the status would be lost */
    sigprocmask(SIG_BLOCK, &awaited, &before);
    pid_t child;
    const int failure = spawn(program, &none, &child);
    while (!failure && waitpid(child, status, WNOHANG) == 0) {
        siginfo_t info;
        const int received = sigwaitinfo(&awaited, &info);
        if (received <= 0 || received == SIGCHLD) continue;
        *signalled = true;
        if (!is_from_keyboard(&info)) kill(child, received);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return failure;
}

int job_run(char *const *program, int *status) {
    bool signalled;
    return job_watch(program, status, &signalled);
}

int job_exit_status(int status) {
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* the job's core file is the one to keep */
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool program_find(const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s", name);
    if (strchr(name, '/')) return is_program(path);
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/usr/bin:/bin";; at++) {
        const int length = (int)strcspn(at, ":");
        snprintf(path, PATH_MAX, "%.*s/%s", length ? length : 1, length ? at : ".", name);
        if (is_program(path)) return true;
        if (!*(at += length)) return false;
    }
}
