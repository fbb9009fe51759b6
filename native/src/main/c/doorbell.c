/* The twin of io.jmpi.core.shm.Doorbell, which explains the handshake. */
#include "natives.h"

#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { DISARMED, ARMED, RUNG };

struct doorbell {
  _Alignas(128) _Atomic int32_t sleeping;
  _Alignas(128) _Atomic int32_t state;
  _Atomic int32_t polling;
  _Alignas(128) _Atomic int32_t wakeCount;
};

int64_t clockNanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

bool isSleeping(const void *doorbell) { return ((const struct doorbell *)doorbell)->sleeping; }

static void wake(struct doorbell *bell) {
  bell->wakeCount++;
  syscall(SYS_futex, &bell->wakeCount, FUTEX_WAKE, 1, NULL, NULL, 0);
}

void ringDoorbell(void *doorbell, bool urgent) {
  struct doorbell *bell = doorbell;
  if (!urgent) {
    atomic_thread_fence(memory_order_seq_cst);
    if (!bell->sleeping) return;
  }
  if (atomic_exchange(&bell->state, RUNG) == ARMED) wake(bell);
}

static void setSleeping(struct doorbell *bell, bool sleeping) {
  if (bell->sleeping != sleeping) {
    bell->sleeping = sleeping;
    atomic_thread_fence(memory_order_seq_cst);
  }
}

NATIVE_OF(SharedMemory, void, ring, jlong doorbell, jboolean urgent) { ringDoorbell(pointer(doorbell), urgent); }

NATIVE_OF(SharedMemory, jboolean, arm, jlong doorbell, jboolean forAnything) {
  struct doorbell *bell = pointer(doorbell);
  bool quiet = bell->state == ARMED || atomic_exchange(&bell->state, ARMED) != RUNG;
  setSleeping(bell, forAnything);
  return quiet;
}

NATIVE_OF(SharedMemory, void, disarm, jlong doorbell) {
  struct doorbell *bell = pointer(doorbell);
  int32_t armed = ARMED;
  setSleeping(bell, false);
  if (bell->state == ARMED) atomic_compare_exchange_strong(&bell->state, &armed, DISARMED);
}

NATIVE_OF(SharedMemory, void, wake, jlong doorbell) { wake(pointer(doorbell)); }

NATIVE_OF(SharedMemory, jint, sleep, jlong doorbell, jint seen, jlong nanos) {
  struct doorbell *bell = pointer(doorbell);
  struct timespec timeout = {nanos / 1000000000, nanos % 1000000000};
  syscall(SYS_futex, &bell->wakeCount, FUTEX_WAIT, seen, &timeout, NULL, 0);
  return bell->wakeCount;
}
