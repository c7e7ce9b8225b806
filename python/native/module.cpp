// blockwarp._native, which binds the C API call for call. The package's Python files make the
// public interface of it, and _native.pyi has its types.
#include "engine.hpp"
#include "gil.hpp"
#include "image.hpp"
#include "messages.hpp"
#include "outputs.hpp"

#include <blockwarp/resources.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <memory>
#include <optional>
#include <span>

namespace nb = nanobind;

namespace bw::python {
namespace {

using Bytes = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// The fields of blockwarp.Device.
nb::dict describe(const bw_device_info &info) {
    nb::dict device;
    device["backend"] = text(info.backend);
    device["index"] = info.index;
    device["usable"] = info.usable != 0;
    device["memory_bytes"] = info.memory_bytes;
    device["name"] = text(info.name);
    device["detail"] = text(info.detail);
    device["is_gpu"] = info.is_gpu != 0;
    return device;
}

template <class Handle, class Constructor = nb::init<const nb::bytes &>>
nb::class_<Engine<Handle>> bind_engine(nb::module_ &scope, const char *name) {
    return nb::class_<Engine<Handle>>(scope, name)
        .def(Constructor())
        .def("device", [](Engine<Handle> &engine) {
            return describe(engine.call([](const Handle &handle) { return handle.device_info(); }));
        });
}

void bind_core(nb::module_ &scope) {
    scope.def("version", bw_version);
    scope.def("default_threads", bw_default_threads);
    scope.def("printable", [](const nb::bytes &bytes) { return text(bytes.c_str()); });
    scope.def("devices", [] {
        nb::list described;
        for (const bw_device_info &info : without_gil(nullptr, blockwarp::devices))
            described.append(describe(info));
        return described;
    });
}

void bind_image(nb::module_ &scope) {
    const nb::exception<StrideError> stride_error(scope, "StrideError", PyExc_ValueError);
    nb::class_<Image>(scope, "Image")
        .def(nb::init<Image::Array, int, std::uintptr_t>())
        .def(nb::init<nb::object, int, int, int, int, bool, const Image::Planes &>())
        .def("set_meaning", &Image::set_meaning)
        .def_prop_ro("gpu", &Image::gpu)
        .def_prop_ro("packed", &Image::packed);
    nb::class_<Images>(scope, "Images")
        .def(nb::init<Image::Array, std::uintptr_t>())
        .def_prop_ro("gpu", &Images::gpu)
        .def_prop_ro("packed", &Images::packed)
        .def_prop_ro("width", &Images::width)
        .def_prop_ro("height", &Images::height);
}

// The field's summary, the bytes of its blocks, and its dense planes. Those arrays own the field.
nb::tuple publish(blockwarp::Field field) {
    const bw_field &found = *field.get();
    auto owned = std::make_unique<blockwarp::Field>(std::move(field));
    const nb::capsule owner(owned.release(), [](void *pointer) noexcept {
        delete static_cast<blockwarp::Field *>(pointer);
    });
    static constexpr bw_block kNoBlock{};
    const nb::ndarray<nb::numpy, const std::uint8_t> bytes(
        reinterpret_cast<const std::uint8_t *>(found.blocks ? found.blocks : &kNoBlock),
        {found.block_count * sizeof(bw_block)}, owner);
    nb::list dense;
    for (const float *planes : found.dense) {
        const std::size_t floats = std::size_t{2} * found.width * found.height;
        dense.append(planes ? nb::cast(nb::ndarray<nb::numpy, const float>(planes, {floats}, owner))
                            : nb::none());
    }
    return nb::make_tuple(found.frame, found.time, found.width, found.height, found.block_size,
                          found.mean_motion, found.mean_distortion, found.scene_cut != 0,
                          found.cut_score, nb::tuple(nb::cast(std::to_array(found.camera))), bytes,
                          dense);
}

using DensePlanes = std::optional<nb::ndarray<const float, nb::c_contig, nb::device::cpu>>;

void fill_flow(const Bytes &blocks, const std::array<DensePlanes, 2> &dense, int width, int height,
               int step, int direction,
               const nb::ndarray<float, nb::c_contig, nb::device::cpu> &flow) {
    const bw_field field{
        .size = sizeof field,
        .width = width,
        .height = height,
        .blocks = reinterpret_cast<const bw_block *>(blocks.data()),
        .block_count = blocks.size() / sizeof(bw_block),
        .dense = {dense[0] ? dense[0]->data() : nullptr, dense[1] ? dense[1]->data() : nullptr}};
    without_gil(nullptr, [&] {
        blockwarp::check(
            bw_field_flow(&field, step, static_cast<bw_direction>(direction), flow.data()));
    });
}

using Planes = nb::ndarray<float, nb::c_contig>;

// The results are on the pictures' device, and have room for them.
void find_flow(Engine<blockwarp::MotionEstimator> &self, const Images &current,
               const Images &reference, const Planes &vectors,
               const std::optional<Planes> &confidence) {
    const std::array views{current.views(), reference.views()};
    std::array<std::vector<const bw_image *>, 2> pointers;
    for (std::size_t side = 0; side < 2; ++side)
        for (const bw_image &view : views[side])
            pointers[side].push_back(&view);
    const bw_flow pairs{sizeof pairs,       views[0].size(),
                        pointers[0].data(), pointers[1].data(),
                        vectors.data(),     confidence ? confidence->data() : nullptr};
    self.call([&](const blockwarp::MotionEstimator &me) { me.flow(pairs); });
}

void bind_motion(nb::module_ &scope) {
    using Handle = blockwarp::MotionEstimator;
    using Self = Engine<Handle>;
    scope.def("check_motion_options", [](const nb::bytes &options) {
        blockwarp::check(bw_options_check(BW_ENGINE_ME, options.c_str()));
    });
    scope.def("part_mode_name", [](int part_mode) {
        const char *name = bw_part_mode_name(part_mode);
        return name ? name : "";
    });
    scope.def("fill_flow", fill_flow);
    bind_engine<Handle>(scope, "Motion")
        .def("estimate",
             [](Self &self, const Image &current, const Image &reference) {
                 return publish(self.call([&](const Handle &me) {
                     return me.estimate(current.view(), reference.view());
                 }));
             })
        .def("flow", find_flow, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
        .def("expect_dump",
             [](Self &self, const nb::bytes &path) {
                 self.call([name = std::string(path.c_str())](const Handle &me) {
                     me.expect_dump(name);
                 });
             })
        .def("resume",
             [](Self &self, std::int64_t frame) {
                 self.call([&](const Handle &me) { me.resume(frame); });
             })
        .def("send",
             [](Self &self, const Image &image, double time) {
                 self.call([&](const Handle &me) { me.send(image.view(), time); });
             })
        .def("end", [](Self &self) { self.call([](const Handle &me) { me.end_stream(); }); })
        .def(
            "receive",
            [](Self &self, Dump *dump) -> nb::object {
                auto field = self.call([](const Handle &me) { return me.receive(); });
                if (field && dump)
                    dump->write(*field);
                return field ? nb::object(publish(std::move(*field))) : nb::none();
            },
            nb::arg("dump").none());
}

void bind_oilpaint(nb::module_ &scope) {
    using Handle = blockwarp::OilPainter;
    bind_engine<Handle>(scope, "Paint")
        .def("paint", [](Engine<Handle> &self, const Image &source, const Image &target) {
            self.call([&](const Handle &painter) { painter.paint(source.view(), target.view()); });
        });
}

// Each filter's sentence of help and its options, by the filter's name.
nb::dict list_filters() {
    nb::dict filters;
    for (const bw_filter_info *filter : blockwarp::filters()) {
        nb::list options;
        for (const bw_option *option : std::span(filter->options, filter->option_count))
            options.append(nb::make_tuple(option->name, option->help,
                                          option->default_value ? option->default_value : ""));
        filters[filter->name] = nb::make_tuple(filter->help, options);
    }
    return filters;
}

// Releasing a result waits for its copy on a GPU. So the latest result is kept here until the next
// is received, and that wait needs no call of its own to be outside the GIL.
struct Filter : blockwarp::Filter {
    using blockwarp::Filter::Filter;
    blockwarp::Frame latest;
};

void bind_filter(nb::module_ &scope) {
    using Self = Engine<Filter>;
    scope.def("filters", list_filters);
    scope.def("filter_sets_rate", [](const nb::bytes &name, const nb::bytes &options) {
        bw_filter_timing timing{.size = sizeof timing};
        blockwarp::check(bw_filter_describe(name.c_str(), options.c_str(), &timing));
        return timing.rate.num > 0;
    });
    bind_engine<Filter, nb::init<const nb::bytes &, const nb::bytes &>>(scope, "Filter")
        .def("send",
             [](Self &self, const Image &image, const std::array<std::int32_t, 3> &time) {
                 const bw_frame frame{.size = sizeof frame,
                                      .image = &image.view(),
                                      .pts = time[0],
                                      .duration = 1,
                                      .time_base = {time[1], time[2]}};
                 self.call([&](const Filter &filter) { filter.send(frame); });
             })
        .def("end",
             [](Self &self) { self.call([](const Filter &filter) { filter.end_stream(); }); })
        .def("receive",
             [](Self &self) {
                 return self.call([](Filter &filter) {
                     filter.latest = filter.receive();
                     return filter.latest ? std::optional(filter.latest->source) : std::nullopt;
                 });
             })
        .def("copy_result", [](Self &self, const Image &target) {
            self.call([&](const Filter &filter) {
                blockwarp::check(bw_frame_copy(filter.latest.get(), &target.view()));
            });
        });
}

bw_jpeg_file file_of(const Bytes &bytes) {
    return {bytes.data(), bytes.size()};
}

using Jpeg = Engine<blockwarp::JpegDecoder>;

// The shape of the array to decode into.
nb::tuple probe(Jpeg &self, const Bytes &file) {
    const bw_jpeg_info info =
        self.call([&](const auto &decoder) { return decoder.probe(file_of(file)); });
    return info.format == BW_FORMAT_GRAY ? nb::make_tuple(info.height, info.width)
                                         : nb::make_tuple(info.height, info.width, 3);
}

// The position, status and message of each picture that failed or is damaged.
nb::list decode(Jpeg &self, const std::vector<Bytes> &files, const std::vector<Image *> &targets) {
    std::vector<bw_jpeg_file> inputs(files.size());
    std::vector<bw_image> images(targets.size());
    for (std::size_t i = 0; i < files.size(); ++i)
        inputs[i] = file_of(files[i]);
    for (std::size_t i = 0; i < targets.size(); ++i)
        images[i] = targets[i]->view();
    const auto results =
        self.call([&](const auto &decoder) { return decoder.decode(inputs, images); });
    nb::list problems;
    for (std::size_t i = 0; i < results.size(); ++i) {
        if (const bw_jpeg_result &result = results[i]; result.status != BW_OK || result.damaged)
            problems.append(
                nb::make_tuple(i, static_cast<int>(result.status), text(result.message)));
    }
    return problems;
}

} // namespace
} // namespace bw::python

NB_MODULE(_native, scope) {
    using namespace bw::python;
    nb::set_leak_warnings(false); // Daemon threads may still hold engines at exit.
    watch_exit_and_forks();
    translate_errors();
    bind_core(scope);
    bind_image(scope);
    bind_outputs(scope);
    bind_motion(scope);
    bind_oilpaint(scope);
    bind_filter(scope);
    bind_engine<blockwarp::JpegDecoder>(scope, "Jpeg").def("probe", probe).def("decode", decode);
}
