// The list of devices, as a table and as JSON.
#include "cli/commands.hpp"

#include "cli/console.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>

namespace bw::cli {
namespace {

std::string json_of(const std::vector<bw_device_info> &devices) {
    using Json = nlohmann::ordered_json;
    Json list = Json::array();
    for (const bw_device_info &device : devices)
        list.push_back({{"backend", device.backend},
                        {"index", device.index},
                        {"usable", device.usable != 0},
                        {"is_gpu", device.is_gpu != 0},
                        {"name", device.name},
                        {"memory_bytes", device.memory_bytes},
                        {"detail", device.detail}});
    return list.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string table_of(const std::vector<bw_device_info> &devices) {
    std::size_t name_width = std::strlen("NAME");
    for (const bw_device_info &device : devices)
        name_width = std::max(name_width, std::strlen(device.name));
    const auto row = [&](auto backend, auto index, auto name, auto memory, auto detail) {
        return fmt::format("{:<11}{:<8}{:<{}}  {:<10}{}\n", backend, index, name, name_width,
                           memory, detail);
    };

    std::string table = row("BACKEND", "DEVICE", "NAME", "MEMORY", "DETAIL");
    for (const bw_device_info &device : devices) {
        const double gibibytes = static_cast<double>(device.memory_bytes) / (1 << 30);
        table += row(device.backend, device.index, *device.name ? device.name : "-",
                     gibibytes > 0 ? fmt::format("{:.1f} GiB", gibibytes) : "-",
                     fmt::format("{}{}", device.usable ? "" : "not usable: ", device.detail));
    }
    return table;
}

} // namespace

void run_devices(bool as_json) {
    const std::vector<bw_device_info> devices = blockwarp::devices();
    write_output(as_json ? json_of(devices) : table_of(devices));
}

} // namespace bw::cli
