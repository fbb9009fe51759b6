/*
 * A library to preload. It prints whom the process admits to Yama. With HOLD_WRITE set, it holds the first long write
 * to another process just before the system call, says so, and then stops ("stop"), dies ("die") or dawdles ("slow").
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

int prctl(int option, ...) {
    unsigned long words[4];
    va_list rest;
    va_start(rest, option);
    for (int i = 0; i < 4; i++) words[i] = va_arg(rest, unsigned long);
    va_end(rest);
    if (option == PR_SET_PTRACER) dprintf(1, "%d admits %ld\n", getpid(), (long)words[0]);
    return (int)syscall(SYS_prctl, option, words[0], words[1], words[2], words[3]);
}

ssize_t process_vm_writev(pid_t pid, const struct iovec *local, unsigned long locals, const struct iovec *remote,
                          unsigned long remotes, unsigned long flags) {
    static int held;
    const char *how = getenv("HOLD_WRITE");
    struct iovec begun = *remote;
    if (how && local->iov_len > 4096 && !held++) {
        FILE *sign = fopen(getenv("HELD_FILE"), "w");
        if (sign) fclose(sign);
        if (strcmp(how, "slow") == 0) {
            while (__atomic_load_n(&remote->iov_len, __ATOMIC_SEQ_CST) != 0) usleep(1000); /* until it is revoked */
            usleep(200000);
            remote = &begun; /* as the kernel has its own copy once the call has begun */
        } else {
            raise(strcmp(how, "stop") == 0 ? SIGSTOP : SIGKILL);
        }
    }
    return syscall(SYS_process_vm_writev, pid, local, locals, remote, remotes, flags);
}
