// The C API of the JPEG decoder's tuner.
#include "api/boundary.hpp"
#include "api/devices.hpp"
#include "jpeg_gpu/tuner/tuner.hpp"

#include <blockwarp/jpeg.h>

using namespace bw;
using namespace bw::api;

bw_status bw_jpeg_tune(const char *options, const bw_host *host, bw_jpeg_tuning *tuning) {
    return guarded([&] {
        const jpeg::Settings settings = jpeg::read_settings(options ? options : "");
        const bw_host lent = read_host(host);
        if (tuning)
            check_size(*tuning, "tuning");
        if (settings.profile.empty())
            fail(BW_ERROR_OPTION, "there is no place for the profile: name a file in profile_file");
        // Whatever is at the default path is ours.
        if (settings.profile != jpeg::read_settings("").profile)
            jpeg::check_replaceable(settings.profile);
        jpeg::prepare_to_store(settings.profile);

        const Log log(lent.log, lent.log_opaque);
        const jpeg::Tuning found = jpeg::tune(settings.device.threads, log, [&] {
            return open_device(settings.device, lent.cuda_context, log, Gpus::cuda)
                .pool->shared_device();
        });
        jpeg::store_profile(found.profile, settings.profile);
        bw_jpeg_tuning out{.seconds = found.seconds, .median_error = found.median_error};
        settings.profile.string().copy(out.path, sizeof out.path - 1);
        if (tuning)
            write_struct(tuning, out, "tuning");
    });
}
