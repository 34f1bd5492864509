#include "ontology/normalize.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <optional>
#include <span>

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace starql::ontology {
namespace {

constexpr std::string_view rdfsLiteral = "http://www.w3.org/2000/01/rdf-schema#Literal";
constexpr std::string_view topObject = "http://www.w3.org/2002/07/owl#topObjectProperty";
constexpr std::string_view topData = "http://www.w3.org/2002/07/owl#topDataProperty";
constexpr std::string_view bottomObject = "http://www.w3.org/2002/07/owl#bottomObjectProperty";
constexpr std::string_view bottomData = "http://www.w3.org/2002/07/owl#bottomDataProperty";

/// A union below an intersection gives an axiom for each pair of their members.
constexpr std::size_t maxAxioms = 2'000'000;

using Arguments = std::span<const Construct>;

/// A restriction that implies at least one value of a property.
struct AtLeastOne {
    const Construct* property = nullptr;
    const Construct* filler = nullptr;  ///< Null if any value will do.
    bool isData = false;
    bool saysMore = false;
};

std::optional<AtLeastOne> atLeastOne(const Construct& expression) {
    const std::string_view keyword = expression.keyword;
    Arguments arguments = expression.arguments;
    AtLeastOne result{.isData = keyword.starts_with("Data")};
    if (keyword.ends_with("MinCardinality") || keyword.ends_with("ExactCardinality")) {
        const std::string& digits = arguments.front().term.text;
        std::uint64_t count = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), count);
        if (count == 0) {
            return std::nullopt;
        }
        result.saysMore = count > 1 || keyword.ends_with("ExactCardinality");
        arguments = arguments.subspan(1);
    } else if (keyword.ends_with("HasValue")) {
        result.saysMore = true;
        arguments = arguments.first(1);
    } else if (!keyword.ends_with("SomeValuesFrom")) {
        return std::nullopt;
    }
    result.property = &arguments.front();
    if (arguments.size() > 1 && !arguments[1].isIri(owlThing) && !arguments[1].isIri(rdfsLiteral)) {
        result.filler = &arguments[1];
    }
    return result;
}

class Normalizer {
public:
    Normalizer(const Construct& axiom, Ontology& ontology) : axiom_(&axiom), ontology_(&ontology) {}

    void run() {
        if (axiom_->keyword == "Declaration") {
            declare(axiom_->arguments.front());
            return;
        }
        const std::size_t before = size();
        if (!addClassAxiom(axiom_->keyword, axiom_->arguments) &&
            !addPropertyAxiom(axiom_->keyword, axiom_->arguments) &&
            !addCharacteristic(axiom_->keyword, axiom_->arguments) &&
            axiom_->keyword != "DifferentIndividuals") {  // Nothing in OWL 2 QL equates names.
            omit(*axiom_);
        }
        const bool isUsed = reason_.empty() || size() > before;
        ontology_->axiomsInUse += isUsed ? 1 : 0;
        if (!reason_.empty()) {
            ontology_->ignored.push_back(
                {toString(*axiom_), reason_ + (isUsed ? "; the rest of the axiom is used" : "")});
        }
    }

private:
    void declare(const Construct& entity) {
        const std::string& iri = entity.arguments.front().term.text;
        if (entity.keyword == "Class") {
            noteClass(iri);
        } else if (entity.keyword == "ObjectProperty") {
            noteProperty(iri, PropertyKind::Object);
        } else if (entity.keyword == "DataProperty") {
            noteProperty(iri, PropertyKind::Data);
        } else if (entity.keyword == "Property") {
            noteProperty(iri, PropertyKind::Unknown);
        }
    }

    bool addClassAxiom(std::string_view keyword, Arguments arguments) {
        if (keyword == "SubClassOf") {
            include(subConcepts(arguments[0]), arguments[1]);
        } else if (keyword == "EquivalentClasses") {
            forEachPair(arguments, [&](const Construct& sub, const Construct& super) {
                include(subConcepts(sub), super);
            });
        } else if (keyword == "DisjointClasses") {
            addDisjointClasses(arguments);
        } else if (keyword == "DisjointUnion") {
            omit(*axiom_);
            for (const Construct& part : arguments.subspan(1)) {
                include(subConcepts(part), arguments[0]);
            }
            addDisjointClasses(arguments.subspan(1));
        } else {
            return false;
        }
        return true;
    }

    bool addPropertyAxiom(std::string_view keyword, Arguments arguments) {
        const PropertyKind kind = keyword.find("Data") == std::string_view::npos
                                      ? PropertyKind::Unknown
                                      : PropertyKind::Data;
        if (keyword == "SubObjectPropertyOf" || keyword == "SubDataPropertyOf") {
            includeProperty(arguments[0], arguments[1], kind);
        } else if (keyword.starts_with("Equivalent")) {
            forEachPair(arguments, [&](const Construct& sub, const Construct& super) {
                includeProperty(sub, super, kind);
            });
        } else if (keyword == "InverseObjectProperties") {
            const Construct inverse{"ObjectInverseOf", {arguments[1]}};
            includeProperty(arguments[0], inverse, PropertyKind::Object);
            includeProperty(inverse, arguments[0], PropertyKind::Object);
        } else if (keyword.starts_with("Disjoint")) {
            addDisjointProperties(arguments, kind);
        } else if (keyword.ends_with("PropertyDomain") || keyword == "ObjectPropertyRange") {
            const bool isRange = keyword == "ObjectPropertyRange";
            if (const auto role = roleOf(arguments[0], isRange ? PropertyKind::Object : kind)) {
                include({some(isRange ? role->inverted() : *role)}, arguments[1]);
            }
        } else if (keyword == "DataPropertyRange") {
            addDataRange(arguments[0], arguments[1]);
        } else {
            return false;
        }
        return true;
    }

    bool addCharacteristic(std::string_view keyword, Arguments arguments) {
        if (keyword != "SymmetricObjectProperty" && keyword != "AsymmetricObjectProperty" &&
            keyword != "ReflexiveObjectProperty" && keyword != "IrreflexiveObjectProperty") {
            return false;
        }
        if (const auto role = roleOf(arguments[0], PropertyKind::Object)) {
            if (keyword.starts_with("Symmetric")) {
                emit(SubRole{*role, role->inverted()});
            } else if (keyword.starts_with("Asymmetric")) {
                forbid(DisjointRoles{{*role, role->inverted()}});
            } else if (keyword.starts_with("Reflexive")) {
                emit(Reflexive{role->property});
            } else {
                forbid(Irreflexive{role->property});
            }
        }
        return true;
    }

    void addDisjointClasses(Arguments classes) {
        DisjointConcepts disjoint;
        for (const Construct& expression : classes) {
            if (auto member = basicConcept(expression)) {
                disjoint.concepts.push_back(std::move(*member));
            }
        }
        if (disjoint.concepts.size() > 1) {
            forbid(std::move(disjoint));
        }
    }

    void addDisjointProperties(Arguments properties, PropertyKind kind) {
        DisjointRoles disjoint;
        for (const Construct& expression : properties) {
            if (auto role = roleOf(expression, kind)) {
                disjoint.roles.push_back(std::move(*role));
            }
        }
        if (disjoint.roles.size() > 1) {
            forbid(std::move(disjoint));
        }
    }

    void addDataRange(const Construct& property, const Construct& range) {
        const auto role = roleOf(property, PropertyKind::Data);
        if (!range.isIri()) {
            omit(range);
        } else if (role && !range.isIri(rdfsLiteral)) {
            ontology_->properties[role->property].datatype = range.term.text;
        }
    }

    void includeProperty(const Construct& sub, const Construct& super, PropertyKind kind) {
        const auto from = roleOf(sub, kind);
        if (!from || super.isIri(topObject) || super.isIri(topData)) {
            return;
        }
        if (super.isIri(bottomObject) || super.isIri(bottomData)) {
            forbid(DisjointRoles{{*from, *from}});
        } else if (const auto to = roleOf(super, kind)) {
            emit(SubRole{*from, *to});
        }
    }

    void include(const std::vector<Concept>& subs, const Construct& super) {
        checkInterrupt();
        if (super.isIri()) {
            includeInClass(subs, super.term.text);
        } else if (super.keyword == "ObjectIntersectionOf") {
            for (const Construct& part : super.arguments) {
                include(subs, part);
            }
        } else if (super.keyword == "ObjectComplementOf") {
            for (const Concept& excluded : subConcepts(super.arguments.front())) {
                for (const Concept& sub : subs) {
                    forbid(DisjointConcepts{{sub, excluded}});
                }
            }
        } else if (const auto successor = successorOf(super)) {
            for (const Concept& sub : subs) {
                emit(Existential{sub, *successor});
            }
        }
    }

    void includeInClass(const std::vector<Concept>& subs, const std::string& iri) {
        noteClass(iri);
        for (const Concept& sub : subs) {
            if (iri == owlNothing) {
                forbid(DisjointConcepts{{sub, sub}});
            } else if (iri != owlThing) {
                emit(SubClass{sub, iri});
            }
        }
    }

    std::optional<Successor> successorOf(const Construct& super) {
        const auto restriction = atLeastOne(super);
        if (!restriction || restriction->saysMore) {
            omit(super, "as a superclass");
        }
        const auto role = restriction ? roleOf(*restriction) : std::nullopt;
        if (!role) {
            return std::nullopt;
        }
        Successor successor{*role, {}};
        // No query can ask for the datatype of a value that is only promised.
        if (restriction->filler != nullptr && !restriction->isData) {
            collectClasses(*restriction->filler, successor.classes);
        }
        return successor;
    }

    void collectClasses(const Construct& filler, std::vector<std::string>& classes) {
        checkInterrupt();
        if (filler.keyword == "ObjectIntersectionOf") {
            for (const Construct& part : filler.arguments) {
                collectClasses(part, classes);
            }
        } else if (filler.isIri() && !filler.isIri(owlNothing)) {
            noteClass(filler.term.text);
            classes.push_back(filler.term.text);
        } else {
            omit(filler, "within a restriction");
        }
    }

    /// Basic concepts that together make up `sub`, or as much of it as they can.
    std::vector<Concept> subConcepts(const Construct& sub) {
        std::vector<Concept> concepts;
        if (sub.keyword == "ObjectUnionOf") {
            for (const Construct& part : sub.arguments) {
                std::ranges::move(subConcepts(part), std::back_inserter(concepts));
            }
        } else if (auto basic = basicConcept(sub)) {
            concepts.push_back(std::move(*basic));
        }
        return concepts;
    }

    std::optional<Concept> basicConcept(const Construct& sub) {
        checkInterrupt();
        if (sub.isIri()) {
            noteClass(sub.term.text);
            return sub.isIri(owlNothing) ? std::nullopt : std::optional(namedClass(sub.term.text));
        }
        const auto restriction = atLeastOne(sub);
        if (!restriction || restriction->saysMore) {
            omit(sub, "as a subclass");
        } else if (restriction->filler != nullptr) {
            omit(restriction->isData ? "a restriction to a datatype is not supported as a subclass"
                                     : "a qualified restriction is outside OWL 2 QL as a subclass");
        } else if (const auto role = roleOf(*restriction)) {
            return some(*role);
        }
        return std::nullopt;
    }

    std::optional<Role> roleOf(const AtLeastOne& restriction) {
        const PropertyKind otherwise =
            restriction.filler == nullptr ? PropertyKind::Unknown : PropertyKind::Object;
        return roleOf(*restriction.property, restriction.isData ? PropertyKind::Data : otherwise);
    }

    std::optional<Role> roleOf(const Construct& property, PropertyKind kind) {
        checkInterrupt();
        if (property.keyword == "ObjectInverseOf") {
            const auto role = roleOf(property.arguments.front(), PropertyKind::Object);
            return role ? std::optional(role->inverted()) : std::nullopt;
        }
        if (!property.isIri()) {
            omit(property);
            return std::nullopt;
        }
        if (property.isIri(topObject) || property.isIri(topData)) {
            omit("the universal property is only supported as a superproperty");
            return std::nullopt;
        }
        noteProperty(property.term.text, kind);
        return Role{property.term.text};
    }

    void noteClass(const std::string& iri) {
        if (iri != owlThing && iri != owlNothing) {
            ontology_->classes.insert(iri);
        }
    }

    void noteProperty(const std::string& iri, PropertyKind kind) {
        PropertyKind& known = ontology_->properties[iri].kind;
        known = known == PropertyKind::Unknown ? kind : known;
    }

    template <typename Visit>
    static void forEachPair(Arguments arguments, Visit visit) {
        for (const Construct& first : arguments) {
            for (const Construct& second : arguments) {
                if (&first != &second) {
                    visit(first, second);
                }
            }
        }
    }

    void omit(const Construct& part, std::string_view where = {}) {
        if (part.keyword == malformed || part.keyword.empty()) {
            omit("an expression is incomplete, misplaced or contains itself");
        } else {
            omit(fmt::format("{} is outside OWL 2 QL{}{}", part.keyword, where.empty() ? "" : " ",
                             where));
        }
    }

    void omit(std::string_view reason) {
        if (reason_.empty()) {
            reason_ = reason;
        }
    }

    void emit(Axiom axiom) {
        checkSize();
        ontology_->axioms.push_back(std::move(axiom));
    }

    void forbid(decltype(NegativeAxiom::condition) condition) {
        checkSize();
        ontology_->negativeAxioms.push_back({std::move(condition), toString(*axiom_)});
    }

    [[nodiscard]] std::size_t size() const {
        return ontology_->axioms.size() + ontology_->negativeAxioms.size();
    }

    void checkSize() const {
        checkInterrupt();
        if (size() >= maxAxioms) {
            throw Error(ErrorCode::LimitExceeded, "ontology has too many axioms")
                .detail(fmt::format("The limit is {} in normal form.", maxAxioms));
        }
    }

    const Construct* axiom_;
    Ontology* ontology_;
    std::string reason_;  ///< Why the first part that was left out was.
};

}  // namespace

void normalize(const Construct& axiom, Ontology& ontology) {
    Normalizer(axiom, ontology).run();
}

}  // namespace starql::ontology
