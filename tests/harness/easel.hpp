// Paints hand-made fields onto test pictures, on any back end.
#pragma once

#include "tests/harness/planes.hpp"

#include <blockwarp/motion.h>

#include <map>
#include <string>
#include <vector>

namespace bw::test {

struct Painting {
    std::string options;
    std::vector<bw_block> blocks;
    std::map<int, const TestPicture *> references; // By the number that blocks report.
    bool full_range = true;
    bw_matrix matrix = BW_MATRIX_BT709;
    // A GPU gets the pictures in its own memory, but for these.
    bool canvas_on_host = false;
    bool references_on_host = false;
};

// Changes the canvas's pixels.
void paint(const std::shared_ptr<BufferPool> &pool, const Painting &painting, TestPicture &canvas);

// Chosen blocks of one size that tile the picture, all with one vector.
std::vector<bw_block> block_grid(Shape shape, int size, bw_vector vector, int reference = -1);

// With its edges repeated.
int sample_of(const TestPicture &picture, int x, int y, int component = 0);

} // namespace bw::test
