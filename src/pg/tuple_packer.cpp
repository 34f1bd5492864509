#include "pg/tuple_packer.hpp"

#include <cstring>

#include "pg/postgres.hpp"

extern "C" {
#include "access/htup_details.h"
}

namespace starql::pg {

TuplePacker::TuplePacker(TupleDesc descriptor) {
    for (int i = 0; i < descriptor->natts; ++i) {
        const auto* column = TupleDescAttr(descriptor, i);
        columns_.push_back(
            {column->attlen, att_align_nominal(1, column->attalign), column->attbyval});
    }
}

void TuplePacker::append(std::string& tuples, const Datum* values, const bool* nulls) {
    const std::size_t count = columns_.size();
    std::size_t end = 0;
    unsigned flags = 0;
    for (std::size_t i = 0; i < count; ++i) {
        Column& column = columns_[i];
        if (nulls[i]) {
            flags |= HEAP_HASNULL;
            continue;
        }
        flags |= column.length < 0 ? HEAP_HASVARWIDTH : 0;
        column.offset = TYPEALIGN(column.alignment, end);
        column.size = att_addlength_datum(0, column.length, values[i]);
        end = column.offset + column.size;
    }
    const bool hasNull = (flags & HEAP_HASNULL) != 0;
    const std::size_t header =
        MAXALIGN(SizeofMinimalTupleHeader + (hasNull ? BITMAPLEN(count) : 0));
    const std::size_t start = tuples.size();
    // Padding must be zero, which is how a reader tells it from a short length.
    tuples.append(MAXALIGN(header + end), '\0');
    auto* tuple = reinterpret_cast<MinimalTuple>(&tuples[start]);
    tuple->t_len = static_cast<std::uint32_t>(header + end);
    tuple->t_infomask = static_cast<std::uint16_t>(flags);
    tuple->t_hoff = static_cast<std::uint8_t>(header + MINIMAL_TUPLE_OFFSET);
    HeapTupleHeaderSetNatts(tuple, count);
    char* data = &tuples[start + header];
    for (std::size_t i = 0; i < count; ++i) {
        const Column& column = columns_[i];
        if (nulls[i]) {
            continue;
        }
        if (hasNull) {
            tuple->t_bits[i / BITS_PER_BYTE] |= 1U << (i % BITS_PER_BYTE);
        }
        if (column.byValue) {
            store_att_byval(data + column.offset, values[i], column.length);
        } else {
            std::memcpy(data + column.offset, DatumGetPointer(values[i]), column.size);
        }
    }
}

}  // namespace starql::pg
