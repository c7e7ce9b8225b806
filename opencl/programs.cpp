#include "opencl/programs.hpp"

#include "base/cache_folder.hpp"
#include "base/fail.hpp"
#include "opencl/binary_cache.hpp"

namespace bw::opencl {
namespace {

// Some drivers print warnings, and the library never prints.
constexpr const char *kOptions = "-cl-std=CL1.2 -w";

constexpr const char *kGroupMacro =
    "#define BW_GROUP(axis) ((int)get_group_id(axis) + (int)get_global_offset(axis))\n";

// Defines BW_PARAMETERS and BW_UNPACK, to match what queue.cpp sends. Every index is a constant,
// so the pass dissolves into the arguments unless its body indexes it. The count of offsets is
// even because Mesa leaves a struct's tail padding out of its size, and then refuses the argument.
std::string unpacking(const KernelQueue::PassWords &pass) {
    std::string buffers;
    std::string steps;
    int words = 0;
    int pointers = 0;
    for (int place = 0; const bool is_pointer : pass.is_pointer) {
        if (is_pointer) {
            buffers += fmt::format(", __global uchar *buffer{}", pointers);
            steps += fmt::format(" whole.pointers[{0}] = buffer{1} + packed.offsets[{1}];", place++,
                                 pointers++);
        } else {
            steps += fmt::format(" whole.words[{}] = packed.words[{}];", place++, words++);
        }
    }
    return fmt::format("typedef struct {{ ulong words[{0}]; uint offsets[{1}]; }} PackedPass;\n"
                       "#define BW_PARAMETERS PackedPass packed{2}\n"
                       "#define BW_UNPACK(Pass, name)"
                       " typedef char is_laid_out_as_on_the_host[sizeof(Pass) == {3} ? 1 : -1];"
                       " union {{ Pass fields; ulong words[{4}]; __global uchar *pointers[{4}]; }}"
                       " whole;{5} const Pass *name = &whole.fields\n",
                       words, round_up(pointers, 2), buffers, pass.whole_bytes,
                       pass.whole_bytes / kWordBytes, steps);
}

// Empty if the driver gives none.
std::string binary_of(cl_program program) {
    std::string binary(query<std::size_t>(cl().GetProgramInfo, program, CL_PROGRAM_BINARY_SIZES),
                       '\0');
    char *data = binary.data();
    if (cl().GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data, static_cast<void *>(&data),
                            nullptr) != CL_SUCCESS)
        return {};
    return binary;
}

} // namespace

std::string source_of(const Launch &launch, const KernelQueue::PassWords &pass) {
    return launch.definitions + kGroupMacro + unpacking(pass) + launch.source;
}

Programs::Loan Programs::borrow(const Launch &launch, const KernelQueue::PassWords &pass) {
    std::unique_lock finding(mutex_);
    Entry &entry = entries_[{launch.source, launch.definitions}];
    finding.unlock();

    std::unique_lock lock(entry.mutex);
    if (!entry.kernel) {
        entry.program = obtain(source_of(launch, pass));
        cl_kernel kernel = nullptr;
        check(cl().CreateKernelsInProgram(entry.program.get(), 1, &kernel, nullptr),
              "create a kernel");
        entry.kernel.reset(kernel);
    }
    return {std::move(lock), entry.kernel.get(), entry.last_run};
}

Owned<cl_program> Programs::obtain(const std::string &source) const {
    const CachedBinary cached(in_cache_folder("opencl"),
                              hardware_.compiler + kOptions + hardware_.features + source);
    Owned<cl_program> program = from_binary(cached.load());
    if (!program) {
        program = with_features_if_possible(source);
        cached.store(binary_of(program.get()));
    }
    return program;
}

// Some compilers lack an extension that their device lists. The portable code gives the same bits.
Owned<cl_program> Programs::with_features_if_possible(const std::string &source) const try {
    return from_source(hardware_.features + source);
} catch (const Error &) {
    if (hardware_.features.empty())
        throw;
    return from_source(source);
}

// Null if the driver will not have it.
Owned<cl_program> Programs::from_binary(const std::string &binary) const {
    if (binary.empty())
        return nullptr;
    const std::size_t bytes = binary.size();
    const auto *data = reinterpret_cast<const unsigned char *>(binary.data());
    Owned<cl_program> program(cl().CreateProgramWithBinary(context_, 1, &hardware_.device, &bytes,
                                                           &data, nullptr, nullptr));
    if (program && cl().BuildProgram(program.get(), 1, &hardware_.device, kOptions, nullptr,
                                     nullptr) != CL_SUCCESS)
        program.reset();
    return program;
}

Owned<cl_program> Programs::from_source(const std::string &source) const {
    const char *text = source.c_str();
    Owned<cl_program> program =
        create("create a program", cl().CreateProgramWithSource, context_, 1, &text, nullptr);
    const cl_int status =
        cl().BuildProgram(program.get(), 1, &hardware_.device, kOptions, nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        fail(BW_ERROR_DEVICE,
             "OpenCL failed to build a kernel for {}; use backend=cpu. Its log:\n{}",
             hardware_.info.name,
             query<std::string>(cl().GetProgramBuildInfo, program.get(), hardware_.device,
                                CL_PROGRAM_BUILD_LOG));
    check(status, "build a kernel");
    return program;
}

} // namespace bw::opencl
