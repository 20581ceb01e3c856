#include "job/signals.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

#include "base/memory.h"

static const struct {
    int number;
    const char *name;
} stopping[] = {{SIGUSR1, "SIGUSR1"},
                {SIGUSR2, "SIGUSR2"},
                {SIGTERM, "SIGTERM"},
                {SIGINT, "SIGINT"},
                {SIGHUP, "SIGHUP"},
                {SIGXCPU, "SIGXCPU"},
                {SIGPIPE, "the closing of its output"}};

static volatile sig_atomic_t received;
static bool is_under_nohup;

/* SIGPIPE may also come from one of MPI's sockets. */
static bool has_lost_its_reader(void)
{
    int saved = errno;
    struct pollfd outputs[] = {{.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    bool lost = poll(outputs, COUNT_OF(outputs), 0) > 0;
    errno = saved;
    return lost;
}

static void note_signal(int number)
{
    if (number != SIGPIPE || has_lost_its_reader())
        received = number;
}

void signals_note_inherited(void)
{
    struct sigaction present;
    is_under_nohup = sigaction(SIGHUP, NULL, &present) == 0 && present.sa_handler == SIG_IGN;
}

void signals_install(void)
{
    for (size_t k = 0; k < COUNT_OF(stopping); k++) {
        int number = stopping[k].number;
        /* A second Ctrl-C ends the program at once. */
        struct sigaction action = {.sa_handler = note_signal,
                                   .sa_flags = SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0)};
        sigemptyset(&action.sa_mask);
        if (number == SIGHUP && is_under_nohup)
            action.sa_handler = SIG_IGN;
        sigaction(number, &action, NULL);
    }
    /* A write beyond the limit on a file's size then fails like any other. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

int signals_received(void)
{
    return received;
}

const char *signal_name(int number)
{
    for (size_t k = 0; k < COUNT_OF(stopping); k++)
        if (stopping[k].number == number)
            return stopping[k].name;
    return "a signal";
}
