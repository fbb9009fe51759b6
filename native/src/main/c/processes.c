/* Pins, and copies between processes. */
#include "natives.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define NATIVE(...) NATIVE_OF(Jni, __VA_ARGS__)

NATIVE(jlong, enterCritical, jobject array) {
  return (jlong)(uintptr_t)(*env)->GetPrimitiveArrayCritical(env, array, NULL);
}

NATIVE(void, leaveCritical, jobject array, jlong address) {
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

/*
 * The kernel reads the target from here as the system call begins. So emptying it disarms a writer that has passed its
 * check and is then stopped. The writer stores the target and its id, and then loads the error; shutGate stores the
 * error, and then empties the target and loads the id. All are sequentially consistent, so one sees the other.
 */
struct gate {
  _Atomic int32_t error;
  _Atomic int32_t writer; /* a thread's id, or 0 */
  struct iovec target;
};

NATIVE(jint, writeThroughGate, jlong address, jint pid, jlong remote, jlong local, jlong bytes) {
  static _Thread_local int32_t self;
  if (!self) self = (int32_t)syscall(SYS_gettid);
  struct gate *gate = pointer(address);
  int error = 0;
  for (jlong done = 0; done < bytes && !error;) {
    struct iovec here = {pointer(local + done), (size_t)(bytes - done)};
    gate->target = (struct iovec){pointer(remote + done), here.iov_len};
    gate->writer = self;
    if ((error = gate->error)) break;
    ssize_t moved = process_vm_writev(pid, &here, 1, &gate->target, 1, 0);
    if (moved > 0) done += moved;
    else if (moved == 0) error = gate->error ? gate->error : EFAULT;
    else if (errno != EINTR) error = errno;
  }
  gate->writer = 0;
  return error;
}

/* A thread stops and dies only outside a copy. If /proc does not tell, it counts as running. */
static int mayBeCopying(pid_t process, pid_t thread) {
  if (syscall(SYS_tgkill, process, thread, 0) != 0 && errno == ESRCH) return 0;
  char text[64];
  snprintf(text, sizeof text, "/proc/%d/task/%d/stat", process, thread);
  int file = open(text, O_RDONLY | O_CLOEXEC);
  if (file < 0) return 1;
  ssize_t length = read(file, text, sizeof text);
  close(file);
  const char *nameEnd = length > 2 ? memrchr(text, ')', (size_t)length - 2) : NULL;
  return !nameEnd || !memchr("TtZX", nameEnd[2], 4);
}

NATIVE(void, shutGate, jlong address, jint pid) {
  struct gate *gate = pointer(address);
  gate->error = ECANCELED;
  __atomic_store_n(&gate->target.iov_len, 0, __ATOMIC_SEQ_CST);
  for (int32_t writer; (writer = gate->writer) && mayBeCopying(pid, writer);) {
    nanosleep(&(struct timespec){0, 100000}, NULL);
  }
}

NATIVE(void, admit, jint pid) { prctl(PR_SET_PTRACER, (unsigned long)pid, 0, 0, 0); }

NATIVE(void, blank, jlong address, jlong bytes) {
  mmap((void *)(uintptr_t)address, (size_t)bytes, PROT_READ | PROT_WRITE,
       MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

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

NATIVE(jstring, describe, jint error) { return (*env)->NewStringUTF(env, strerror(error)); }
