// `blockwarp devices`: lists what can run an engine.
#pragma once

namespace bw::cli {

void run_devices(bool as_json);

} // namespace bw::cli
