#include "pg/result/tuple_packer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "pg/postgres.hpp"

extern "C" {
#include "access/htup_details.h"
}

namespace starql::pg {
namespace {

std::size_t headerSize(std::size_t columns, bool hasNull) {
    return MAXALIGN(SizeofMinimalTupleHeader + (hasNull ? BITMAPLEN(columns) : 0));
}

void notePresent(MinimalTuple tuple, const bool* nulls, std::size_t columns) {
    for (std::size_t i = 0; i < columns; ++i) {
        tuple->t_bits[i / BITS_PER_BYTE] |= (nulls[i] ? 0U : 1U) << (i % BITS_PER_BYTE);
    }
}

}  // namespace

TuplePacker::TuplePacker(TupleDesc descriptor)
    : slack_(headerSize(descriptor->natts, true) +
             (descriptor->natts + 1) * (sizeof(Datum) + MAXIMUM_ALIGNOF)) {
    for (int i = 0; i < descriptor->natts; ++i) {
        const auto* column = TupleDescAttr(descriptor, i);
        columns_.push_back(
            {column->attlen, att_align_nominal(1, column->attalign), column->attbyval});
    }
}

void TuplePacker::clear() {
    std::fill_n(buffer_.begin(), std::exchange(size_, 0), '\0');
}

inline char* TuplePacker::reserve(std::size_t offset, std::size_t bytes) {
    if (const std::size_t needed = offset + bytes + slack_; needed > buffer_.size()) [[unlikely]] {
        buffer_.resize(needed);
    }
    return buffer_.data();
}

void TuplePacker::append(const Datum* values, const bool* nulls) {
    const std::size_t count = columns_.size();
    const bool hasNull = std::memchr(nulls, 1, count) != nullptr;
    const std::size_t start = size_;
    const std::size_t header = headerSize(count, hasNull);
    char* buffer = reserve(start, 0);
    std::size_t end = start + header;
    unsigned flags = hasNull ? HEAP_HASNULL : 0;
    const bool* null = nulls;
    for (const Column& column : columns_) {
        const Datum value = *values++;
        if (*null++) {
            continue;
        }
        end = TYPEALIGN(column.alignment, end);
        if (column.byValue) {
            store_att_byval(buffer + end, value, column.length);
            end += column.length;
        } else {
            const std::size_t size = att_addlength_datum(0, column.length, value);
            buffer = reserve(end, size);
            std::memcpy(buffer + end, DatumGetPointer(value), size);
            end += size;
            flags |= column.length < 0 ? HEAP_HASVARWIDTH : 0;
        }
    }
    size_ = MAXALIGN(end);
    auto* tuple = reinterpret_cast<MinimalTuple>(buffer + start);
    tuple->t_len = static_cast<std::uint32_t>(end - start);
    tuple->t_infomask = static_cast<std::uint16_t>(flags);
    tuple->t_hoff = static_cast<std::uint8_t>(header + MINIMAL_TUPLE_OFFSET);
    HeapTupleHeaderSetNatts(tuple, count);
    if (hasNull) {
        notePresent(tuple, nulls, count);
    }
}

}  // namespace starql::pg
