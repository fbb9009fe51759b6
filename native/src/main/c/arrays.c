/* Copies between Java arrays and native memory. */
#include "natives.h"

#include <string.h>

/* A pin costs one more call into the JVM, whose own copy moves only one element at a time. */
#define PINNED_FROM_BYTES 1024

static bool pins;

NATIVE_OF(ArrayAccess, void, allowBriefPins) { pins = true; }

#ifdef __x86_64__
__attribute__((target("avx2"))) static void copyVectors(char *to, const char *from, size_t bytes) {
  typedef char __attribute__((vector_size(32), aligned(1), may_alias)) vector;
  for (; bytes >= 2 * sizeof(vector); bytes -= 2 * sizeof(vector), from += 2 * sizeof(vector), to += 2 * sizeof(vector)) {
    vector low = ((const vector *)from)[0], high = ((const vector *)from)[1];
    ((vector *)to)[0] = low;
    ((vector *)to)[1] = high;
    __asm__ volatile(""); /* or the compiler calls memcpy */
  }
  if (bytes) memcpy(to, from, bytes);
}
#endif

/* The C library copies some KiB with one string instruction, which on AMD takes 5 to 30% longer, by alignment. */
void copyLines(char *to, const char *from, size_t bytes) {
#ifdef __x86_64__
  if (__builtin_cpu_is("amd") && __builtin_cpu_supports("avx2")) {
    copyVectors(to, from, bytes);
    return;
  }
#endif
  memcpy(to, from, bytes);
}

#define REGION(verb, env, array, kind, offset, memory, bytes)                                                  \
  switch (kind) {                                                                                              \
    case BYTE: (*env)->verb##ByteArrayRegion(env, array, (jsize)offset, (jsize)bytes, memory); break;          \
    case CHAR: (*env)->verb##CharArrayRegion(env, array, offset >> 1, bytes >> 1, memory); break;              \
    case SHORT: (*env)->verb##ShortArrayRegion(env, array, offset >> 1, bytes >> 1, memory); break;            \
    case INT: (*env)->verb##IntArrayRegion(env, array, offset >> 2, bytes >> 2, memory); break;                \
    case LONG: (*env)->verb##LongArrayRegion(env, array, offset >> 3, bytes >> 3, memory); break;              \
    case FLOAT: (*env)->verb##FloatArrayRegion(env, array, offset >> 2, bytes >> 2, memory); break;            \
    case DOUBLE: (*env)->verb##DoubleArrayRegion(env, array, offset >> 3, bytes >> 3, memory); break;          \
  }

char *pinFor(JNIEnv *env, jarray array, jlong bytes) {
  return bytes >= PINNED_FROM_BYTES && pins ? (*env)->GetPrimitiveArrayCritical(env, array, NULL) : NULL;
}

void *startCopyFromArray(JNIEnv *env, jarray array, enum kind kind, jlong offset, void *to, jlong bytes) {
  char *elements = pinFor(env, array, bytes);
  if (elements) {
    copyLines(to, elements + offset, (size_t)bytes);
  } else {
    REGION(Get, env, array, kind, offset, to, bytes)
  }
  return elements;
}

void copyFromArray(JNIEnv *env, jarray array, enum kind kind, jlong offset, void *to, jlong bytes) {
  unpin(env, array, startCopyFromArray(env, array, kind, offset, to, bytes), JNI_ABORT);
}

void unpin(JNIEnv *env, jarray array, char *elements, jint mode) {
  if (elements) (*env)->ReleasePrimitiveArrayCritical(env, array, elements, mode);
}

void copyToArray(JNIEnv *env, const void *from, jarray array, enum kind kind, jlong offset, jlong bytes) {
  char *elements = pinFor(env, array, bytes);
  if (elements) {
    copyLines(elements + offset, from, (size_t)bytes);
    unpin(env, array, elements, 0);
  } else {
    REGION(Set, env, array, kind, offset, from, bytes)
  }
}

NATIVE_OF(ArrayAccess, void, read, jarray array, jint kind, jlong offset, jlong to, jlong bytes) {
  copyFromArray(env, array, kind, offset, pointer(to), bytes);
}

NATIVE_OF(ArrayAccess, void, write, jlong from, jarray array, jint kind, jlong offset, jlong bytes) {
  copyToArray(env, pointer(from), array, kind, offset, bytes);
}
