#include "mapping/target.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "base/interrupt.hpp"
#include "mapping/term_shape.hpp"
#include "rdf/iri.hpp"
#include "rdf/xsd.hpp"

namespace starql::mapping {
namespace {

using syntax::Placeholder;
using syntax::TargetTerm;

/// The names that a placeholder may stand for, the likeliest first.
std::vector<std::string> spellings(const Placeholder& placeholder) {
    const std::string& name = placeholder.name;
    if (placeholder.quoted) {
        return {name};
    }
    const std::string folded = boost::to_lower_copy(name, std::locale::classic());
    const std::size_t dot = name.rfind('.');
    if (dot == std::string::npos) {
        return {folded, name};
    }
    return {folded, name, folded.substr(dot + 1), name.substr(dot + 1)};
}

/// Whether no values of its columns can give the template a scheme.
bool isAlwaysRelative(const TermMap& map) {
    const auto hasColon = [](const std::string& text) {
        return text.find(':') != std::string::npos;
    };
    return map.encoded && std::ranges::none_of(map.fixed, hasColon);
}

[[noreturn]] void refuseRelativeIri(Span span) {
    throw Error(ErrorCode::Syntax, "relative IRI without a base")
        .at(span)
        .hint("Write the IRI in full or with a prefix, or give the document a base.");
}

void applyBase(TermMap& map, std::string_view base, Span span) {
    if (rdf::isAbsolute(map.fixed[0])) {
        return;
    }
    if (!map.columns.empty() && !isAlwaysRelative(map)) {
        map.base = base;
    } else if (base.empty()) {
        refuseRelativeIri(span);
    } else if (map.columns.empty()) {
        map.fixed[0] = rdf::resolveIri(map.fixed[0], base);
    } else {
        map.fixed[0].insert(0, base);
    }
}

TermMap termMapOf(const TargetTerm& term, std::vector<std::size_t> columns, std::string_view base) {
    TermMap map{.kind = term.kind,
                .fixed = term.fixed,
                .columns = std::move(columns),
                .datatype = term.datatype,
                .language = term.language};
    if (term.kind == rdf::TermKind::Iri) {
        if (!std::ranges::all_of(term.fixed, rdf::hasOnlyIriCharacters)) {
            throw Error(ErrorCode::Syntax, "invalid character in IRI")
                .at(term.span)
                .hint("Percent-encode it; a space is %20.");
        }
        map.encoded = !term.columns.empty() && !term.isColumn();
        applyBase(map, base, term.span);
    }
    if (!map.datatype.empty()) {
        map.datatype = rdf::resolveIri(map.datatype, base);
        if (!rdf::isAbsolute(map.datatype)) {
            refuseRelativeIri(term.span);
        }
    }
    return map;
}

TermMap resolveTerm(const TargetTerm& term, std::span<const std::string> outputs,
                    std::string_view base) {
    std::vector<std::size_t> columns;
    for (const Placeholder& placeholder : term.columns) {
        checkInterrupt();
        columns.push_back(requireOutput(placeholder, outputs));
    }
    return termMapOf(term, std::move(columns), base);
}

/// Whether the natural lexical form of every value of the type is valid for the datatype.
bool alwaysFits(sql::ColumnType type, rdf::Datatype datatype) {
    using enum rdf::Datatype;
    const rdf::Datatype natural = rdf::datatypeOf(naturalDatatype(type));
    return natural == datatype || (natural == Integer && datatype == Decimal) ||
           (rdf::isNumeric(natural) && (datatype == Double || datatype == Float));
}

bool mayBeInvalid(const TermMap& map, const sql::Select& source) {
    if (map.columns.empty() || map.kind == rdf::TermKind::Blank) {
        return false;
    }
    if (map.kind == rdf::TermKind::Iri) {
        return !map.encoded || !rdf::isAbsolute(map.fixed[0]);
    }
    const rdf::Datatype datatype = rdf::datatypeOf(map.datatype);
    if (map.datatype.empty() || datatype == rdf::Datatype::String ||
        datatype == rdf::Datatype::LangString) {
        return false;
    }
    return !map.isColumn() || !alwaysFits(source.outputs[map.columns[0]].column.type, datatype);
}

}  // namespace

std::optional<std::size_t> findOutput(const Placeholder& placeholder,
                                      std::span<const std::string> outputs) {
    for (const std::string& name : spellings(placeholder)) {
        const auto found = std::ranges::find(outputs, name);
        if (found == outputs.end()) {
            continue;
        }
        if (std::find(std::next(found), outputs.end(), name) != outputs.end()) {
            throw Error(ErrorCode::AmbiguousColumn, "the source has several columns named \"{}\"",
                        name)
                .at(placeholder.span)
                .hint("Give them different names with AS.");
        }
        return static_cast<std::size_t>(found - outputs.begin());
    }
    return std::nullopt;
}

std::size_t requireOutput(const Placeholder& placeholder, std::span<const std::string> outputs) {
    if (const auto output = findOutput(placeholder, outputs)) {
        return *output;
    }
    const auto similar = std::ranges::find_if(outputs, [&](const std::string& output) {
        return boost::iequals(output, placeholder.name, std::locale::classic());
    });
    const std::string guess = similar != outputs.end()
                                  ? fmt::format("Perhaps you meant the column \"{}\". ", *similar)
                                  : "";
    throw Error(ErrorCode::UndefinedColumn, "the source has no column \"{}\"", placeholder.name)
        .at(placeholder.span)
        .hint(fmt::format("{}{} columns are: {}.", guess, guess.empty() ? "Its" : "The source's",
                          fmt::join(outputs, ", ")));
}

void checkTerm(const TargetTerm& term, std::string_view base) {
    termMapOf(term, std::vector<std::size_t>(term.columns.size()), base);
}

std::vector<TripleMap> resolveTarget(const syntax::Target& target,
                                     std::span<const std::string> outputs, std::string_view base) {
    return target.passage.locating([&] {
        std::vector<TripleMap> triples;
        for (const syntax::TargetTriple& triple : target.triples) {
            checkInterrupt();
            triples.push_back({.subject = resolveTerm(triple.subject, outputs, base),
                               .predicate = resolveTerm(triple.predicate, outputs, base),
                               .object = resolveTerm(triple.object, outputs, base)});
            if (triple.graph) {
                triples.back().graph = resolveTerm(*triple.graph, outputs, base);
            }
        }
        return triples;
    });
}

void signFallibleTerms(Mapping& mapping) {
    for (TripleMap& triple : mapping.triples) {
        checkInterrupt();
        forEachTerm(triple, [&](TermMap& term) {
            term.mapping = mayBeInvalid(term, mapping.source) ? mapping.name : "";
        });
    }
}

std::vector<std::string> assumedOutputs(const syntax::Target& target) {
    std::set<std::string> names;
    for (const syntax::TargetTriple& triple : target.triples) {
        checkInterrupt();
        forEachTerm(triple, [&](const TargetTerm& term) {
            for (const Placeholder& placeholder : term.columns) {
                names.insert(spellings(placeholder).front());
            }
        });
    }
    return {names.begin(), names.end()};
}

}  // namespace starql::mapping
