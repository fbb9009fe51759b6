/* Copies between Java arrays and native memory. */
#include "natives.h"

#include <string.h>

/* A pin costs one more call into the JVM, whose own copy moves only one element at a time. */
#define PINNED_FROM_BYTES 1024

static bool pins;

NATIVE_OF(ArrayAccess, void, allowBriefPins) { pins = true; }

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

static char *pinFor(JNIEnv *env, jarray array, jlong bytes) {
  return bytes >= PINNED_FROM_BYTES && pins ? (*env)->GetPrimitiveArrayCritical(env, array, NULL) : NULL;
}

void *startCopyFromArray(JNIEnv *env, jarray array, enum kind kind, jlong offset, void *to, jlong bytes) {
  char *elements = pinFor(env, array, bytes);
  if (elements) {
    memcpy(to, elements + offset, (size_t)bytes);
  } else {
    REGION(Get, env, array, kind, offset, to, bytes)
  }
  return elements;
}

void endCopyFromArray(JNIEnv *env, jarray array, void *pin) {
  if (pin) (*env)->ReleasePrimitiveArrayCritical(env, array, pin, JNI_ABORT);
}

void copyFromArray(JNIEnv *env, jarray array, enum kind kind, jlong offset, void *to, jlong bytes) {
  endCopyFromArray(env, array, startCopyFromArray(env, array, kind, offset, to, bytes));
}

void copyToArray(JNIEnv *env, const void *from, jarray array, enum kind kind, jlong offset, jlong bytes) {
  char *elements = pinFor(env, array, bytes);
  if (elements) {
    memcpy(elements + offset, from, (size_t)bytes);
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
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
