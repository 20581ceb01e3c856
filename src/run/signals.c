#include "run/signals.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t received;

static void note_signal(int number)
{
    received = number;
}

void signals_install(void)
{
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* A write beyond the limit on a file's size then fails like any other. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    /* A second Ctrl-C ends the program at once. */
    action.sa_flags |= SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
}

int signals_received(void)
{
    return received;
}
