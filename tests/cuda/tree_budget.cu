// Prints the tree kernels' warps and instructions on each architecture, and fails if one has fewer
// warps on a multiprocessor than Hopper, or too many instructions. It needs no GPU.
//
// usage: blockwarp-tree-budget 90.cubin 75.cubin...    Each has nvcc's report beside it, in a .log.
#include "me_core/cuda/search.cuh"

#include <cuda_occupancy.h>
#include <elf.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

namespace bw::me::cuda {
namespace {

constexpr int kWarpsOnHopper = 8;
constexpr int kInstructionBytes = 16;

struct Kernel {
    const char *title;
    const char *metric; // A part of its symbol.
    int (*threads)(int architecture);
    int (*bytes)(int threads);
};

template <class Scanner>
constexpr Kernel tree_kernel(const char *title, const char *metric) {
    return {title, metric, threads_on<Scanner, kTree>, shared_bytes<Scanner, kTree>};
}

constexpr std::array kKernels{tree_kernel<ByteScanner<ByteSad>>("8-bit SAD", "ByteSad"),
                              tree_kernel<ByteScanner<ByteSsd>>("8-bit SSD", "ByteSsd"),
                              tree_kernel<PairScanner<DeepSad>>("Deep SAD", "DeepSad"),
                              tree_kernel<PairScanner<DeepSsd>>("Deep SSD", "DeepSsd"),
                              tree_kernel<PairScanner<Satd>>("SATD", "Satd")};

// As a multiple of Hopper's. With Hopper's own forms of the metrics, SATD would come to 1.75 and
// deep SAD to 1.47 before Hopper, and on 12.0 SAD to 2.0 and SSD to 0.86.
double most_instructions(int architecture, std::string_view metric) {
    if (architecture < 90 && metric == "Satd")
        return 1.5;
    if (architecture == 120 && metric == "ByteSad")
        return 1.95;
    return architecture == 120 && metric == "ByteSsd" ? 0.82 : 1.15;
}

// From the table of compute capabilities in NVIDIA's programming guide.
cudaOccDeviceProp multiprocessor_of(int architecture) {
    struct Limits {
        int threads, shared_kb, shared_kb_of_a_block;
    };
    const std::map<int, Limits> table{{75, {1024, 64, 64}},   {80, {2048, 164, 163}},
                                      {86, {1536, 100, 99}},  {89, {1536, 100, 99}},
                                      {90, {2048, 228, 227}}, {100, {2048, 228, 227}},
                                      {120, {1536, 100, 99}}};
    const Limits limits = table.at(architecture);

    cudaOccDeviceProp gpu;
    gpu.computeMajor = architecture / 10;
    gpu.computeMinor = architecture % 10;
    gpu.numSms = 1;
    gpu.warpSize = 32;
    gpu.maxThreadsPerBlock = 1024;
    gpu.maxThreadsPerMultiprocessor = limits.threads;
    gpu.regsPerBlock = gpu.regsPerMultiprocessor = 64 << 10;
    gpu.sharedMemPerBlock = 48 << 10;
    gpu.sharedMemPerMultiprocessor = limits.shared_kb << 10;
    gpu.sharedMemPerBlockOptin = limits.shared_kb_of_a_block << 10;
    gpu.reservedSharedMemPerBlock = gpu.sharedMemPerMultiprocessor - gpu.sharedMemPerBlockOptin;
    return gpu;
}

int count_warps(int architecture, const Kernel &kernel, int registers) {
    const cudaOccDeviceProp gpu = multiprocessor_of(architecture);
    const int threads = kernel.threads(architecture);
    cudaOccFuncAttributes function;
    function.maxThreadsPerBlock = threads;
    function.numRegs = registers;
    function.numBlockBarriers = 1;
    function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    function.maxDynamicSharedSizeBytes = gpu.sharedMemPerBlockOptin;

    const cudaOccDeviceState state;
    cudaOccResult result{};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &function, &state, threads,
                                                kernel.bytes(threads)) != CUDA_OCC_SUCCESS)
        throw std::runtime_error("the occupancy calculator refused the kernel");
    return result.activeBlocksPerMultiprocessor * threads / gpu.warpSize;
}

std::string read_file(const std::string &path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    return contents.str();
}

int count_registers(const std::string &report, const Kernel &kernel) {
    const std::string_view lead = "Used ";
    const std::size_t place = report.find(lead, report.find(kernel.metric));
    if (place == std::string::npos)
        throw std::runtime_error(std::string("nvcc reported no registers of ") + kernel.title);
    return std::stoi(report.substr(place + lead.size()));
}

template <class Header>
Header header_at(const std::string &cubin, std::size_t offset) {
    Header header{};
    cubin.copy(reinterpret_cast<char *>(&header), sizeof header, offset);
    return header;
}

// A cubin is an ELF file with a section of code for each kernel.
int count_instructions(const std::string &cubin, const Kernel &kernel) {
    const auto file = header_at<Elf64_Ehdr>(cubin, 0);
    const auto section = [&](std::size_t index) {
        return header_at<Elf64_Shdr>(cubin, file.e_shoff + index * file.e_shentsize);
    };
    for (int index = 0; index < file.e_shnum; ++index) {
        const std::string_view name =
            &cubin.at(section(file.e_shstrndx).sh_offset + section(index).sh_name);
        if (name.starts_with(".text.") && name.find(kernel.metric) != std::string_view::npos)
            return static_cast<int>(section(index).sh_size / kInstructionBytes);
    }
    throw std::runtime_error(std::string("the cubin has no code of ") + kernel.title);
}

// Prints one row of the table.
bool is_within_budget(const std::string &path, const std::string &hoppers_path) {
    const int architecture = std::stoi(std::filesystem::path(path).stem());
    bool is_within = true;
    std::cout << "| " << architecture / 10 << "." << architecture % 10;
    for (const Kernel &kernel : kKernels) {
        const int warps =
            count_warps(architecture, kernel, count_registers(read_file(path + ".log"), kernel));
        const int instructions = count_instructions(read_file(path), kernel);
        const bool is_met = warps >= kWarpsOnHopper &&
                            instructions <= most_instructions(architecture, kernel.metric) *
                                                count_instructions(read_file(hoppers_path), kernel);
        std::cout << " | " << warps << "; " << instructions << (is_met ? "" : " FAILED");
        is_within &= is_met;
    }
    std::cout << " |\n";
    return is_within;
}

} // namespace
} // namespace bw::me::cuda

int main(int argc, char **argv) try {
    using namespace bw::me::cuda;
    std::cout << "| Warps; instructions";
    for (const Kernel &kernel : kKernels)
        std::cout << " | " << kernel.title;
    std::cout << " |\n";

    bool is_within = argc > 1;
    for (int i = 1; i < argc; ++i)
        is_within &= is_within_budget(argv[i], argv[1]);
    return is_within ? 0 : 1;
} catch (const std::exception &error) {
    std::cerr << "error: " << error.what() << "\n";
    return 1;
}
