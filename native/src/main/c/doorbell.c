/* The twin of io.jmpi.core.shm.Doorbell, which explains the handshake. */
#include "natives.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { DISARMED, ARMED, RUNG };

static void wake(struct doorbell *bell) {
  bell->wakeCount++;
  syscall(SYS_futex, &bell->wakeCount, FUTEX_WAKE, 1, NULL, NULL, 0);
}

static void wakeHelper(struct doorbell *bell) {
  if (atomic_exchange(&bell->state, RUNG) == ARMED) wake(bell);
}

static void wakeDozers(struct doorbell *bell) {
  uint32_t seen = bell->dozing;
  if (seen & 1 && atomic_compare_exchange_strong(&bell->dozing, &seen, seen + 1)) {
    syscall(SYS_futex, &bell->dozing, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
  }
}

void wakeIfAsleep(struct doorbell *bell) {
  wakeDozers(bell);
  if (bell->sleeping) wakeHelper(bell);
}

void ringDoorbell(struct doorbell *bell, bool urgent) {
  atomic_thread_fence(memory_order_seq_cst);
  wakeDozers(bell);
  if (urgent ? bell->state != RUNG : bell->sleeping) wakeHelper(bell);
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
  if (!quiet) atomic_thread_fence(memory_order_seq_cst); /* for the frames of senders that only saw RUNG */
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
