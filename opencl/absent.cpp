// Takes the place of device.cpp in a build without OpenCL's headers.
#include "base/fail.hpp"
#include "opencl/device.hpp"

namespace bw::opencl {

std::vector<DeviceInfo> list_devices() {
    fail(BW_ERROR_UNAVAILABLE, "this blockwarp was built without OpenCL's headers");
}

int count_gpus() {
    return 0;
}

std::shared_ptr<Device> open_device(int /*index*/, Kind /*kind*/) {
    list_devices();
    return nullptr;
}

} // namespace bw::opencl
