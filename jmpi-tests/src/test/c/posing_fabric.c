/*
 * A libfabric whose tcp, on loopback, also poses as the provider that JMPITEST_POSE names, with that provider's modes. It
 * ends the process if its caller breaks one of them, as tcp would never notice. Other providers pass through.
 *
 *   cxi   FI_MR_ENDPOINT: a region has no key until it is bound and enabled, and must close before its endpoint
 *   efa   FI_MR_LOCAL: every buffer needs a descriptor that covers it. It refuses a wait object
 *   psm3  Its descriptor is never signalled, and the endpoint needs the job's UUID as its key
 *   opx   It has no descriptor, and needs FI_OPX_UUID
 *
 * JMPITEST_POSE_DOMAINS lists the names of its domains, with commas between.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <rdma/fabric.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define REGION_MARK 0x6a6d70692d6d7200

struct region {
  struct fid_mr outer;
  uint64_t mark;
  struct fid_mr *inner;
  const char *start;
  size_t bytes;
  uint64_t access;
  bool bound, enabled;
};

/* What tcp offered, and its functions. Those are the same for all objects of a kind. */
static struct fi_info *offer;
static struct fi_ops_fabric realFabric, fabricOps;
static struct fi_ops_domain realDomain, domainOps;
static struct fi_ops_mr realMr, mrOps;
static struct fi_ops realEndpoint, endpointOps, realQueue, queueOps;
static struct fi_ops_tagged realTagged, taggedOps;
static struct fi_ops_rma realRma, rmaOps;

/* The process has one endpoint at a time. */
static int boundRegions;

static void require(bool holds, const char *rule) {
  if (!holds) {
    fprintf(stderr, "posing fabric: %s\n", rule);
    _exit(70);
  }
}

static void *realSymbol(const char *name) {
  static void *library;
  if (!library) library = dlopen(REAL_LIBRARY, RTLD_NOW | RTLD_DEEPBIND);
  require(library, "cannot load " REAL_LIBRARY);
  return dlsym(library, name);
}

#define REAL(function) ((__typeof__(&function))realSymbol(#function))

static bool posesAs(const char *name) {
  const char *pose = getenv("JMPITEST_POSE");
  return pose && name && !strcmp(pose, name);
}

static int closeRegion(struct fid *fid) {
  struct region *region = (struct region *)fid;
  int status = fi_close(&region->inner->fid);
  boundRegions -= region->bound;
  region->mark = 0; /* and it is never freed, so that a later use is seen */
  return status;
}

static int bindRegion(struct fid *fid, struct fid *to, uint64_t flags) {
  struct region *region = (struct region *)fid;
  require(posesAs("cxi") && to->fclass == FI_CLASS_EP && !flags && !region->bound, "a region was bound wrongly");
  region->bound = true;
  boundRegions++;
  return 0;
}

static void enableRegion(struct region *region) {
  region->enabled = true;
  region->outer.mem_desc = region;
  region->outer.key = fi_mr_key(region->inner);
}

static int controlRegion(struct fid *fid, int command, void *argument) {
  struct region *region = (struct region *)fid;
  require(command == FI_ENABLE && !argument && region->bound, "a region was enabled before it was bound");
  enableRegion(region);
  return 0;
}

static struct fi_ops regionOps = {
    .size = sizeof regionOps, .close = closeRegion, .bind = bindRegion, .control = controlRegion};

static int registerRegion(struct fid *domain, const void *start, size_t bytes, uint64_t access, uint64_t offset,
                          uint64_t key, uint64_t flags, struct fid_mr **result, void *context) {
  struct region *region = calloc(1, sizeof *region);
  int status = realMr.reg(domain, start, bytes, access, offset, key, flags, &region->inner, context);
  if (status) {
    free(region);
    return status;
  }
  region->outer = (struct fid_mr){.fid = {FI_CLASS_MR, context, &regionOps}, .key = FI_KEY_NOTAVAIL};
  region->mark = REGION_MARK;
  region->start = start;
  region->bytes = bytes;
  region->access = access;
  if (!posesAs("cxi")) enableRegion(region);
  *result = &region->outer;
  return 0;
}

static void checkBuffer(const void *buffer, size_t bytes, const struct region *region, uint64_t access) {
  require(region || !bytes || !posesAs("efa"), "a buffer has no descriptor");
  if (region) {
    const char *start = buffer;
    require(region->mark == REGION_MARK, "a descriptor is not that of an open region");
    require(start >= region->start && start + bytes <= region->start + region->bytes, "a buffer is outside its region");
    require(region->access & access, "a region does not allow an operation");
  }
}

static void checkKey(uint64_t key) { require(key != FI_KEY_NOTAVAIL, "a peer's region was not enabled"); }

static ssize_t sendTagged(struct fid_ep *endpoint, const void *buffer, size_t bytes, void *descriptor, fi_addr_t peer,
                          uint64_t tag, void *context) {
  checkBuffer(buffer, bytes, descriptor, FI_SEND);
  return realTagged.send(endpoint, buffer, bytes, NULL, peer, tag, context);
}

static ssize_t receiveTagged(struct fid_ep *endpoint, void *buffer, size_t bytes, void *descriptor, fi_addr_t peer,
                             uint64_t tag, uint64_t ignored, void *context) {
  checkBuffer(buffer, bytes, descriptor, FI_RECV);
  return realTagged.recv(endpoint, buffer, bytes, NULL, peer, tag, ignored, context);
}

static ssize_t readRemote(struct fid_ep *endpoint, void *buffer, size_t bytes, void *descriptor, fi_addr_t peer,
                          uint64_t address, uint64_t key, void *context) {
  checkBuffer(buffer, bytes, descriptor, FI_READ);
  checkKey(key);
  return realRma.read(endpoint, buffer, bytes, NULL, peer, address, key, context);
}

static ssize_t writeRemote(struct fid_ep *endpoint, const void *buffer, size_t bytes, void *descriptor, fi_addr_t peer,
                           uint64_t address, uint64_t key, void *context) {
  checkBuffer(buffer, bytes, descriptor, FI_WRITE);
  checkKey(key);
  return realRma.write(endpoint, buffer, bytes, NULL, peer, address, key, context);
}

static ssize_t writeMessage(struct fid_ep *endpoint, const struct fi_msg_rma *message, uint64_t flags) {
  struct fi_msg_rma bare = *message;
  for (size_t i = 0; i < bare.iov_count && !(flags & FI_INJECT); i++) {
    checkBuffer(bare.msg_iov[i].iov_base, bare.msg_iov[i].iov_len, bare.desc ? bare.desc[i] : NULL, FI_WRITE);
  }
  checkKey(bare.rma_iov->key);
  bare.desc = NULL;
  return realRma.writemsg(endpoint, &bare, flags);
}

static int closeEndpoint(struct fid *endpoint) {
  require(!boundRegions, "an endpoint was closed before its regions");
  return realEndpoint.close(endpoint);
}

static int openEndpoint(struct fid_domain *domain, struct fi_info *info, struct fid_ep **result, void *context) {
  require(!posesAs("psm3") || (info->ep_attr->auth_key && info->ep_attr->auth_key_size == 16), "the job has no UUID");
  int status = realDomain.endpoint(domain, offer, result, context);
  if (!status) {
    struct fid_ep *endpoint = *result;
    endpointOps = realEndpoint = *endpoint->fid.ops;
    endpointOps.close = closeEndpoint;
    endpoint->fid.ops = &endpointOps;
    realTagged = *endpoint->tagged;
    taggedOps = (struct fi_ops_tagged){
        .size = sizeof taggedOps, .send = sendTagged, .recv = receiveTagged, .inject = realTagged.inject};
    endpoint->tagged = &taggedOps;
    realRma = *endpoint->rma;
    rmaOps = (struct fi_ops_rma){.size = sizeof rmaOps, .read = readRemote, .write = writeRemote, .writemsg = writeMessage};
    endpoint->rma = &rmaOps;
  }
  return status;
}

static int controlQueue(struct fid *queue, int command, void *argument) {
  if (command != FI_GETWAIT || !posesAs("psm3")) return realQueue.control(queue, command, argument);
  *(int *)argument = eventfd(0, EFD_CLOEXEC);
  return 0;
}

static int openQueue(struct fid_domain *domain, struct fi_cq_attr *attributes, struct fid_cq **result, void *context) {
  if (attributes->wait_obj != FI_WAIT_NONE && posesAs("efa")) return -FI_ENOSYS;
  struct fi_cq_attr plain = *attributes;
  plain.wait_obj = FI_WAIT_NONE;
  int status = realDomain.cq_open(domain, &plain, result, context);
  if (!status) {
    queueOps = realQueue = *(*result)->fid.ops;
    queueOps.control = controlQueue;
    (*result)->fid.ops = &queueOps;
  }
  return status;
}

static int openDomain(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **result, void *context) {
  const char *uuid = getenv("FI_OPX_UUID");
  require(!posesAs("opx") || (uuid && strlen(uuid) == 32), "the job has no UUID");
  require(posesAs(info->fabric_attr->prov_name), "a domain was opened for another provider");
  int status = realFabric.domain(fabric, offer, result, context);
  if (!status) {
    domainOps = realDomain = *(*result)->ops;
    domainOps.endpoint = openEndpoint;
    domainOps.cq_open = openQueue;
    (*result)->ops = &domainOps;
    realMr = *(*result)->mr;
    mrOps = (struct fi_ops_mr){.size = sizeof mrOps, .reg = registerRegion};
    (*result)->mr = &mrOps;
  }
  return status;
}

static int tryWait(struct fid_fabric *fabric, struct fid **objects, int count) {
  return fabric && objects && count && posesAs("psm3") ? 0 : -FI_ENOSYS;
}

int fi_fabric(struct fi_fabric_attr *attributes, struct fid_fabric **result, void *context) {
  if (!posesAs(attributes->prov_name)) return REAL(fi_fabric)(attributes, result, context);
  int status = REAL(fi_fabric)(offer->fabric_attr, result, context);
  if (!status) {
    fabricOps = realFabric = *(*result)->ops;
    fabricOps.domain = openDomain;
    fabricOps.trywait = tryWait;
    (*result)->ops = &fabricOps;
  }
  return status;
}

static void replace(char **text, const char *by) {
  free(*text);
  *text = strdup(by);
}

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags, const struct fi_info *hints,
               struct fi_info **list) {
  const char *name = hints->fabric_attr->prov_name;
  if (!posesAs(name)) return REAL(fi_getinfo)(version, node, service, flags, hints, list);
  int mode = posesAs("cxi") ? FI_MR_ENDPOINT : posesAs("efa") ? FI_MR_LOCAL : 0;
  if ((hints->domain_attr->mr_mode & mode) != mode) return -FI_ENODATA;

  struct fi_info *ofTcp = fi_dupinfo(hints);
  replace(&ofTcp->fabric_attr->prov_name, "tcp");
  ofTcp->domain_attr->mr_mode &= ~(FI_MR_ENDPOINT | FI_MR_LOCAL);
  int status = offer ? 0 : REAL(fi_getinfo)(version, "127.0.0.1", NULL, FI_SOURCE, ofTcp, &offer);
  fi_freeinfo(ofTcp);
  if (status) return status;

  char *domains = strdup(getenv("JMPITEST_POSE_DOMAINS") ?: name), *rest;
  for (char *domain = strtok_r(domains, ",", &rest); domain; domain = strtok_r(NULL, ",", &rest)) {
    struct fi_info *info = *list = fi_dupinfo(offer);
    replace(&info->fabric_attr->prov_name, name);
    replace(&info->domain_attr->name, domain);
    info->domain_attr->mr_mode |= mode;
    info->addr_format = FI_FORMAT_UNSPEC;
    list = &info->next;
  }
  free(domains);
  return 0;
}

struct fi_info *fi_dupinfo(const struct fi_info *info) { return REAL(fi_dupinfo)(info); }

void fi_freeinfo(struct fi_info *info) { REAL(fi_freeinfo)(info); }

const char *fi_strerror(int error) { return REAL(fi_strerror)(error); }

uint32_t fi_version(void) { return REAL(fi_version)(); }
