#include "jpeg_gpu/device/codebook.hpp"

#include "jpeg_gpu/block_order.hpp"
#include "jpeg_gpu/device/pieces.hpp"

#include <algorithm>

namespace bw::jpeg::device {
namespace {

struct Code {
    int head; // The code, left-aligned in 16 bits.
    int length;
    int index; // Of its symbol.

    [[nodiscard]] int end() const { return head + (1 << (CodeTable::kMaxBits - length)); }
};

template <class Visit>
void for_each_code(const HuffmanTable &table, const Visit &visit) {
    Code code{};
    for (code.length = 1; code.length <= CodeTable::kMaxBits; ++code.length)
        for (int left = table.counts[code.length - 1]; left > 0; --left) {
            visit(code);
            code.head = code.end();
            ++code.index;
        }
}

// The distinct tables of a scan, in the order of their first use.
class TableList {
public:
    struct Entry {
        const HuffmanTable *table;
        bool dc;
    };

    explicit TableList(const Scan &scan) {
        for (const ScanComponent &component : scan.components)
            for (const Entry entry : {Entry{&component.dc, true}, Entry{&component.ac, false}})
                if (index_of(entry) == count_)
                    entries_[count_++] = entry;
    }

    [[nodiscard]] std::span<const Entry> entries() const {
        return std::span(entries_).first(count_);
    }
    [[nodiscard]] int index_of(Entry wanted) const {
        int index = 0;
        while (index < count_ &&
               (entries_[index].dc != wanted.dc || *entries_[index].table != *wanted.table))
            ++index;
        return index;
    }

private:
    std::array<Entry, 2 * kMaxComponents> entries_{};
    int count_ = 0;
};

void fill_table(const HuffmanTable &source, bool dc, CodeTable &table) {
    std::ranges::copy(source.symbols, table.symbols);
    std::ranges::fill(table.limits, 0);
    std::ranges::fill(table.offsets, 0);
    std::ranges::fill(table.tokens, Token::invalid().packed());
    for_each_code(source, [&](const Code &code) {
        const int longer = code.length - CodeTable::kCoarseBits - 1;
        const bool listed = longer < 0 || code.head >= CodeTable::kFineFrom;
        std::fill(table.tokens + CodeTable::index_of(code.head),
                  table.tokens + CodeTable::index_of(code.end() - 1) + 1,
                  listed ? Token::of(source.symbols[code.index], code.length, dc).packed() : 0);
        if (longer >= 0) {
            table.limits[longer] = code.end();
            table.offsets[longer] = code.index - (code.head >> (CodeTable::kMaxBits - code.length));
        }
    });
}

int shortest_period(const Coding &coding) {
    const auto repeats_after = [&](int period) {
        for (int slot = 0; slot < coding.slots; ++slot)
            if (const int later = (slot + period) % coding.slots;
                coding.dc_tables.at(slot) != coding.dc_tables.at(later) ||
                coding.ac_tables.at(slot) != coding.ac_tables.at(later))
                return false;
        return true;
    };
    int period = 1;
    while (!repeats_after(period))
        ++period;
    return period;
}

// Symbol 0 is a difference of zero in a DC table, and the end of a block in an AC table.
void describe_flat_area(const TableList &tables, Coding &coding) {
    uint64_t bits = 0;
    int length = 0;
    for (int slot = 0; slot < coding.period; ++slot)
        for (const int index : {coding.dc_tables.at(slot), coding.ac_tables.at(slot)}) {
            const HuffmanTable &table = *tables.entries()[index].table;
            Code zero{};
            for_each_code(table, [&](const Code &code) {
                if (zero.length == 0 && table.symbols[code.index] == 0)
                    zero = code;
            });
            if (zero.length == 0 || length + zero.length > State::kMaxOvershoot)
                return;
            bits = bits << zero.length | zero.head >> (CodeTable::kMaxBits - zero.length);
            length += zero.length;
        }
    coding.flat_bits = length;
    for (int bit = 0; bit < 32 && length > 0; ++bit)
        coding.flat_pattern = coding.flat_pattern << 1 | (bits >> (length - 1 - bit % length) & 1);
}

} // namespace

int count_tables(const Scan &scan) {
    return static_cast<int>(TableList(scan).entries().size());
}

void write_codebook(const Scan &scan, CodeTable *tables) {
    const TableList list(scan);
    for (const auto &[table, dc] : list.entries())
        fill_table(*table, dc, *tables++);
}

Coding coding_of(const Frame &frame, const Scan &scan) {
    const TableList tables(scan);
    Coding coding{};
    for (const ScanComponent &component : scan.components) {
        const BlockOrder order = order_in_scan(frame, scan, component.index);
        const int dc = tables.index_of({&component.dc, true});
        const int ac = tables.index_of({&component.ac, false});
        for (int block = 0; block < order.blocks_x * order.blocks_y; ++block, ++coding.slots) {
            coding.dc_tables.set(coding.slots, dc);
            coding.ac_tables.set(coding.slots, ac);
            coding.components.set(coding.slots, component.index);
        }
    }
    coding.period = shortest_period(coding);
    describe_flat_area(tables, coding);
    return coding;
}

} // namespace bw::jpeg::device
