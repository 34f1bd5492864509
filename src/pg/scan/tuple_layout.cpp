#include "pg/scan/tuple_layout.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace starql::pg {
namespace {

using Places = std::span<const char*>;

template <int Length>
void fetchByValue(Places places, std::size_t offset, Datum* values) {
    for (const char* place : places) {
        *values++ = fetch_att(place + offset, true, Length);
    }
}

void fetchColumn(const FormData_pg_attribute& column, Places places, std::size_t offset,
                 Datum* values) {
    switch (column.attbyval ? column.attlen : 0) {
    case 1: fetchByValue<1>(places, offset, values); break;
    case 2: fetchByValue<2>(places, offset, values); break;
    case 4: fetchByValue<4>(places, offset, values); break;
    case 8: fetchByValue<8>(places, offset, values); break;
    default:
        std::ranges::transform(places, values,
                               [=](const char* place) { return PointerGetDatum(place + offset); });
    }
}

/// A tuple's data begins at the strictest alignment, so an address aligns as its offset does.
void moveToStart(const FormData_pg_attribute& column, Places places) {
    for (const char*& place : places) {
        const auto address = reinterpret_cast<std::uintptr_t>(place);
        place += att_align_pointer(address, column.attalign, column.attlen, place) - address;
    }
}

void moveToEnd(const FormData_pg_attribute& column, Places places) {
    for (const char*& place : places) {
        place = att_addlength_pointer(place, column.attlen, place);
    }
}

}  // namespace

TupleLayout::TupleLayout(TupleDesc table, std::vector<int> columns, int leading)
    : table_(table), columns_(std::move(columns)), leading_(leading) {
    for (int number = 0; number < leading && TupleDescAttr(table, number)->attlen > 0; ++number) {
        const auto* column = TupleDescAttr(table, number);
        offsets_.push_back(att_align_nominal(fixedEnd_, column->attalign));
        fixedEnd_ = offsets_.back() + column->attlen;
    }
}

bool TupleLayout::fits(std::span<const HeapTupleData> tuples) const {
    return std::ranges::all_of(tuples, [leading = leading_](const HeapTupleData& tuple) {
        bool fits = HeapTupleHeaderGetNatts(tuple.t_data) >= leading;
        for (int number = 0; HeapTupleHasNulls(&tuple) && fits && number < leading; ++number) {
            fits = !att_isnull(number, tuple.t_data->t_bits);
        }
        return fits;
    });
}

void TupleLayout::read(std::span<const HeapTupleData> tuples, Datum* values,
                       std::size_t stride) const {
    std::array<const char*, MaxHeapTuplesPerPage> storage;
    const Places places(storage.data(), tuples.size());
    std::ranges::transform(tuples, places.begin(), [](const HeapTupleData& tuple) {
        return reinterpret_cast<const char*>(tuple.t_data) + tuple.t_data->t_hoff;
    });
    const auto fetch = [&](int number, std::size_t offset) {
        for (std::size_t output = 0; output < columns_.size(); ++output) {
            if (columns_[output] == number) {
                fetchColumn(*TupleDescAttr(table_, number), places, offset,
                            values + output * stride);
            }
        }
    };
    int number = 0;
    for (const std::size_t offset : offsets_) {
        fetch(number++, offset);
    }
    if (number == leading_) {
        return;
    }
    std::ranges::for_each(places, [this](const char*& place) { place += fixedEnd_; });
    for (; number < leading_; ++number) {
        moveToStart(*TupleDescAttr(table_, number), places);
        fetch(number, 0);
        moveToEnd(*TupleDescAttr(table_, number), places);
    }
}

}  // namespace starql::pg
