#include "jpeg_gpu/device/decode.hpp"

#include "jpeg_gpu/device/from_codes.hpp"
#include "jpeg_gpu/device/from_coefficients.hpp"
#include "jpeg_gpu/device/guess.hpp"
#include "jpeg_gpu/device/join.hpp"
#include "jpeg_gpu/device/mark.hpp"
#include "jpeg_gpu/device/predict.hpp"
#include "jpeg_gpu/device/upload.hpp"
#include "jpeg_gpu/memory.hpp"

#include <algorithm>

namespace bw::jpeg::device {
namespace {

constexpr std::size_t kMaxScanBytes = 250'000'000; // Its bits are counted in an int.

struct Inputs {
    explicit Inputs(std::span<const Job> jobs) {
        for (const Job &job : jobs) {
            const Frame &frame = job.file->frame;
            files.push_back(job.file);
            for (const View &view :
                 views.emplace_back(views_of(frame, job.target, 0, frame.mcus_y))) {
                ++view_total;
                tile_total += tile_count(view);
            }
        }
    }

    std::vector<const File *> files;
    std::vector<std::vector<View>> views; // Of each file.
    std::size_t view_total = 0, tile_total = 0;
};

} // namespace

bool can_decode(const File &file) {
    return file.route == Route::scans && std::ranges::all_of(file.scans, [](const Scan &scan) {
               return scan.data.size() <= kMaxScanBytes && count_tables(scan) <= kMaxTables;
           });
}

std::size_t working_bytes(const File &file) {
    const std::size_t tiles_per_view =
        static_cast<std::size_t>(divide_up(file.frame.width, kTileWidth)) *
        divide_up(file.frame.height, kTileHeight);
    const Layout layout(std::array{&file}, kMaxComponents, kMaxComponents * tiles_per_view);
    return size_class(layout.mirrored_bytes) + size_class(layout.bytes);
}

class Decoding::Work {
public:
    Work(Batch batch, const Inputs &inputs, const ThreadPool &threads)
        : batch_(std::move(batch)),
          threads_(threads),
          layout_(inputs.files, inputs.view_total, inputs.tile_total),
          mirror_(batch_.allocate<std::byte>(size_class(layout_.mirrored_bytes), Memory::pinned)),
          memory_(batch_.allocate<std::byte>(size_class(layout_.bytes))) {
        write_scans(layout_, inputs.files, mirror_, threads_);
        write_views(layout_, inputs.files, inputs.views, mirror_, memory_);
        const std::span statuses = layout_.statuses.in(mirror_);
        initial_statuses_.assign(statuses.begin(), statuses.end());

        upload(0, layout_.uploaded_bytes);
        run_on_groups<GuessPass, SynchroniseScratch>();
        run_on_groups<JoinPass, SynchroniseScratch>();
        queue_pictures();
    }

    std::vector<bool> finish() {
        batch_.wait();
        const std::span statuses = layout_.statuses.in(mirror_);
        if (std::ranges::any_of(statuses, &FileStatus::unsynchronised)) {
            synchronise_on_host();
            queue_pictures();
            batch_.wait();
        }
        std::vector<bool> decoded;
        decoded.reserve(statuses.size());
        for (const FileStatus &status : statuses)
            decoded.push_back(status.is_clean());
        return decoded;
    }

private:
    void upload(std::size_t begin, std::size_t end) {
        batch_.queue().copy_bytes(memory_ + begin, mirror_ + begin, end - begin);
    }

    void download(std::size_t begin, std::size_t end) {
        batch_.queue().copy_bytes(mirror_ + begin, memory_ + begin, end - begin);
    }

    template <class Pass, class Scratch>
    void run_on_groups() {
        const Scans scans = layout_.scans_in(memory_);
        std::size_t bytes = sizeof(Scratch);
        if constexpr (requires { &Scratch::loaded; }) // It ends with the tables.
            bytes -= (kMaxTables - scans.max_table_count) * sizeof(CodeTable);
        run(batch_, Pass{{{scans.group_count, 1}, scans}}, {.scratch_bytes = bytes});
    }

    // Queues the passes that need synchronised pieces.
    void queue_pictures() {
        run_on_groups<MarkPass, MarkScratch>();
        run_on_groups<PredictPass, PredictScratch>();
        run(batch_, DecodePass{{static_cast<int>(layout_.tiles.count), 1},
                               layout_.tiles.in(memory_).data(),
                               layout_.views.in(memory_).data()});
        download(layout_.statuses.at, layout_.plans.at);
        batch_.seal();
    }

    // Synchronises the files that the device could not, and resets every file's status for a retry.
    void synchronise_on_host() {
        download(layout_.uploaded_bytes, layout_.mirrored_bytes);
        batch_.seal();
        batch_.wait();

        const Scans scans = layout_.scans_in(mirror_);
        threads_.for_ranges(static_cast<int>(layout_.plans.count), [&](int first, int last) {
            for (const ScanPlan &plan : layout_.plans.in(mirror_).subspan(first, last - first))
                if (scans.statuses[plan.file].unsynchronised)
                    synchronise_scan(scans, plan);
        });
        std::ranges::copy(initial_statuses_, scans.statuses);
        upload(layout_.statuses.at, layout_.plans.at);
        upload(layout_.uploaded_bytes, layout_.mirrored_bytes);
    }

    static void synchronise_scan(const Scans &scans, const ScanPlan &plan) {
        const auto scratch = std::make_unique_for_overwrite<SynchroniseScratch>();
        for (int group = 0; group < divide_up(plan.piece_count, kGroupPieces); ++group)
            synchronise_serially(lone_lane(), scans, plan.first_group + group, *scratch);
    }

    Batch batch_;
    const ThreadPool &threads_;
    Layout layout_;
    std::byte *mirror_, *memory_;
    std::vector<FileStatus> initial_statuses_; // From the restart markers alone.
};

Decoding::Decoding(std::shared_ptr<BufferPool> pool, std::shared_ptr<Queue> queue,
                   std::span<const Job> jobs, const ThreadPool &threads)
    : work_(std::make_unique<Work>(Batch(std::move(pool), std::move(queue)), Inputs(jobs),
                                   threads)) {}

Decoding::~Decoding() = default;

std::vector<bool> Decoding::finish() {
    return work_->finish();
}

void reconstruct(Batch &batch, const Frame &frame, const int16_t *coefficients,
                 const Target &target, int first_row, int last_row) {
    if (first_row >= last_row)
        return;
    for (const View &view : views_of(frame, target, first_row, last_row))
        run(batch, ReconstructPass{{tile_count(view), 1}, view, coefficients});
}

} // namespace bw::jpeg::device
