/* Prints the CPUs of each OpenMP thread, and then those of a child. */
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void show(const char *who, int number) {
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    printf("%s%d %d%d\n", who, number, !!CPU_ISSET(0, &cpus), !!CPU_ISSET(1, &cpus));
    fflush(stdout);
}

int main(void) {
#pragma omp parallel
    show("thread", omp_get_thread_num());
    if (fork() == 0) show("child", 0);
    wait(NULL);
    return 0;
}
