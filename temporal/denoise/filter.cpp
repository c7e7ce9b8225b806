#include "temporal/denoise/filter.hpp"

#include "runtime/device_options.hpp"
#include "temporal/denoise/plane_denoiser.hpp"

namespace bw::temporal {
namespace {

// In the order of the option `preset`.
constexpr std::array kEfforts{
    Effort{.is_chained = false, .merge_coverings = 4, .shrink_coverings = 8, .is_thorough = true},
    Effort{.is_chained = true, .merge_coverings = 2, .shrink_coverings = 4, .is_thorough = false}};

constexpr std::array kMeasures{"denoise.sigma", "denoise.sigma_u", "denoise.sigma_v"};

const OptionTable &denoise_options() {
    static const OptionTable table(with_device_options({
        adjustable({"sigma",
                    BW_OPTION_REAL,
                    "auto",
                    "the noise's deviation in 8-bit steps",
                    0,
                    50,
                    {{"auto", "measure it for each plane, by brightness and by coarseness"}}}),
        adjustable(
            {"strength", BW_OPTION_REAL, "1", "scales what is removed; 0 changes nothing", 0, 4}),
        adjustable({"chroma", BW_OPTION_REAL, "1", "scales it once more for chroma", 0, 4}),
        {"radius", BW_OPTION_INTEGER, "3", "frames used on each side", 0, kMaxRadius},
        choice("preset", "good", "quality against speed",
               {{"good", "the cleanest picture"}, {"fast", "for live use and for the CPU"}}),
    }));
    return table;
}

class Denoise final : public Filter {
public:
    explicit Denoise(const OptionValues &values)
        : sigma_(values.text("sigma") == "auto" ? std::nullopt
                                                : std::optional(values.real("sigma"))),
          strength_(values.real("strength")),
          chroma_(values.real("chroma")),
          radius_(values.integer("radius")),
          effort_(kEfforts.at(values.choice<std::size_t>("preset"))) {}

    [[nodiscard]] Timing timing() const override { return {.reach = {radius_, radius_}}; }

    [[nodiscard]] std::span<const char *const> measures(const Image &source) const override {
        return std::span(kMeasures).first(source.component_count());
    }

    void queue(Batch &batch, const Window<Frame> &frames, int /*phase*/,
               const FilterTarget &target) const override {
        const Image &source = frames[0].read(batch);
        pass_alpha_through(batch, source, target.image);
        for (const Part part : parts_of(source))
            denoise_part(batch, frames, part, target);
    }

private:
    void denoise_part(Batch &batch, const Window<Frame> &frames, Part part,
                      const FilterTarget &target) const {
        const Image &source = frames[0].read(batch);
        PlaneDenoiser denoiser(batch, frames, part, effort_);
        ApplyPass apply{.is_rgb = source.is_rgb()};
        for (int index = 0; index < source.component_count(); ++index) {
            const Component component = component_of(source, index, part);
            if (component.height == 0)
                continue;
            const int slot = apply.is_rgb ? index : 0;
            apply.grid = {divide_up(component.width, kRun), component.height};
            apply.sources[slot] = component;
            apply.targets[slot] = component_of(target.image, index, part);
            apply.changes[slot] =
                denoiser.denoise({index, component, sigma_, strength_ * (index > 0 ? chroma_ : 1),
                                  &target.measures[index]});
            if (!apply.is_rgb || index == 2)
                run(batch, apply);
        }
    }

    std::optional<double> sigma_;
    double strength_, chroma_;
    int radius_;
    Effort effort_;
};

} // namespace

const FilterType kDenoise{.name = "denoise",
                          .help = "Remove noise along the motion, on the GPU or the CPU.",
                          .options = denoise_options,
                          .make = make_filter<Denoise>,
                          .trial_options = "preset=fast:sigma=8",
                          .only_corrects = true};

} // namespace bw::temporal
