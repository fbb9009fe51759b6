/* What the library's files share. The Java classes of io.jmpi.jni document the natives. */
#ifndef JMPI_NATIVES_H
#define JMPI_NATIVES_H

#define _GNU_SOURCE
#include <jni.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NATIVE_OF(class, type, name, ...)                                                        \
  JNIEXPORT type JNICALL Java_io_jmpi_jni_##class##_##name(JNIEnv *env __attribute__((unused)), \
                                                           jclass owner __attribute__((unused)), ##__VA_ARGS__)

/* The constants of ArrayAccess. */
enum kind { BYTE, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE };

static inline int elementBytes(enum kind kind) { return 1 << (0x3232110 >> 4 * kind & 3); }

/* The constant of SharedMemory. */
#define UNMET (INT64_MIN + 1)

static inline void *pointer(jlong address) { return (void *)(uintptr_t)address; }

/* memcpy, for lines that another core has just touched. */
void copyLines(char *to, const char *from, size_t bytes);

/* Offsets and lengths are in bytes. The caller has checked that they cover whole elements of the array. */
void copyFromArray(JNIEnv *env, jarray array, enum kind kind, jlong offset, void *to, jlong bytes);
void copyToArray(JNIEnv *env, const void *from, jarray array, enum kind kind, jlong offset, jlong bytes);

/* The array's elements, which stay in place until unpin; or NULL, if that is not allowed or not worth it for so few bytes. */
char *pinFor(JNIEnv *env, jarray array, jlong bytes);
void unpin(JNIEnv *env, jarray array, char *elements, jint mode);

/* copyFromArray, but for its unpin. That fences, and so waits for the data's lines; their frame should go first. */
void *startCopyFromArray(JNIEnv *env, jarray array, enum kind kind, jlong offset, void *to, jlong bytes);

/* into = left op right, for an operator of Boards. */
void reduce(int operator, enum kind kind, const char *left, const char *right, char *into, size_t bytes);

/* See io.jmpi.core.shm.Doorbell. */
struct doorbell {
  _Alignas(128) _Atomic int32_t sleeping;
  _Atomic uint32_t dozing;
  _Alignas(128) _Atomic int32_t state;
  _Atomic int32_t polling;
  _Alignas(128) _Atomic int32_t wakeCount;
  /* What the owner's threads have learnt of yielding. */
  _Alignas(64) _Atomic int64_t dozeUntil;
  _Atomic int32_t debt;
  _Atomic bool mayDoze, displaced;
};
_Static_assert(sizeof(struct doorbell) == 384, "Doorbell.BYTES");

/* A peer's call after it has published something. */
void ringDoorbell(struct doorbell *bell, bool urgent);

/* The same for what is not urgent, after a fence. */
void wakeIfAsleep(struct doorbell *bell);

/* Whether a frame waits in the inbox or in one of these lanes. */
bool hasFrame(void *inbox, uint64_t lanes);

/*
 * Spins, and then yields or dozes, until it should stop or the time is up. Returns whether the rank's last yield let another
 * thread run. The test is told how long the wait has lasted, or the greatest number once the thread dozes.
 */
bool idle(struct doorbell *bell, bool (*shouldStop)(void *subject, int64_t waitedNanos), void *subject, int spinNanos, int nanos);

static inline void spinWait(void) {
#if defined __x86_64__
  __builtin_ia32_pause();
#elif defined __aarch64__
  __asm__ volatile("isb");
#endif
}

/* A spin that lasts for some nanoseconds. It reads the clock only after the first turns, and then seldom. */
struct spin {
  int64_t nanos, end;
  unsigned turns;
};

int64_t clockNanos(void);

static inline bool spinOn(struct spin *spin) {
  if (spin->nanos <= 0) return false;
  spinWait();
  if (++spin->turns % 32) return true;
  if (spin->turns == 32) spin->end = clockNanos() + spin->nanos;
  return clockNanos() < spin->end;
}

static inline void prefetchForWriting(const char *line, int lines) {
  for (; lines > 0; lines--, line += 64) {
#ifdef __x86_64__
    __asm__ volatile("prefetchw %0" : : "m"(*line)); /* the builtin needs a -march to prefetch for writing */
#else
    __builtin_prefetch(line, 1);
#endif
  }
}

#endif
