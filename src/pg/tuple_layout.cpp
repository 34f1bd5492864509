#include "pg/tuple_layout.hpp"

#include <algorithm>

namespace starql::pg {

TupleLayout::TupleLayout(TupleDesc table, std::span<const int> columns) : table_(table) {
    for (const int number : columns) {
        const auto* column = TupleDescAttr(table, number);
        columns_.push_back({number, column->attlen, column->attbyval});
        offsets_.resize(std::max(offsets_.size(), static_cast<std::size_t>(number) + 1));
    }
    for (; fixed_ < offsets_.size() && TupleDescAttr(table, fixed_)->attlen > 0; ++fixed_) {
        const auto* column = TupleDescAttr(table, fixed_);
        offsets_[fixed_] = att_align_nominal(fixedEnd_, column->attalign);
        fixedEnd_ = offsets_[fixed_] + column->attlen;
    }
}

void TupleLayout::locate(const char* data) {
    std::size_t offset = fixedEnd_;
    for (std::size_t number = fixed_; number < offsets_.size(); ++number) {
        const auto* column = TupleDescAttr(table_, number);
        offset = att_align_pointer(offset, column->attalign, column->attlen, data + offset);
        offsets_[number] = offset;
        offset = att_addlength_pointer(offset, column->attlen, data + offset);
    }
}

}  // namespace starql::pg
