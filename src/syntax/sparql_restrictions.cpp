#include "syntax/sparql_restrictions.hpp"

#include <algorithm>
#include <array>

#include "base/interrupt.hpp"
#include "syntax/dialect_names.hpp"

namespace starql::syntax {
namespace {

/// A construct that belongs to one stream dialect.
struct Addition {
    Kind kind;
    std::string_view spelling;
    Dialect dialect;
};

constexpr std::array additions{
    Addition{Kind::NamedWindow, "FROM NAMED WINDOW", Dialect::Rspql},
    Addition{Kind::InWindow, "WINDOW", Dialect::Rspql},
    Addition{Kind::Source, "FROM STREAM", Dialect::Csparql},
    Addition{Kind::InStream, "STREAM", Dialect::Cqels},
};

Error foreign(const Tree& tree, std::string_view spelling, Dialect dialect, Dialect owner) {
    return Error(ErrorCode::Syntax, "dialect \"{}\" has no {}", nameOf(dialect), spelling)
        .at(tree.span)
        .hint(fmt::format(R"(Use dialect "{}" or "auto".)", nameOf(owner)));
}

void checkDialect(const Tree& tree, Dialect dialect) {
    checkInterrupt();
    if (tree.kind == Kind::Register && dialect == Dialect::Sparql) {
        const bool isCsparql = tree[1].kind == Kind::Name;
        throw foreign(tree, "REGISTER", dialect, isCsparql ? Dialect::Csparql : Dialect::Rspql);
    }
    const auto* addition = std::ranges::find(additions, tree.kind, &Addition::kind);
    if (addition != additions.end() && addition->dialect != dialect) {
        throw foreign(tree, addition->spelling, dialect, addition->dialect);
    }
    for (const Tree& child : tree.children) {
        checkDialect(child, dialect);
    }
}

void checkNoPaths(const Tree& tree) {
    checkInterrupt();
    if (tree.kind == Kind::Predicate && tree[0].kind != Kind::Variable &&
        tree[0].kind != Kind::Type && tree[0].kind != Kind::Iri &&
        tree[0].kind != Kind::PrefixedName) {
        throw Error(ErrorCode::Syntax, "a CONSTRUCT template cannot have a property path")
            .at(tree[0].span);
    }
    std::ranges::for_each(tree.children, checkNoPaths);
}

/// The pattern of CONSTRUCT WHERE is its template too.
void checkTemplate(const Tree& query) {
    const Tree& triples = query[0].children.empty() ? *query.find(Kind::Group) : query[0][0];
    for (const Tree& child : triples.children) {
        if (child.kind != Kind::Subject) {
            throw Error(ErrorCode::Syntax, "CONSTRUCT WHERE can have only triples")
                .at(child.span)
                .hint("Write a template between CONSTRUCT and WHERE.");
        }
        checkNoPaths(child);
    }
}

}  // namespace

void checkRestrictions(const Tree& script, Dialect dialect) {
    if (dialect != Dialect::Auto) {
        checkDialect(script, dialect);
    }
    if (const Tree& query = script.children.back(); query[0].kind == Kind::Construct) {
        checkTemplate(query);
    }
}

}  // namespace starql::syntax
