#include "algebra/lars/declared.hpp"

namespace starql::algebra::lowering::lars {
namespace {

/// Whether the values of a column are constants of LARS as they stand.
bool holdsConstants(const Origin& origin, std::size_t argument) {
    if (!origin.table) {
        return false;
    }
    const sql::ColumnType type = origin.table->columns[origin.columns[argument]].type;
    return type == sql::ColumnType::Integer || type == sql::ColumnType::Text;
}

Pattern patternOf(const Origin& origin, const std::vector<Variable>& terms,
                  std::optional<std::size_t> source) {
    const rdf::Term name = rdf::iri(origin.iri);
    return {
        .triples = {terms.size() == 1 ? rdf::TriplePattern{terms.front(), rdf::iri(rdf::type), name}
                                      : rdf::TriplePattern{terms.front(), name, terms.back()}},
        .outputs = terms,
        .span = origin.span,
        .graph = source ? graphOfWindows({*source}) : Graph{.hasAssertions = true}};
}

}  // namespace

void addDeclared(const Predicate& predicate, const Origin& origin,
                 const std::vector<Variable>& arguments, const Reading& reading, Body& body) {
    std::optional<std::size_t> source;
    if (predicate.kind == Predicate::Class::Stream) {
        source = body.lowering().sourceOver(predicate.stream, reading.reach);
    }
    std::vector<Variable> terms = arguments;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        terms[i] = holdsConstants(origin, i) ? terms[i] : body.newVariable("term");
    }
    if (origin.table) {
        body.add(Tuples{origin.table, source, origin.columns, terms, reading.state, reading.order,
                        origin.span});
    } else {
        Pattern pattern = patternOf(origin, terms, source);
        pattern.state = reading.state;
        body.add(std::move(pattern));
        if (reading.order) {
            body.add(Bind{*reading.order, call(Function::Unbound, {})});
        }
    }
    for (std::size_t i = 0; i < terms.size(); ++i) {
        if (terms[i] != arguments[i]) {
            body.add(Bind{arguments[i], call(LibraryFunction::RuleConstant, {valueOf(terms[i])})});
        }
    }
}

}  // namespace starql::algebra::lowering::lars
