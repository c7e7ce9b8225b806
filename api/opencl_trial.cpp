#include "api/opencl_trial.hpp"

#include "base/cache_folder.hpp"
#include "base/fail.hpp"
#include "opencl/binary_cache.hpp"
#include "runtime/host.hpp"

namespace bw::api {

// The text of every kernel. CMake writes it from opencl_sources.cpp.in.
std::string opencl_sources();

namespace {

constexpr const char *kRecordFolder = "opencl-trials";

// With no `name`, the device's fault; with one, the mark that it has passed that trial.
opencl::CachedBinary record_of(const DeviceInfo &info, const std::string &name = {}) {
    return {in_cache_folder(kRecordFolder),
            fmt::format("{}\n{}\n{}\n{}\n{}", name, info.name, info.detail, BW_VERSION_STRING,
                        opencl_sources())};
}

} // namespace

DeviceInfo with_trial_result(DeviceInfo info) {
    if (const std::string fault = record_of(info).load(); !fault.empty()) {
        info.usable = false;
        info.detail += ", but " + fault;
    }
    return info;
}

void hold_trial(const std::shared_ptr<Device> &device, const Trial &trial, const Log &log) {
    const DeviceInfo &info = device->info();
    if (const char *skip = std::getenv("BLOCKWARP_SKIP_OPENCL_TRIAL"); skip && *skip == '1') {
        log.warning(fmt::format("BLOCKWARP_SKIP_OPENCL_TRIAL=1: {} is used without a test, and "
                                "its results may be wrong",
                                info.name));
        return;
    }
    const opencl::CachedBinary passed = record_of(info, trial.subject + trial.variant);
    std::string fault = record_of(info).load();
    if (fault.empty()) {
        if (!passed.load().empty())
            return;
        if (trial.results(std::make_shared<BufferPool>(device)) ==
            trial.results(std::make_shared<BufferPool>(open_host_device(Backend::cpu, 1)))) {
            passed.store("passed");
            return;
        }
        fault = fmt::format("it gave wrong {} on a test picture", trial.subject);
        if (trial.bars_the_device)
            record_of(info).store(fault);
    }
    const std::filesystem::path folder = in_cache_folder(kRecordFolder);
    fail(BW_ERROR_UNAVAILABLE, "{} is not usable ({}, but {}); update its driver{}", info.name,
         info.detail, fault,
         folder.empty() ? "" : fmt::format(", or delete {} to test it again", folder.string()));
}

} // namespace bw::api
