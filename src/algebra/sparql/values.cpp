#include "algebra/sparql/values.hpp"

#include <utility>

namespace starql::algebra::lowering::sparql {
namespace {

constexpr std::size_t maxRestatedRows = 256;

void checkColumns(const Tree& head) {
    std::set<std::string_view> seen;
    for (const Tree& name : head.children) {
        if (!seen.insert(name.text).second) {
            throw Error(ErrorCode::Syntax, "VALUES lists ?{} twice", name.text).at(name.span);
        }
    }
}

/// States what a few rows allow as a filter too, which lets the database leave out the rest.
void restate(const Values& values, Solutions& solutions) {
    for (std::size_t column = 0;
         column < values.variables.size() && values.rows.size() <= maxRestatedRows; ++column) {
        Expression any = call(Function::Or, {});
        for (const std::vector<rdf::Term>& row : values.rows) {
            any.operands.push_back(call(Function::SameTerm,
                                        {valueOf(values.variables[column]), valueOf(row[column])}));
        }
        solutions.require(std::move(any));
    }
}

}  // namespace

Solutions tableOf(const std::vector<const Tree*>& columns, std::vector<std::vector<rdf::Term>> rows,
                  rdf::VariableNames& names) {
    Solutions solutions;
    Values values{.rows = std::move(rows)};
    for (const Tree* name : columns) {
        values.variables.push_back(names.add(name->text));
        solutions.bindings[name->text] = {values.variables.back(), true, name->span.begin};
    }
    restate(values, solutions);
    solutions.conjuncts.insert(solutions.conjuncts.begin(), {.operation = std::move(values)});
    return solutions;
}

Solutions lowerValues(const Tree& values, Lowering& lowering) {
    const Tree& head = values[0];
    checkColumns(head);
    std::vector<const Tree*> all;
    all.reserve(head.children.size());
    for (const Tree& name : head.children) {
        all.push_back(&name);
    }
    // By the columns that they define.
    std::map<std::vector<const Tree*>, std::vector<std::vector<rdf::Term>>> tables;
    for (const Tree& row : std::span(values.children).subspan(1)) {
        if (row.children.size() != all.size()) {
            throw Error(ErrorCode::Syntax, "row must have as many values as VALUES has variables")
                .at(row.span);
        }
        std::vector<const Tree*> columns;
        std::vector<rdf::Term> terms;
        for (std::size_t i = 0; i < all.size(); ++i) {
            lowering.allowance().spend(row[i].text.size(), row[i].span);
            if (row[i].kind != Kind::Undefined) {
                columns.push_back(all[i]);
                terms.push_back(lowering.constants().term(row[i]));
            }
        }
        tables[columns].push_back(std::move(terms));
    }
    // Even a column that no row defines is in scope.
    tables.try_emplace(all);
    std::vector<Solutions> alternatives;
    alternatives.reserve(tables.size());
    for (auto& [columns, rows] : tables) {
        alternatives.push_back(tableOf(columns, std::move(rows), lowering.names()));
    }
    Solutions solutions = unite(std::move(alternatives), lowering.allowance(), values.span);
    for (const Tree* name : all) {
        if (const rdf::Term* value = lowering.parameter(*name)) {
            solutions.require(
                call(Function::Compatible,
                     {valueOf(solutions.bindings.at(name->text).variable), valueOf(*value)}));
        }
    }
    return solutions;
}

}  // namespace starql::algebra::lowering::sparql
