#include "pg/result/tuple_writer.hpp"

#include "base/interrupt.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/tupdesc.h"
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

}  // namespace

TupleWriter::TupleWriter(const ResultShape& shape, TupleDesc descriptor,
                         const engine::TermPool& terms)
    : former_(formerOf(shape, descriptor, terms)),
      timeless_(shape.timeless),
      packer_(descriptor),
      scratch_(server([] {
          return AllocSetContextCreate(CurrentMemoryContext, "starql result",
                                       ALLOCSET_DEFAULT_SIZES);
      })) {}

void TupleWriter::write(const engine::Rows& rows, ResultSet& result) {
    // The tuples of a whole batch could be large.
    for (std::size_t first = 0; first < rows.size(); first += rowsPerReset) {
        result.addPacked(packSome(rows, first));
    }
}

void TupleWriter::pack(const engine::Rows& rows, std::string& tuples) {
    for (std::size_t first = 0; first < rows.size(); first += rowsPerReset) {
        tuples += packSome(rows, first);
    }
}

std::string_view TupleWriter::packSome(const engine::Rows& rows, std::size_t first) {
    checkInterrupt();
    packer_.clear();
    MemoryContext callerContext = MemoryContextSwitchTo(scratch_);
    const engine::RowsToRead some = rows.range(first, std::min(first + rowsPerReset, rows.size()));
    for (std::size_t i = 0; i < some.size; ++i) {
        const ResultFormer::Tuple tuple =
            former_.form(timeless_ ? std::nullopt : std::optional(some.tags[i]), some[i]);
        packer_.append(tuple.values, tuple.nulls);
    }
    MemoryContextSwitchTo(callerContext);
    MemoryContextReset(scratch_);
    return packer_.tuples();
}

}  // namespace starql::pg
