/* An NVTX tool that prints "+name" and "-name" for each range, and "closed" as it shuts down. */
#include <nvtx3/nvToolsExt.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static char names[64][32];
static atomic_uint count;

static nvtxRangeId_t start(const char *name) {
  unsigned range = count++;
  if (range >= sizeof names / sizeof *names) abort();
  snprintf(names[range], sizeof *names, "%s", name);
  dprintf(1, "+%s\n", name);
  return range;
}

static void end(nvtxRangeId_t range) { dprintf(1, "-%s\n", names[range]); }
static void shut_down(void) { dprintf(1, "closed\n"); }

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t exported) {
  static const unsigned sizes[] = {[NVTX_CB_MODULE_CORE] = NVTX_CBID_CORE_SIZE,
                                   [NVTX_CB_MODULE_CUDA] = NVTX_CBID_CUDA_SIZE,
                                   [NVTX_CB_MODULE_OPENCL] = NVTX_CBID_OPENCL_SIZE,
                                   [NVTX_CB_MODULE_CUDART] = NVTX_CBID_CUDART_SIZE,
                                   [NVTX_CB_MODULE_CORE2] = NVTX_CBID_CORE2_SIZE,
                                   [NVTX_CB_MODULE_SYNC] = NVTX_CBID_SYNC_SIZE};
  const NvtxExportTableVersionInfo *version = exported(NVTX_ETID_VERSIONINFO);
  const NvtxExportTableCallbacks *callbacks = exported(NVTX_ETID_CALLBACKS);
  if (version->struct_size != sizeof *version || version->version != NVTX_VERSION ||
      callbacks->struct_size != sizeof *callbacks)
    return 0;
  version->SetInjectionNvtxVersion(NVTX_VERSION);
  NvtxFunctionTable table;
  for (int module = NVTX_CB_MODULE_SYNC; module >= NVTX_CB_MODULE_CORE; module--) {
    unsigned size;
    if (!callbacks->GetModuleFunctionTable(module, &table, &size) || size != sizes[module])
      return 0;
    for (unsigned i = 1; i < size; i++) *table[i] = abort;
  }
  *table[NVTX_CBID_CORE_RangeStartA] = (NvtxFunctionPointer)start;
  *table[NVTX_CBID_CORE_RangeEnd] = (NvtxFunctionPointer)end;
  return atexit(shut_down) == 0;
}
