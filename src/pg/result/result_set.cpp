#include "pg/result/result_set.hpp"

#include <algorithm>
#include <boost/container/vector.hpp>

#include "pg/postgres.hpp"

extern "C" {
#include "executor/tuptable.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/tuplestore.h"
}

namespace starql::pg {
namespace {

/// Rows beyond this go to a file, so that a generous `work_mem` does not swell a live worker.
constexpr int heldKilobytes = 4096;

}  // namespace

ResultSet::ResultSet(const Arguments& arguments) {
    FunctionCallInfo call = arguments.call();
    server([&] {
        const bool scalar = get_call_result_type(call, nullptr, nullptr) == TYPEFUNC_SCALAR;
        InitMaterializedSRF(call, scalar ? MAT_SRF_USE_EXPECTED_DESC : 0);
    });
    const auto* result = reinterpret_cast<ReturnSetInfo*>(call->resultinfo);
    store_ = result->setResult;
    descriptor_ = result->setDesc;
    slot_ = server([&] { return MakeSingleTupleTableSlot(descriptor_, &TTSOpsMinimalTuple); });
}

ResultSet::ResultSet(TupleDesc descriptor)
    : store_(server(
          [] { return tuplestore_begin_heap(false, false, std::min(work_mem, heldKilobytes)); })),
      descriptor_(descriptor),
      slot_(server([&] { return MakeSingleTupleTableSlot(descriptor, &TTSOpsMinimalTuple); })) {}

std::int64_t ResultSet::size() const {
    return tuplestore_tuple_count(store_);
}

void ResultSet::clear() {
    server([&] { tuplestore_clear(store_); });
}

void ResultSet::add(Datum* values, bool* nulls) {
    server([&] { tuplestore_putvalues(store_, descriptor_, values, nulls); });
}

void ResultSet::add(std::initializer_list<std::optional<Datum>> columns) {
    std::vector<Datum> values;
    boost::container::vector<bool> nulls;
    for (const std::optional<Datum>& column : columns) {
        values.push_back(column.value_or(0));
        nulls.push_back(!column);
    }
    add(values.data(), nulls.data());
}

void ResultSet::addPacked(std::string_view tuples) {
    server([&] {
        while (!tuples.empty()) {
            auto* tuple = reinterpret_cast<MinimalTuple>(const_cast<char*>(tuples.data()));
            tuplestore_puttupleslot(store_, ExecStoreMinimalTuple(tuple, slot_, false));
            tuples.remove_prefix(MAXALIGN(tuple->t_len));
        }
    });
}

}  // namespace starql::pg
