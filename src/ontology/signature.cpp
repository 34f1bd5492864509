#include "ontology/signature.hpp"

#include <algorithm>
#include <map>
#include <string>

#include <fmt/format.h>

#include "base/characters.hpp"
#include "base/error.hpp"

namespace starql::ontology {
namespace {

constexpr Parameter optional(Parameter parameter) {
    parameter.isOptional = true;
    return parameter;
}

constexpr Parameter oneOrMore(Parameter parameter) {
    parameter.repeats = true;
    return parameter;
}

constexpr Parameter any(Parameter parameter) {
    return optional(oneOrMore(parameter));
}

constexpr Parameter iri{sort::iri, "an IRI"};
constexpr Parameter literal{sort::literal, "a literal"};
constexpr Parameter cardinality{sort::cardinality, "a cardinality"};
constexpr Parameter classExpression{sort::namedClass | sort::complexClass, "a class expression"};
constexpr Parameter dataRange{sort::datatype | sort::complexRange, "a data range"};
constexpr Parameter datatype{sort::datatype, "a datatype"};
constexpr Parameter role{sort::objectProperty | sort::inverse, "an object property"};
constexpr Parameter dataProperty{sort::dataProperty, "a data property"};
constexpr Parameter annotationProperty{sort::annotationProperty, "an annotation property"};
constexpr Parameter individual{sort::namedIndividual | sort::anonymousIndividual, "an individual"};
constexpr Parameter annotationSubject{sort::iri | sort::anonymousIndividual,
                                      "an IRI or an anonymous individual"};
constexpr Parameter annotationValue{annotationSubject.sorts | sort::literal, "an annotation value"};
constexpr Parameter individualArgument{individual.sorts | sort::variable,
                                       "an individual or a variable"};
constexpr Parameter dataArgument{sort::literal | sort::variable, "a literal or a variable"};
constexpr Parameter atom{sort::atom, "an atom"};

class Signatures {
public:
    Signatures() {
        addDocumentParts();
        addClassExpressions();
        addOtherExpressions();
        addClassAxioms();
        addPropertyAxioms();
        addAssertions();
        addRules();
    }

    [[nodiscard]] const Signature* find(std::string_view keyword) const {
        const auto found = byKeyword_.find(foldCase(keyword));
        return found == byKeyword_.end() ? nullptr : &found->second;
    }

private:
    void addDocumentParts() {
        add(sort::ontology, {"Ontology"},
            {optional(iri), optional(iri),
             any({sort::import | sort::annotation | sort::axiom, "an axiom"})});
        add(sort::import, {"Import"}, {iri});
        add(sort::axiom, {"Declaration"}, {{sort::entity, "an entity such as Class"}});
        add(sort::entity,
            {"Class", "Datatype", "ObjectProperty", "DataProperty", "AnnotationProperty",
             "NamedIndividual"},
            {iri});
        add(sort::annotation, {"Annotation"}, {annotationProperty, annotationValue});
        add(sort::axiom, {"AnnotationAssertion"},
            {annotationProperty, annotationSubject, annotationValue});
        add(sort::axiom, {"SubAnnotationPropertyOf"}, {annotationProperty, annotationProperty});
        add(sort::axiom, {"AnnotationPropertyDomain", "AnnotationPropertyRange"},
            {annotationProperty, iri});
    }

    void addClassExpressions() {
        constexpr Sorts result = sort::complexClass;
        // OWL asks for two operands, but editors also write one.
        add(result, {"ObjectIntersectionOf", "ObjectUnionOf"}, {oneOrMore(classExpression)});
        add(result, {"ObjectComplementOf"}, {classExpression});
        add(result, {"ObjectOneOf"}, {oneOrMore(individual)});
        add(result, {"ObjectSomeValuesFrom", "ObjectAllValuesFrom"}, {role, classExpression});
        add(result, {"ObjectHasValue"}, {role, individual});
        add(result, {"ObjectHasSelf"}, {role});
        add(result, {"ObjectMinCardinality", "ObjectMaxCardinality", "ObjectExactCardinality"},
            {cardinality, role, optional(classExpression)});
        add(result, {"DataSomeValuesFrom", "DataAllValuesFrom"},
            {oneOrMore(dataProperty), dataRange});
        add(result, {"DataHasValue"}, {dataProperty, literal});
        add(result, {"DataMinCardinality", "DataMaxCardinality", "DataExactCardinality"},
            {cardinality, dataProperty, optional(dataRange)});
    }

    void addOtherExpressions() {
        add(sort::inverse, {"ObjectInverseOf"},
            {{sort::objectProperty, "a named object property"}});
        add(sort::chain, {"ObjectPropertyChain"}, {role, oneOrMore(role)});
        add(sort::complexRange, {"DataIntersectionOf", "DataUnionOf"}, {oneOrMore(dataRange)});
        add(sort::complexRange, {"DataComplementOf"}, {dataRange});
        add(sort::complexRange, {"DataOneOf"}, {oneOrMore(literal)});
        add(sort::complexRange, {"DatatypeRestriction"},
            {datatype, oneOrMore({sort::facet, "a facet"})});
        add(sort::facet, {"FacetRestriction"}, {iri, literal});
    }

    void addClassAxioms() {
        add(sort::axiom, {"SubClassOf"}, {classExpression, classExpression});
        add(sort::axiom, {"EquivalentClasses", "DisjointClasses"},
            {classExpression, oneOrMore(classExpression)});
        add(sort::axiom, {"DisjointUnion"},
            {{sort::namedClass, "a named class"}, classExpression, oneOrMore(classExpression)});
        add(sort::axiom, {"HasKey"}, {classExpression, any(role), any(dataProperty)});
        add(sort::axiom, {"DatatypeDefinition"}, {datatype, dataRange});
    }

    void addPropertyAxioms() {
        add(sort::axiom, {"SubObjectPropertyOf"},
            {{role.sorts | sort::chain, "an object property or a chain"}, role});
        add(sort::axiom, {"EquivalentObjectProperties", "DisjointObjectProperties"},
            {role, oneOrMore(role)});
        add(sort::axiom, {"InverseObjectProperties"}, {role, role});
        add(sort::axiom, {"ObjectPropertyDomain", "ObjectPropertyRange"}, {role, classExpression});
        add(sort::axiom,
            {"FunctionalObjectProperty", "InverseFunctionalObjectProperty",
             "ReflexiveObjectProperty", "IrreflexiveObjectProperty", "SymmetricObjectProperty",
             "AsymmetricObjectProperty", "TransitiveObjectProperty"},
            {role});
        add(sort::axiom, {"SubDataPropertyOf"}, {dataProperty, dataProperty});
        add(sort::axiom, {"EquivalentDataProperties", "DisjointDataProperties"},
            {dataProperty, oneOrMore(dataProperty)});
        add(sort::axiom, {"DataPropertyDomain"}, {dataProperty, classExpression});
        add(sort::axiom, {"DataPropertyRange"}, {dataProperty, dataRange});
        add(sort::axiom, {"FunctionalDataProperty"}, {dataProperty});
    }

    void addAssertions() {
        add(sort::axiom, {"SameIndividual", "DifferentIndividuals"},
            {individual, oneOrMore(individual)});
        add(sort::axiom, {"ClassAssertion"}, {classExpression, individual});
        add(sort::axiom, {"ObjectPropertyAssertion", "NegativeObjectPropertyAssertion"},
            {role, individual, individual});
        add(sort::axiom, {"DataPropertyAssertion", "NegativeDataPropertyAssertion"},
            {dataProperty, individual, literal});
    }

    void addRules() {
        add(sort::axiom, {"DLSafeRule"}, {{sort::body, "Body"}, {sort::head, "Head"}});
        add(sort::body, {"Body"}, {any(atom)});
        add(sort::head, {"Head"}, {any(atom)});
        add(sort::variable, {"Variable"}, {iri});
        add(sort::atom, {"ClassAtom"}, {classExpression, individualArgument});
        add(sort::atom, {"DataRangeAtom"}, {dataRange, dataArgument});
        add(sort::atom, {"ObjectPropertyAtom"}, {role, individualArgument, individualArgument});
        add(sort::atom, {"DataPropertyAtom"}, {dataProperty, individualArgument, dataArgument});
        add(sort::atom, {"BuiltInAtom"}, {iri, any(dataArgument)});
        add(sort::atom, {"SameIndividualAtom", "DifferentIndividualsAtom"},
            {individualArgument, individualArgument});
    }

    void add(Sorts sort, std::initializer_list<std::string_view> keywords,
             std::initializer_list<Parameter> parameters) {
        for (const std::string_view keyword : keywords) {
            byKeyword_[foldCase(keyword)] = {keyword, sort, parameters};
        }
    }

    std::map<std::string, Signature> byKeyword_;
};

}  // namespace

const Signature& signatureOf(std::string_view keyword) {
    static const Signatures signatures;
    const Signature* signature = signatures.find(keyword);
    if (signature == nullptr) {
        throw Error(ErrorCode::Syntax, "\"{}\" is not a construct of OWL 2", keyword);
    }
    return *signature;
}

ArgumentCheck::ArgumentCheck(const Signature& signature)
    : signature_(&signature),
      takesAnnotation_(signature.sort == sort::axiom || signature.sort == sort::annotation) {
    reach(0);
}

bool ArgumentCheck::accept(Sorts sorts) {
    if (takesAnnotation_ && sorts == sort::annotation) {
        return true;
    }
    const ArgumentCheck before = *this;
    next_ = 0;
    takesAnnotation_ = false;
    for (std::size_t position = 0; position < signature_->parameters.size(); ++position) {
        const Parameter& parameter = signature_->parameters[position];
        if (before.isAt(position) && (parameter.sorts & sorts) != 0) {
            reach(position + 1);
            if (parameter.repeats) {
                reach(position);
            }
        }
    }
    if (next_ == 0) {
        *this = before;
        return false;
    }
    return true;
}

bool ArgumentCheck::isComplete() const {
    return isAt(signature_->parameters.size());
}

void ArgumentCheck::refuse(std::string_view found) const {
    std::vector<std::string_view> expected;
    for (std::size_t position = 0; position < signature_->parameters.size(); ++position) {
        const std::string_view description = signature_->parameters[position].description;
        if (isAt(position) && std::ranges::find(expected, description) == expected.end()) {
            expected.push_back(description);
        }
    }
    if (expected.empty()) {
        expected.emplace_back("no more arguments");
    }
    throw Error(ErrorCode::Syntax, "{} expects {}, but found {}", signature_->keyword,
                fmt::join(expected, " or "), found);
}

void ArgumentCheck::reach(std::size_t position) {
    next_ |= 1U << position;
    if (position < signature_->parameters.size() && signature_->parameters[position].isOptional) {
        reach(position + 1);
    }
}

}  // namespace starql::ontology
