#include "pg/tuple_writer.hpp"

#include "base/interrupt.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/htup_details.h"
#include "utils/memutils.h"
}

namespace starql::pg {
namespace {

constexpr std::size_t rowsPerReset = 64;

ResultFormer formerOf(const ResultShape& shape, TupleDesc descriptor,
                      const engine::TermPool& terms) {
    if (shape.form != ResultShape::Form::RowType) {
        const bool asTerms = shape.form == ResultShape::Form::Terms;
        return shape.ofAtoms ? ResultFormer::atomBindings(asTerms, terms)
                             : ResultFormer::bindings(shape.names, asTerms, terms);
    }
    ResultFormer former = shape.ofAtoms ? ResultFormer::atomRowType(descriptor, terms)
                                        : ResultFormer::rowType(shape.names, descriptor, terms);
    if (!former.fillsAnyColumn()) {
        throw Error(ErrorCode::DatatypeMismatch, "row type has no column that the query fills")
            .hint(shape.ofAtoms
                      ? "The columns of a LARS program are time, answer, at, predicate and args."
                      : "Name the columns \"time\" or after the variables of the query.");
    }
    return former;
}

/// What `heap_form_minimal_tuple` makes, without a copy. The datums are flat, so nothing can fail.
void appendTuple(std::string& tuples, TupleDesc descriptor, ResultFormer::Tuple tuple) {
    const int columns = descriptor->natts;
    const bool hasNull =
        std::find(tuple.nulls, tuple.nulls + columns, true) != tuple.nulls + columns;
    const std::size_t header =
        MAXALIGN(SizeofMinimalTupleHeader + (hasNull ? BITMAPLEN(columns) : 0));
    const std::size_t data = heap_compute_data_size(descriptor, tuple.values, tuple.nulls);
    const std::size_t start = tuples.size();
    tuples.resize(start + MAXALIGN(header + data));
    auto* formed = reinterpret_cast<MinimalTuple>(&tuples[start]);
    formed->t_len = static_cast<std::uint32_t>(header + data);
    formed->t_hoff = static_cast<std::uint8_t>(header + MINIMAL_TUPLE_OFFSET);
    HeapTupleHeaderSetNatts(formed, columns);
    heap_fill_tuple(descriptor, tuple.values, tuple.nulls, &tuples[start + header], data,
                    &formed->t_infomask, hasNull ? formed->t_bits : nullptr);
}

}  // namespace

TupleWriter::TupleWriter(const ResultShape& shape, TupleDesc descriptor,
                         const engine::TermPool& terms)
    : former_(formerOf(shape, descriptor, terms)),
      timeless_(shape.timeless),
      descriptor_(descriptor),
      scratch_(server([] {
          return AllocSetContextCreate(CurrentMemoryContext, "starql result",
                                       ALLOCSET_DEFAULT_SIZES);
      })) {}

template <typename Body>
void TupleWriter::forEachTuple(const engine::Rows& rows, Body body) {
    MemoryContext callerContext = MemoryContextSwitchTo(scratch_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i % rowsPerReset == 0) {
            checkInterrupt();
            MemoryContextReset(scratch_);
        }
        body(former_.form(timeless_ ? std::nullopt : std::optional(rows.tag(i)), rows[i]));
    }
    MemoryContextSwitchTo(callerContext);
}

void TupleWriter::write(const engine::Rows& rows, ResultSet& result) {
    forEachTuple(rows, [&](ResultFormer::Tuple tuple) { result.add(tuple.values, tuple.nulls); });
}

void TupleWriter::pack(const engine::Rows& rows, std::string& tuples) {
    forEachTuple(rows, [&](ResultFormer::Tuple tuple) { appendTuple(tuples, descriptor_, tuple); });
}

}  // namespace starql::pg
