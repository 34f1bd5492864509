#include "ontology/expressions.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <span>

#include <fmt/format.h>
#include <boost/container_hash/hash.hpp>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "rdf/value_space.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::ontology {
namespace {

/// A union below an intersection gives an axiom for each pair of their members.
constexpr std::size_t maxAxioms = 2'000'000;

void addToDigest(std::size_t& digest, const Construct& construct) {
    checkInterrupt();
    boost::hash_combine(digest, construct.keyword);
    boost::hash_combine(digest, construct.term.text);
    boost::hash_combine(digest, construct.arguments.size());
    for (const Construct& argument : construct.arguments) {
        addToDigest(digest, argument);
    }
}

bool mayBeEmpty(const DataRange& range) {
    const rdf::ValueSpace space(range);
    return space.empty() || space.isOfUnknownDatatype();
}

}  // namespace

/// Bounds on the number of a property's values that are in a filler.
struct ExpressionReducer::Restriction {
    const Construct* property = nullptr;
    const Construct* filler = nullptr;  ///< Null if any value will do.
    bool isData = false;
    bool atLeastOne = true;
    bool none = false;
    bool saysMore = false;
};

std::optional<ExpressionReducer::Restriction> ExpressionReducer::restrictionOf(
    const Construct& expression) {
    const std::string_view keyword = expression.keyword;
    std::span<const Construct> arguments = expression.arguments;
    Restriction result{.isData = keyword.starts_with("Data")};
    if (keyword.ends_with("Cardinality")) {
        const std::string& digits = arguments.front().term.text;
        std::uint64_t count = 2;  // Stands for any that cannot be read.
        std::from_chars(digits.data(), digits.data() + digits.size(), count);
        const bool boundsAbove = !keyword.ends_with("MinCardinality");
        result.atLeastOne = count > 0 && !keyword.ends_with("MaxCardinality");
        result.none = count == 0 && boundsAbove;
        result.saysMore = count > (boundsAbove ? 0U : 1U);
        arguments = arguments.subspan(1);
    } else if (keyword.ends_with("HasValue") || keyword == "ObjectHasSelf") {
        result.saysMore = true;
        arguments = arguments.first(1);
    } else if (!keyword.ends_with("SomeValuesFrom") || arguments.size() > 2) {
        return std::nullopt;
    }
    result.property = &arguments.front();
    if (arguments.size() > 1 && !arguments[1].isIri(owlThing) &&
        !arguments[1].isIri(rdf::rdfsLiteral)) {
        result.filler = &arguments[1];
    }
    return result;
}

void ExpressionReducer::include(const std::vector<Concept>& subs, const Construct& super) {
    checkInterrupt();
    if (super.isIri()) {
        includeInClass(subs, super.term.text);
    } else if (super.keyword == "ObjectIntersectionOf") {
        for (const Construct& part : super.arguments) {
            include(subs, part);
        }
    } else if (super.keyword == "ObjectComplementOf") {
        exclude(subs, subConcepts(super.arguments.front()));
    } else {
        includeInRestriction(subs, super);
    }
}

void ExpressionReducer::includeInClass(const std::vector<Concept>& subs, const std::string& iri) {
    noteClass(iri);
    for (const Concept& sub : subs) {
        if (iri == owlNothing) {
            forbid(DisjointConcepts{{sub, sub}});
        } else if (iri != owlThing) {
            emit(SubClass{sub, iri});
        }
    }
}

void ExpressionReducer::exclude(const std::vector<Concept>& subs,
                                const std::vector<Concept>& others) {
    for (const Concept& other : others) {
        for (const Concept& sub : subs) {
            forbid(DisjointConcepts{{sub, other}});
        }
    }
}

void ExpressionReducer::includeInRestriction(const std::vector<Concept>& subs,
                                             const Construct& super) {
    const auto restriction = restrictionOf(super);
    if (!restriction || restriction->saysMore) {
        omit(super, "as a superclass");
    }
    if (restriction && restriction->none) {
        exclude(subs, subConcepts(*restriction));
    } else if (restriction && restriction->atLeastOne) {
        promise(subs, *restriction);
    }
}

void ExpressionReducer::promise(const std::vector<Concept>& subs, const Restriction& restriction) {
    const auto role = roleOf(restriction);
    if (!role || subs.empty()) {
        return;
    }
    if (isBottom(*role)) {
        includeInClass(subs, std::string(owlNothing));
        return;
    }
    Successor successor{*role};
    if (restriction.filler != nullptr && restriction.isData) {
        bool isExact = true;
        successor.datatypes = dataRangeOf(*restriction.filler, isExact);
    } else if (restriction.filler != nullptr) {
        collectClasses(*restriction.filler, successor.classes);
    }
    for (const Concept& sub : subs) {
        emit(Existential{sub, successor});
        if (mayBeEmpty(successor.datatypes)) {
            forbid(NeedsValue{sub, successor.datatypes});
        }
    }
}

void ExpressionReducer::collectClasses(const Construct& filler, std::vector<std::string>& classes) {
    checkInterrupt();
    if (filler.keyword == "ObjectIntersectionOf") {
        for (const Construct& part : filler.arguments) {
            collectClasses(part, classes);
        }
    } else if (filler.isIri() && !filler.isIri(owlNothing)) {
        noteClass(filler.term.text);
        classes.push_back(filler.term.text);
    } else {
        addToDigest(digest_, digest_ == 0 ? *axiom_ : Construct{});
        const std::string name = fillerClass(digest_, toString(filler));
        const std::size_t before = ontology_->axioms.size() + ontology_->negativeAxioms.size();
        include({namedClass(name)}, filler);
        if (ontology_->axioms.size() + ontology_->negativeAxioms.size() > before) {
            classes.push_back(name);
        }
    }
}

std::vector<Concept> ExpressionReducer::subConcepts(const Construct& sub) {
    checkInterrupt();
    if (sub.isIri()) {
        noteClass(sub.term.text);
        return sub.isIri(owlNothing) ? std::vector<Concept>{}
                                     : std::vector{namedClass(sub.term.text)};
    }
    std::vector<Concept> concepts;
    if (sub.keyword == "ObjectUnionOf" || sub.keyword == "ObjectOneOf") {
        for (const Construct& part : sub.arguments) {
            std::ranges::move(sub.keyword == "ObjectOneOf" ? nominal(part) : subConcepts(part),
                              std::back_inserter(concepts));
        }
    } else if (const auto restriction = restrictionOf(sub);
               restriction && restriction->atLeastOne && !restriction->saysMore) {
        concepts = subConcepts(*restriction);
    } else {
        omit(sub, "as a subclass");
    }
    return concepts;
}

/// Of whatever has a value in the filler.
std::vector<Concept> ExpressionReducer::subConcepts(const Restriction& restriction) {
    if (restriction.filler != nullptr && !restriction.isData) {
        omit("a qualified restriction is outside OWL 2 QL as a subclass");
        return {};
    }
    const auto role = roleOf(restriction);
    if (!role || isBottom(*role)) {
        return {};
    }
    if (restriction.filler == nullptr) {
        return {some(*role)};
    }
    bool isExact = true;
    DataRange range = dataRangeOf(*restriction.filler, isExact);
    if (!isExact) {
        return {};
    }
    std::string name = toString(Successor{.role = *role, .datatypes = range});
    define(DataRestriction{role->property, std::move(range), name});
    return {namedClass(name)};
}

std::vector<Concept> ExpressionReducer::nominal(const Construct& individual) {
    if (!individual.keyword.empty() || individual.term.kind == rdf::TermKind::Literal) {
        omit(Construct{malformed});
        return {};
    }
    const std::string name = fmt::format("ObjectOneOf({})", rdf::toString(individual.term));
    define(Nominal{individual.term, name});
    ontology_->assertions.push_back({individual.term, rdf::iri(rdf::type), rdf::iri(owlThing)});
    return {namedClass(name)};
}

std::optional<Role> ExpressionReducer::roleOf(const Restriction& restriction) {
    const PropertyKind otherwise =
        restriction.filler == nullptr ? PropertyKind::Unknown : PropertyKind::Object;
    return roleOf(*restriction.property, restriction.isData ? PropertyKind::Data : otherwise);
}

std::optional<Role> ExpressionReducer::roleOf(const Construct& property, PropertyKind kind) {
    checkInterrupt();
    if (property.keyword == "ObjectInverseOf") {
        const auto role = roleOf(property.arguments.front(), PropertyKind::Object);
        return role ? std::optional(role->inverted()) : std::nullopt;
    }
    if (!property.isIri()) {
        omit(property);
        return std::nullopt;
    }
    if (property.isIri(topDataProperty)) {
        omit("OWL 2 allows owl:topDataProperty only as a superproperty");
        return std::nullopt;
    }
    if (property.isIri(topObjectProperty)) {
        define(Reflexive{property.term.text});
    }
    noteProperty(property.term.text, kind);
    return Role{property.term.text};
}

DataRange ExpressionReducer::dataRangeOf(const Construct& range, bool& isExact) {
    checkInterrupt();
    if (range.isIri()) {
        return {range.isIri(owlThing) ? std::string(rdf::rdfsLiteral) : range.term.text};
    }
    DataRange datatypes;
    if (range.keyword.ends_with("IntersectionOf")) {
        for (const Construct& part : range.arguments) {
            std::ranges::move(dataRangeOf(part, isExact), std::back_inserter(datatypes));
        }
        return datatypes;
    }
    omit(range);
    isExact = false;
    return range.keyword == "DatatypeRestriction" ? dataRangeOf(range.arguments.front(), isExact)
                                                  : datatypes;
}

void ExpressionReducer::noteClass(const std::string& iri) {
    if (iri != owlThing && iri != owlNothing) {
        ontology_->classes.insert(iri);
    }
}

void ExpressionReducer::noteProperty(const std::string& iri, PropertyKind kind) {
    if (!isBuiltInProperty(iri)) {
        PropertyKind& known = ontology_->properties[iri].kind;
        known = known == PropertyKind::Unknown ? kind : known;
    }
}

void ExpressionReducer::emit(Axiom axiom) {
    define(std::move(axiom));
    isUsed_ = true;
}

void ExpressionReducer::forbid(NegativeAxiom::Condition condition) {
    checkSize();
    text_ = text_.empty() ? toString(*axiom_) : text_;
    ontology_->negativeAxioms.push_back({std::move(condition), text_});
    isUsed_ = true;
}

void ExpressionReducer::state(const rdf::Term& subject, std::string_view predicate,
                              const rdf::Term& object) {
    ontology_->assertions.push_back({subject, rdf::iri(predicate), object});
    isUsed_ = true;
}

void ExpressionReducer::omit(const Construct& part, std::string_view where) {
    if (part.keyword == malformed || part.keyword.empty()) {
        omit("an expression is incomplete, misplaced or contains itself");
    } else {
        omit(fmt::format("{} is outside OWL 2 QL{}{}", part.keyword, where.empty() ? "" : " ",
                         where));
    }
}

void ExpressionReducer::omit(std::string_view reason) {
    if (reason_.empty()) {
        reason_ = reason;
    }
}

void ExpressionReducer::define(Axiom axiom) {
    checkSize();
    ontology_->axioms.push_back(std::move(axiom));
}

void ExpressionReducer::checkSize() const {
    checkInterrupt();
    if (ontology_->axioms.size() + ontology_->negativeAxioms.size() >= maxAxioms) {
        throw Error(ErrorCode::LimitExceeded, "ontology has too many axioms")
            .detail(fmt::format("The limit is {} in normal form.", maxAxioms));
    }
}

}  // namespace starql::ontology
