/* What an OpenCL device is and can hold, from what it reports. */
#include "base/error.h"
#include "base/lookup.h"
#include "base/number.h"
#include "device/host.h"
#include "device/opencl.h"

#define VENDOR_INTEL 0x8086

/* From NVIDIA's cl_nv_device_attribute_query; the Khronos headers lack them. */
#define CL_DEVICE_PCI_BUS_ID_NV 0x4008
#define CL_DEVICE_PCI_SLOT_ID_NV 0x4009
#define CL_DEVICE_PCI_DOMAIN_ID_NV 0x400a

/* OpenCL does not say how much is free. This is for the driver, a display and the queues' own slots. */
#define MEMORY_KEPT_BACK (1280 * MIB)

/* A kernel may be held to fewer threads than its device is, by its registers. This many always fit. */
#define LARGEST_GROUP 256

/* A CPU is there to run a GPU's layout, so it gets a GPU's limits. */
#define CPU_LOCAL_MEMORY (64 * KIB)
#define CPU_MEMORY (4 * GIB)
#define CPU_SPEED 0.03

/* False if the driver does not know that question, as with another vendor's. */
static bool ask(const opencl_card *card, cl_device_info question, void *answer, size_t size) {
  return card->api.clGetDeviceInfo(card->id, question, size, answer, nullptr) == CL_SUCCESS;
}

/* For answers of either 32 or 64 bits. Never 0 unless `otherwise` is. */
static uint64_t number_or(const opencl_card *card, cl_device_info question, uint64_t otherwise) {
  union {
    uint32_t narrow;
    uint64_t wide;
  } answer = {.wide = 0};
  size_t size = 0;
  if (card->api.clGetDeviceInfo(card->id, question, sizeof answer, &answer, &size) != CL_SUCCESS)
    return otherwise;
  const uint64_t value = size == sizeof answer.narrow ? answer.narrow : answer.wide;
  return value ? value : otherwise;
}

static uint64_t number(const opencl_card *card, cl_device_info question) {
  return number_or(card, question, 0);
}

typedef struct {
  char text[1024];
} label;

static label device_label(const opencl_card *card, cl_device_info question) {
  label answer = {};
  ask(card, question, answer.text, sizeof answer.text - 1);
  return answer;
}

static label platform_label(const opencl_card *card, cl_platform_info question) {
  label answer = {};
  card->api.clGetPlatformInfo(card->platform, question, sizeof answer.text - 1, answer.text, nullptr);
  return answer;
}

/* ---- Identity ---- */

static uint64_t find_pci_place(const opencl_card *card) {
  cl_device_pci_bus_info_khr standard;
  if (ask(card, CL_DEVICE_PCI_BUS_INFO_KHR, &standard, sizeof standard))
    return pci_place(standard.pci_domain, standard.pci_bus, standard.pci_device);
  const uint64_t bus = number(card, CL_DEVICE_PCI_BUS_ID_NV);
  return bus ? pci_place(number(card, CL_DEVICE_PCI_DOMAIN_ID_NV), bus,
                         number(card, CL_DEVICE_PCI_SLOT_ID_NV))
             : 0;
}

static void identify(device *unit) {
  opencl_card *card = unit->handle;
  const label name = device_label(card, CL_DEVICE_NAME), board = device_label(card, CL_DEVICE_BOARD_NAME_AMD);
  const label platform = platform_label(card, CL_PLATFORM_NAME);
  snprintf(unit->description, sizeof unit->description, "%.100s (%.50s)",
           board.text[0] ? board.text : name.text, platform.text);
  if (!ask(card, CL_DEVICE_UUID_KHR, unit->uuid, sizeof unit->uuid))
    memset(unit->uuid, 0, sizeof unit->uuid);
  unit->pci_place = find_pci_place(card);

  const label versions[] = {platform_label(card, CL_PLATFORM_VERSION), device_label(card, CL_DEVICE_VERSION),
                            device_label(card, CL_DRIVER_VERSION)};
  card->model_code = lookup_code(bytes_of(name.text), lookup_code(bytes_of(platform.text), 0));
  for (size_t i = 0; i < COUNT_OF(versions); i++)
    card->driver_code = lookup_code(bytes_of(versions[i].text), card->driver_code);
}

static bool is_usable(const opencl_card *card, brine_error *problem) {
  label version = {};
  if (!OPENCL_CALL(&card->api, problem, clGetDeviceInfo, card->id, CL_DEVICE_VERSION, sizeof version.text - 1,
                   version.text, nullptr))
    return false;
  if (strverscmp(version.text, "OpenCL 1.2") < 0)
    return fail(problem, "it has %.60s, and Brine needs OpenCL 1.2", version.text);
  if (!number(card, CL_DEVICE_AVAILABLE))
    return fail(problem, "its driver says that it is not available");
  return number(card, CL_DEVICE_COMPILER_AVAILABLE) || fail(problem, "its driver has no compiler");
}

/* ---- Sizes ---- */

/* Shared memory of a multiprocessor (CUDA's programming guide, "Compute Capabilities"). OpenCL tells
 * only the 48 KiB that one group may have. */
static uint32_t nvidia_unit_memory(uint64_t capability) {
  static const struct {
    uint8_t since, kib;
  } generations[] = {{120, 100}, {90, 228}, {89, 100}, {87, 164}, {86, 100}, {80, 164}, {75, 64}, {61, 96}};
  size_t i = 0;
  while (i + 1 < COUNT_OF(generations) && capability < generations[i].since)
    i++;
  return generations[i].kib * KIB;
}

static void size_as_gpu(opencl_card *card, device_traits *traits) {
  const uint64_t capability = 10 * number(card, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                              number(card, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  traits->speed = (double)number_or(card, CL_DEVICE_MAX_CLOCK_FREQUENCY, 1000) * 1e3 / H100_KILOHERTZ;
  /* The kernels' PTX needs NVIDIA's own compiler, and Pascal's instructions. */
  if (capability >= 61 && strstr(platform_label(card, CL_PLATFORM_VENDOR).text, "NVIDIA")) {
    card->options = "-w -cl-std=CL1.2 -DON_NVIDIA=1";
    traits->unit_memory = nvidia_unit_memory(capability);
    return;
  }
  traits->speed /= 2;
  traits->unit_memory =
      (uint32_t)number_or(card, CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD, traits->local_memory);
  /* Intel counts each of the small cores that share one local memory. */
  if (number(card, CL_DEVICE_VENDOR_ID) == VENDOR_INTEL)
    traits->units =
        (uint32_t)divide_up(traits->units, number_or(card, CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL, 8));
}

static void size_as_cpu(device_traits *traits) {
  traits->units = (uint32_t)smaller(traits->units, host_threads());
  traits->local_memory = traits->unit_memory = (uint32_t)smaller(traits->local_memory, CPU_LOCAL_MEMORY);
  traits->memory = smaller(traits->memory, CPU_MEMORY);
  traits->speed = CPU_SPEED;
}

void opencl_describe(device *unit) {
  opencl_card *card = unit->handle;
  const cl_device_type type = number_or(card, CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
  unit->only_by_name = type & CL_DEVICE_TYPE_CPU || !(type & CL_DEVICE_TYPE_GPU);
  identify(unit);
  if (!is_usable(card, &unit->problem))
    return;

  const uint64_t memory = number(card, CL_DEVICE_GLOBAL_MEM_SIZE);
  device_traits *traits = &unit->traits;
  *traits = (device_traits){
      .is_gpu = true,
      .units = (uint32_t)number_or(card, CL_DEVICE_MAX_COMPUTE_UNITS, 1),
      .slices = 1,
      .warp = (uint32_t)number_or(card, CL_DEVICE_WAVEFRONT_WIDTH_AMD, 32),
      .largest_group = (uint32_t)smaller(number_or(card, CL_DEVICE_MAX_WORK_GROUP_SIZE, 1), LARGEST_GROUP),
      .local_memory = (uint32_t)number(card, CL_DEVICE_LOCAL_MEM_SIZE),
      .memory = memory - smaller(MEMORY_KEPT_BACK, memory / 4),
      .threads = 1};
  card->options = "-w -cl-std=CL1.2";
  if (unit->only_by_name)
    size_as_cpu(traits);
  else
    size_as_gpu(card, traits);
  if (unit->only_by_name || number(card, CL_DEVICE_HOST_UNIFIED_MEMORY))
    traits->memory = smaller(traits->memory, host_free_memory(0) / 4);
  traits->largest_buffer = smaller(number(card, CL_DEVICE_MAX_MEM_ALLOC_SIZE), traits->memory);
}
