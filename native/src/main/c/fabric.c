/* Calls into libfabric through pointers that Java has read, so that this needs neither its headers nor the library. */
#include "natives.h"

#include <errno.h>
#include <stddef.h>
#include <sys/types.h>
#include <sys/uio.h>

#define ANY_ADDRESS UINT64_MAX
#define ENTRY_WORDS 3
#define MOST_ENTRIES 32

/* The start of struct fid_mr, and of the operations that every object has. Both are fixed by libfabric's ABI. */
struct region {
  size_t fclass;
  void *context;
  const struct {
    size_t size;
    int (*close)(void *);
  } *ops;
  void *descriptor;
  uint64_t key;
};

/* struct fi_rma_iov and struct fi_msg_rma, which are fixed too. */
struct range {
  uint64_t address;
  size_t bytes;
  uint64_t key;
};

struct transfer {
  const struct iovec *local;
  void **descriptors;
  size_t localCount;
  uint64_t peer;
  const struct range *remote;
  size_t remoteCount;
  void *context;
  uint64_t data;
};

/* See Fabric. */
struct table {
  void *fabric, *domain, *addresses, *queue, *endpoint;
  ssize_t (*send)(void *, const void *, size_t, void *, uint64_t, uint64_t, void *);
  ssize_t (*inject)(void *, const void *, size_t, uint64_t, uint64_t);
  ssize_t (*receive)(void *, void *, size_t, void *, uint64_t, uint64_t, uint64_t, void *);
  ssize_t (*read)(void *, void *, size_t, void *, uint64_t, uint64_t, uint64_t, void *);
  ssize_t (*write)(void *, const struct transfer *, uint64_t);
  ssize_t (*readQueue)(void *, void *, size_t);
  int (*tryWait)(void *, void **, int);
  int (*insert)(void *, const void *, size_t, uint64_t *, uint64_t, void *);
  int (*reg)(void *, const void *, size_t, uint64_t, uint64_t, uint64_t, uint64_t, struct region **, void *);
};

NATIVE_OF(Fabric, jlong, send, jlong table, jlong buffer, jint bytes, jlong descriptor, jlong peer, jlong context) {
  struct table *t = pointer(table);
  return t->send(t->endpoint, pointer(buffer), bytes, pointer(descriptor), peer, 0, pointer(context));
}

NATIVE_OF(Fabric, jlong, inject, jlong table, jlong buffer, jint bytes, jlong peer) {
  struct table *t = pointer(table);
  return t->inject(t->endpoint, pointer(buffer), bytes, peer, 0);
}

NATIVE_OF(Fabric, jlong, receive, jlong table, jlong buffer, jint bytes, jlong descriptor, jlong context) {
  struct table *t = pointer(table);
  return t->receive(t->endpoint, pointer(buffer), bytes, pointer(descriptor), ANY_ADDRESS, 0, UINT64_MAX, pointer(context));
}

NATIVE_OF(Fabric, jlong, read, jlong table, jlong buffer, jlong bytes, jlong descriptor, jlong peer, jlong from, jlong key,
          jlong context) {
  struct table *t = pointer(table);
  return t->read(t->endpoint, pointer(buffer), bytes, pointer(descriptor), peer, from, key, pointer(context));
}

NATIVE_OF(Fabric, jlong, write, jlong table, jlong buffer, jlong bytes, jlong descriptor, jlong peer, jlong to, jlong key,
          jlong context, jlong flags) {
  struct table *t = pointer(table);
  struct iovec local = {pointer(buffer), bytes};
  void *descriptors[] = {pointer(descriptor)};
  struct range remote = {to, bytes, key};
  struct transfer transfer = {&local, descriptors, 1, peer, &remote, 1, pointer(context), 0};
  return t->write(t->endpoint, &transfer, flags);
}

NATIVE_OF(Fabric, jint, readQueue, jlong table, jlongArray into, jint attempts) {
  struct table *t = pointer(table);
  jlong entries[MOST_ENTRIES * ENTRY_WORDS];
  ssize_t count;
  while ((count = t->readQueue(t->queue, entries, MOST_ENTRIES)) == -EAGAIN && --attempts > 0) spinWait();
  if (count > 0) (*env)->SetLongArrayRegion(env, into, 0, count * ENTRY_WORDS, entries);
  return count;
}

NATIVE_OF(Fabric, jint, tryWait, jlong table) {
  struct table *t = pointer(table);
  return t->tryWait(t->fabric, &t->queue, 1);
}

NATIVE_OF(Fabric, jlong, insert, jlong table, jbyteArray name) {
  struct table *t = pointer(table);
  jbyte *bytes = (*env)->GetByteArrayElements(env, name, NULL);
  if (!bytes) return ANY_ADDRESS;
  uint64_t address;
  int inserted = t->insert(t->addresses, bytes, 1, &address, 0, NULL);
  (*env)->ReleaseByteArrayElements(env, name, bytes, JNI_ABORT);
  return inserted == 1 ? address : ANY_ADDRESS;
}

NATIVE_OF(Fabric, jint, register, jlong table, jlong address, jlong bytes, jlong access, jlong key, jlongArray into) {
  struct table *t = pointer(table);
  struct region *region;
  int status = t->reg(t->domain, pointer(address), bytes, access, 0, key, 0, &region, NULL);
  if (status >= 0) {
    jlong words[] = {(uintptr_t)region, (uintptr_t)region->descriptor, region->key};
    (*env)->SetLongArrayRegion(env, into, 0, 3, words);
  }
  return status;
}

NATIVE_OF(Fabric, void, deregister, jlong handle) {
  struct region *region = pointer(handle);
  region->ops->close(region);
}
