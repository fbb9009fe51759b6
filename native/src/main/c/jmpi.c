/* The natives of io.jmpi.jni.Jni, which documents them. */
#define _GNU_SOURCE
#include <errno.h>
#include <jni.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define NATIVE(type, name, ...)                                                  \
  JNIEXPORT type JNICALL Java_io_jmpi_jni_Jni_##name(JNIEnv *env __attribute__((unused)), \
                                                     jclass owner __attribute__((unused)), ##__VA_ARGS__)

static void *pointer(jlong address) { return (void *)(uintptr_t)address; }

NATIVE(jlong, pin, jobject array) { return (jlong)(uintptr_t)(*env)->GetPrimitiveArrayCritical(env, array, NULL); }

NATIVE(void, unpin, jobject array, jlong address) {
  (*env)->ReleasePrimitiveArrayCritical(env, array, pointer(address), JNI_ABORT);
}

NATIVE(jboolean, pinsInPlace, jobject array) {
  void *first = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  void *second = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  if (second) (*env)->ReleasePrimitiveArrayCritical(env, array, second, JNI_ABORT);
  if (first) (*env)->ReleasePrimitiveArrayCritical(env, array, first, JNI_ABORT);
  return first && first == second;
}

NATIVE(jint, copy, jint pid, jlong remote, jlong local, jlong bytes, jboolean toRemote) {
  for (jlong done = 0; done < bytes;) {
    struct iovec here = {pointer(local + done), (size_t)(bytes - done)};
    struct iovec there = {pointer(remote + done), (size_t)(bytes - done)};
    ssize_t moved =
        toRemote ? process_vm_writev(pid, &here, 1, &there, 1, 0) : process_vm_readv(pid, &here, 1, &there, 1, 0);
    if (moved > 0) done += moved;
    else if (moved == 0) return EFAULT;
    else if (errno != EINTR) return errno;
  }
  return 0;
}

NATIVE(void, allowCopies) { prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0); }

NATIVE(void, shortenSlice, jlong nanos) {
  /* The kernel's struct sched_attr, for which the C library has no header. */
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime, deadline, period;
  } attributes = {0};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0 && attributes.policy == SCHED_OTHER) {
    attributes.runtime = (uint64_t)nanos;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
  }
}

NATIVE(void, prefetchForWriting, jlong address, jint lines) {
  for (const char *line = pointer(address); lines > 0; lines--, line += 64) {
#ifdef __x86_64__
    __asm__ volatile("prefetchw %0" : : "m"(*line)); /* the builtin needs a -march to prefetch for writing */
#else
    __builtin_prefetch(line, 1);
#endif
  }
}

NATIVE(jstring, describe, jint error) { return (*env)->NewStringUTF(env, strerror(error)); }

NATIVE(void, futexWait, jlong address, jint expected, jlong nanos) {
  struct timespec timeout = {nanos / 1000000000, nanos % 1000000000};
  syscall(SYS_futex, pointer(address), FUTEX_WAIT, expected, &timeout, NULL, 0);
}

NATIVE(void, futexWake, jlong address) { syscall(SYS_futex, pointer(address), FUTEX_WAKE, 1, NULL, NULL, 0); }
