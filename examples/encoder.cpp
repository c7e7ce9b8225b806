// The loop of an encoder that takes hints: it goes through a moving square as I B B B P, and
// counts the CUs that it would try.
#include <blockwarp/blockwarp.hpp>

#include <cstdio>
#include <map>
#include <vector>

namespace {

constexpr int kWidth = 256, kHeight = 128;

// A square of noise that moves 2 pixels to the right each frame, over noise that stands still.
std::vector<uint8_t> paint(int frame) {
    std::vector<uint8_t> pixels;
    for (int y = 0; y < kHeight; ++y) {
        for (int x = 0; x < kWidth; ++x) {
            const int left = 56 + 2 * frame;
            const bool inside = x >= left && x < left + 80 && y >= 40;
            const uint32_t patch = (inside ? x - left + 999 : x) / 3 + y / 3 * 1009;
            pixels.push_back(static_cast<uint8_t>(patch * patch * 2654435761U >> 24));
        }
    }
    return pixels;
}

// Returns how many CUs it tries.
int analyse(const blockwarp::Hints &hints, int x, int y, int side) {
    const bw_cu_hint *cu = hints.cu(x, y, side); // Null past the edge, which this size never is.
    int tried = 0;
    int findings = 0;
    if (cu->trials[findings] & BW_TRY_WHOLE) {
        // Here an encoder codes merge and skip, then each shape and intra whose bit is set, with
        // the vectors of hints.pus() in the references of cu->references.
        ++tried;
        const bool skip_won = cu->inter_cost < static_cast<uint32_t>(side * side);
        findings |= skip_won ? BW_FOUND_SKIP : 0;
    }
    if (cu->trials[findings] & BW_TRY_SPLIT)
        for (int i = 0; i < 4; ++i)
            tried += analyse(hints, x + i % 2 * side / 2, y + i / 2 * side / 2, side / 2);
    return tried;
}

void encode(int frame, const blockwarp::Hints &hints) {
    hints.wait();
    int tried = 0;
    for (int y = 0; y < kHeight; y += BW_CTU_SIZE)
        for (int x = 0; x < kWidth; x += BW_CTU_SIZE)
            tried += analyse(hints, x, y, BW_CTU_SIZE);
    const bw_cu_hint *square = hints.cu(64, 64, 64);
    const bw_vector mv = hints.pus(square, 0, 0)[bw_pu_index(BW_PART_2Nx2N, 0)].mv;
    std::printf("frame %d: %d CUs tried, the square from (%.2f, %.2f)\n", frame, tried, mv.x / 4.0,
                mv.y / 4.0);
}

} // namespace

int main() try {
    const blockwarp::MotionEstimator engine("goal=coding");

    // Each picture is uploaded once, however many lists it comes to stand in.
    std::map<int, blockwarp::Picture> pictures;
    for (int frame = 0; frame <= 4; ++frame)
        pictures[frame] =
            engine.prepare(blockwarp::gray_image(paint(frame).data(), kWidth, kHeight, kWidth));

    // Ask as soon as the lists are known: the GPU works on later pictures while one is coded.
    struct Slice {
        int frame;
        std::vector<int> lists[2];
    };
    const std::vector<Slice> coding_order = {
        {4, {{0}, {}}}, {2, {{0}, {4}}}, {1, {{0}, {2, 4}}}, {3, {{2, 0}, {4}}}};
    std::vector<blockwarp::Hints> hints;
    for (const Slice &slice : coding_order) {
        bw_hint_request request{};
        request.size = sizeof request;
        request.current = pictures[slice.frame].get();
        request.qp = 27;
        for (int list = 0; list < 2; ++list)
            for (const int frame : slice.lists[list])
                request.lists[list][request.list_lengths[list]++].picture = pictures[frame].get();
        hints.push_back(engine.request_hints(request));
    }
    for (size_t i = 0; i < hints.size(); ++i)
        encode(coding_order[i].frame, hints[i]);
} catch (const blockwarp::Error &error) {
    std::printf("error: %s\n", error.what());
    return 1;
}
