/* The twin of RingWriter and RingReader in io.jmpi.core.shm. RingLayout explains the layout and the ordering. */
#include "natives.h"

#include <string.h>

#define LINE 64
#define SLOTS 512
#define DATA_BYTES (256u << 10)
#define INLINE_BYTES 32
#define URGENT (1 << 15)
#define HEADER_WORDS 5
#define MOST_FRAMES 16
#define NO_HEAD (-1)

#define PREFETCH_PERIOD 4
#define PREFETCHED_SLOTS 16
/* After shorter payloads, asking for the next ones' lines only delays the fence. */
#define PREFETCHED_BYTES 4096
#define READ_AHEAD_BYTES 1024

struct slot {
  _Atomic uint64_t head;
  uint64_t first, second, origin;
  uint64_t payload[INLINE_BYTES / 8];
};

struct ring {
  _Alignas(128) _Atomic uint64_t tail;
  uint64_t knownHead;
  _Alignas(128) _Atomic uint64_t head;
  _Alignas(128) struct slot slots[SLOTS];
  char data[DATA_BYTES];
};

static uint64_t pair(uint32_t upper, uint32_t lower) { return (uint64_t)upper << 32 | lower; }

static uint32_t dataSpace(uint32_t bytes) { return bytes <= INLINE_BYTES ? 0 : (bytes + LINE - 1) & -LINE; }

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

static bool fits(uint64_t head, uint32_t slot, uint32_t dataEnd) {
  return (int32_t)(slot - (uint32_t)(head >> 32)) < SLOTS && (int32_t)(dataEnd - (uint32_t)head) <= (int32_t)DATA_BYTES;
}

/* Takes a slot and its payload's space, and leaves their position in *start. */
static bool claim(struct ring *ring, bool shared, uint32_t space, uint64_t *start) {
  for (;;) {
    /* The head first: other writers may have moved the tail any distance from an older one. */
    uint64_t head = shared ? atomic_load_explicit(&ring->head, memory_order_acquire) : ring->knownHead;
    uint64_t tail = atomic_load_explicit(&ring->tail, memory_order_acquire);
    uint32_t slot = tail >> 32, data = (uint32_t)tail;
    if (data % DATA_BYTES + space > DATA_BYTES) data = (data + DATA_BYTES) & -DATA_BYTES;
    if (!fits(head, slot, data + space)) {
      head = atomic_load_explicit(&ring->head, memory_order_acquire);
      if (!shared) ring->knownHead = head;
      if (!fits(head, slot, data + space)) return false;
    }
    *start = pair(slot, data);
    if (!shared) {
      atomic_store_explicit(&ring->tail, pair(slot + 1, data + space), memory_order_relaxed);
      return true;
    }
    if (atomic_compare_exchange_strong(&ring->tail, &tail, pair(slot + 1, data + space))) return true;
  }
}

/* The lines that the next frames will fill are in the reader's cache, and each frame's fence would wait for its own. */
static void prefetchNext(struct ring *ring, uint32_t slot, uint32_t data, uint32_t lastSpace) {
  if (slot % PREFETCH_PERIOD == 0) {
    prefetchForWriting((char *)&ring->slots[slot % SLOTS], least(PREFETCHED_SLOTS, SLOTS - slot % SLOTS));
  }
  uint32_t bytes = least(PREFETCHED_BYTES, DATA_BYTES - data % DATA_BYTES);
  if (lastSpace >= PREFETCHED_BYTES && fits(ring->knownHead, slot, data + bytes)) {
    prefetchForWriting(ring->data + data % DATA_BYTES, bytes / LINE);
  }
}

/* The reader polls the slot, so it is written in one go: a call in between would let the line be taken back. */
static inline void publish(struct ring *ring, uint64_t start, jint writer, uint32_t kind, uint32_t bytes, uint64_t first,
                           uint64_t second, const uint64_t *payload) {
  uint32_t position = start >> 32;
  struct slot *slot = &ring->slots[position % SLOTS];
  memcpy(slot->payload, payload, INLINE_BYTES);
  slot->first = first;
  slot->second = second;
  slot->origin = pair(writer < 0 ? ~writer : writer, (uint32_t)start);
  atomic_store_explicit(&slot->head, pair(position + 1, kind << 16 | bytes), memory_order_release);
}

NATIVE_OF(SharedMemory, jboolean, writeFrame, jlong address, jlong doorbell, jint writer, jint kind, jlong first,
          jlong second, jarray array, jint arrayKind, jlong offset, jint bytes) {
  struct ring *ring = pointer(address);
  bool shared = writer < 0;
  uint32_t space = dataSpace(bytes);
  uint64_t start;
  if (!claim(ring, shared, space, &start)) {
    ringDoorbell(pointer(doorbell), true);
    return false;
  }
  uint32_t position = start >> 32, data = (uint32_t)start;
  uint64_t payload[INLINE_BYTES / 8] = {offset};
  char *to = space ? ring->data + data % DATA_BYTES : (char *)payload;
  void *pin = array ? startCopyFromArray(env, array, arrayKind, offset, to, bytes) : NULL;
  publish(ring, start, writer, kind, bytes, first, second, payload);
  if (!shared) prefetchNext(ring, position + 1, data + space, space);
  unpin(env, array, pin, JNI_ABORT);
  ringDoorbell(pointer(doorbell), kind & URGENT);
  return true;
}

NATIVE_OF(SharedMemory, void, followFrame, jlong address, jlong doorbell, jint bytes, jboolean urgent) {
  struct ring *ring = pointer(address);
  uint64_t tail = atomic_load_explicit(&ring->tail, memory_order_relaxed);
  prefetchNext(ring, tail >> 32, (uint32_t)tail, dataSpace(bytes));
  ringDoorbell(pointer(doorbell), urgent);
}

NATIVE_OF(SharedMemory, jint, writePieces, jlong address, jlong doorbell, jint writer, jint kind, jarray array,
          jlong offset, jint bytes, jint pieceBytes) {
  struct ring *ring = pointer(address);
  char *elements = pinFor(env, array, bytes);
  if (!elements) return 0;
  int frames = 0;
  uint64_t start, end = 0;
  for (uint32_t done = 0, piece; done < (uint32_t)bytes; done += piece, frames++) {
    piece = least(pieceBytes, bytes - done);
    uint32_t space = dataSpace(piece);
    if (!claim(ring, writer < 0, space, &start)) break;
    uint64_t payload[INLINE_BYTES / 8] = {0};
    copyLines(space ? ring->data + (uint32_t)start % DATA_BYTES : (char *)payload, elements + offset + done, piece);
    publish(ring, start, writer, kind, piece, 0, 0, payload);
    end = pair((start >> 32) + 1, (uint32_t)start + space);
  }
  if (frames && writer >= 0) prefetchNext(ring, end >> 32, (uint32_t)end, pieceBytes);
  unpin(env, array, elements, JNI_ABORT);
  if (frames) ringDoorbell(pointer(doorbell), kind & URGENT);
  return frames;
}

static int topRing(uint64_t lanes) { return lanes ? 64 - __builtin_clzll(lanes) : 0; }

static bool isOpen(uint64_t lanes, int number) { return number == 0 || (lanes >> (number - 1) & 1); }

/* A payload's first lines travel while its frame is matched, or its array is pinned. */
static void readAhead(const char *payload, uint32_t space) {
  for (uint32_t at = 0; at < least(space, READ_AHEAD_BYTES); at += LINE) __builtin_prefetch(payload + at);
}

static int copyHeaders(struct ring *ring, jlong *headers, int most) {
  uint32_t position = atomic_load_explicit(&ring->head, memory_order_relaxed) >> 32;
  int frames = 0;
  for (; frames < most; frames++, position++, headers += HEADER_WORDS) {
    struct slot *slot = &ring->slots[position % SLOTS];
    uint64_t head = atomic_load_explicit(&slot->head, memory_order_acquire);
    if (head >> 32 != (uint32_t)(position + 1)) break;
    headers[0] = head;
    headers[1] = slot->first;
    headers[2] = slot->second;
    headers[3] = slot->origin;
    headers[4] = slot->payload[0];
    readAhead(ring->data + (uint32_t)slot->origin % DATA_BYTES, dataSpace(head & 0xffff));
  }
  return frames;
}

NATIVE_OF(SharedMemory, jint, readHeaders, jlong inbox, jlong lanes, jint lastRing, jlong head, jlongArray into,
          jint most, jint spinNanos) {
  struct ring *rings = pointer(inbox);
  if (head != NO_HEAD) atomic_store_explicit(&rings[lastRing].head, head, memory_order_release);
  int top = topRing(lanes);
  jlong headers[MOST_FRAMES * HEADER_WORDS];
  struct spin spin = {.nanos = spinNanos};
  do {
    int number = lastRing;
    do {
      number = number >= top ? 0 : number + 1;
      int frames = isOpen(lanes, number) ? copyHeaders(&rings[number], headers, least(most, MOST_FRAMES)) : 0;
      if (frames) {
        (*env)->SetLongArrayRegion(env, into, 0, frames * HEADER_WORDS, headers);
        return number << 8 | frames;
      }
    } while (number != lastRing);
  } while (spinOn(&spin));
  return 0;
}

NATIVE_OF(SharedMemory, jlong, takeFrame, jlong address, jint kind, jlong first, jarray array, jint arrayKind,
          jlong offset, jlong room, jint spinNanos) {
  struct ring *ring = pointer(address);
  uint32_t position = atomic_load_explicit(&ring->head, memory_order_relaxed) >> 32;
  struct slot *slot = &ring->slots[position % SLOTS];
  struct spin spin = {.nanos = spinNanos};
  uint64_t head;
  while ((head = atomic_load_explicit(&slot->head, memory_order_acquire)) >> 32 != (uint32_t)(position + 1)) {
    if (!spinOn(&spin)) return UNMET;
  }
  uint32_t bytes = head & 0xffff, space = dataSpace(bytes), data = (uint32_t)slot->origin;
  if ((uint16_t)(head >> 16) != kind || slot->first != (uint64_t)first || slot->second != bytes) return UNMET;
  jlong result = array ? bytes : (jlong)slot->payload[0];
  if (array ? bytes > room || bytes % elementBytes(arrayKind) : bytes != room || result == UNMET) return UNMET;
  if (array && bytes) {
    const char *payload = space ? ring->data + data % DATA_BYTES : (char *)slot->payload;
    readAhead(payload, space);
    copyToArray(env, payload, array, arrayKind, offset, bytes);
  }
  atomic_store_explicit(&ring->head, pair(position + 1, data + space), memory_order_release);
  return result;
}

NATIVE_OF(SharedMemory, jlong, takePieces, jlong address, jlong head, jint sender, jint kind, jarray array, jlong offset,
          jint room, jint spinNanos) {
  struct ring *ring = pointer(address);
  atomic_store_explicit(&ring->head, head, memory_order_release);
  char *elements = pinFor(env, array, room);
  uint32_t frames = 0, done = 0;
  struct spin spin = {.nanos = spinNanos};
  for (uint32_t position = (uint64_t)head >> 32; elements && done < (uint32_t)room;) {
    struct slot *slot = &ring->slots[position % SLOTS];
    uint64_t next = atomic_load_explicit(&slot->head, memory_order_acquire);
    if (next >> 32 != (uint32_t)(position + 1)) {
      if (spinOn(&spin)) continue;
      break;
    }
    uint32_t bytes = next & 0xffff, space = dataSpace(bytes), data = (uint32_t)slot->origin;
    if ((next >> 16 & (URGENT - 1)) != (uint32_t)kind || slot->origin >> 32 != (uint32_t)sender || bytes > room - done) break;
    copyLines(elements + offset + done, space ? ring->data + data % DATA_BYTES : (char *)slot->payload, bytes);
    atomic_store_explicit(&ring->head, pair(++position, data + space), memory_order_release);
    done += bytes;
    frames++;
    spin.turns = 0;
  }
  unpin(env, array, elements, 0);
  return pair(frames, done);
}

/* Changes when a frame comes, or another thread has read one. */
static uint64_t stateOf(struct ring *rings, uint64_t lanes, bool *found) {
  uint64_t heads = 0;
  for (int number = topRing(lanes); number >= 0; number--) {
    if (!isOpen(lanes, number)) continue;
    uint32_t position = atomic_load_explicit(&rings[number].head, memory_order_relaxed) >> 32;
    uint64_t next = atomic_load_explicit(&rings[number].slots[position % SLOTS].head, memory_order_relaxed);
    *found |= next >> 32 == (uint32_t)(position + 1);
    heads += position;
  }
  return heads;
}

bool hasFrame(void *inbox, uint64_t lanes) {
  bool found = false;
  stateOf(inbox, lanes, &found);
  return found;
}

struct lingering {
  struct ring *rings;
  uint64_t lanes, state;
  const _Atomic int64_t *watched;
  int64_t seen;
};

static bool hasChanged(void *subject, int64_t waitedNanos __attribute__((unused))) {
  const struct lingering *before = subject;
  bool found = false;
  return stateOf(before->rings, before->lanes, &found) != before->state || found ||
         (before->watched && atomic_load_explicit(before->watched, memory_order_relaxed) != before->seen);
}

NATIVE_OF(SharedMemory, jboolean, linger, jlong doorbell, jlong inbox, jlong lanes, jlong watched, jlong seen, jint spinNanos,
          jint nanos) {
  bool found = false;
  struct lingering before = {pointer(inbox), lanes, stateOf(pointer(inbox), lanes, &found), pointer(watched), seen};
  return idle(pointer(doorbell), hasChanged, &before, spinNanos, nanos);
}
