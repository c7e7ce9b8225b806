// Seeded test pictures, laid out as awkwardly as the API allows.
#pragma once

#include "base/image.hpp"
#include "media/picture.hpp"

#include <functional>
#include <random>
#include <vector>

namespace bw::test {

// The standard's engines give the same numbers everywhere; its distributions do not.
class Dice {
public:
    explicit Dice(uint32_t seed) : engine_(seed) {}
    // Both ends included.
    int roll(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
    template <class T>
    T pick(std::initializer_list<T> values) {
        return values.begin()[roll(0, static_cast<int>(values.size()) - 1)];
    }

private:
    std::mt19937 engine_;
};

struct Shape {
    int width, height;
    int depth = 8;
    bw_format format = BW_FORMAT_GRAY;
    int shift = 0;
    bool upside_down = false; // Negative strides.
};

// A component's sample at (x, y).
using Pattern = std::function<int(int x, int y, int component)>;

// Its rows are misaligned, and the gaps between them hold noise that no result may depend on.
class TestPicture {
public:
    TestPicture(Shape shape, const Pattern &pattern);
    TestPicture(TestPicture &&) = default;
    TestPicture &operator=(TestPicture &&) = default;
    ~TestPicture() = default;

    [[nodiscard]] const bw_image &view() const { return view_; }
    [[nodiscard]] int at(int x, int y) const; // The first component, its edges repeated.

private:
    std::vector<std::vector<uint16_t>> planes_;
    bw_image view_;
};

// In gray.
TestPicture picture_of(const media::Picture &picture, int depth = 8);

// Smooth blobs and fine grain, defined everywhere, and moved by (dx, dy): the result at (x, y) is
// the unmoved one at (x + dx, y + dy).
Pattern texture(uint32_t seed, int depth, int dx = 0, int dy = 0);
// Independent samples, each one of `levels` values that span the depth's whole range.
Pattern speckle(uint32_t seed, int depth, int levels);
Pattern flat(int value);

} // namespace bw::test
