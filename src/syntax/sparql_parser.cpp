// The grammar of SPARQL (SPARQL 1.1 Query Language, section 19.8).
#include "syntax/sparql_parser.hpp"

#include "syntax/grammar.ipp"

namespace starql::syntax {
namespace {

using namespace grammar;

// NOLINTBEGIN(readability-identifier-naming): BOOST_SPIRIT_DEFINE looks for `<rule>_def`.

constexpr x3::rule<struct IriRule> iri = "iri";
constexpr x3::rule<struct ValueRule> value = "value";
constexpr x3::rule<struct TermRule> term = "term";
constexpr x3::rule<struct PredicatesRule> predicates = "predicates";
constexpr x3::rule<struct CallRule> call = "call";
constexpr x3::rule<struct UnaryRule> unary = "unary";
constexpr x3::rule<struct SumRule> sum = "sum";
constexpr x3::rule<struct ExpressionRule> expression = "expression";
constexpr x3::rule<struct OtherPatternRule> otherPattern = "otherPattern";
constexpr x3::rule<struct GroupRule> group = "group";

constexpr auto refusedKeyword(std::string_view word) {
    return refused(word, keyword(word));
}

// Terms and triples

constexpr auto variable = leaf(Kind::Variable, scanVariable, "a variable");
constexpr auto iri_def = anyIri;
constexpr auto value_def = variable | iri | literalWith(iri) | number | boolean;
constexpr auto propertyList =
    node(Kind::BlankNode, (symbol("[") >> nested(predicates)) > symbol("]"));
constexpr auto term_def =
    described("a term", value | leaf(Kind::BlankLabel, scanBlankLabel, "a blank node") |
                            node(Kind::BlankNode, symbol("[") >> symbol("]")) | propertyList |
                            refused("a collection", open));

constexpr auto pathOperator =
    symbol("/") | symbol("|") | symbol("*") | (!number >> symbol("+")) | (!variable >> symbol("?"));
constexpr auto step = typeVerb | iri;
constexpr auto verb =
    described("a predicate", variable |
                                 ((step | node(Kind::Inverse, symbol("^") >> step)) >>
                                  -refused("a property path", pathOperator)) |
                                 refused("a property path", -symbol("^") >> (open | symbol("!"))));
constexpr auto predicate = node(Kind::Predicate, verb > term > *(comma > term));
constexpr auto predicates_def = predicate >> *(symbol(";") >> -predicate);
constexpr auto triples =
    described("a triple", node(Kind::Subject, (propertyList >> -predicates) | (term > predicates)));

// Expressions

constexpr auto bracketed = open > expression > close;
constexpr auto expressions = open > -(expression % comma) > close;
constexpr auto aggregate = keyword("COUNT") | keyword("SUM") | keyword("AVG") | keyword("MIN") |
                           keyword("MAX") | keyword("SAMPLE") | keyword("GROUP_CONCAT");
constexpr auto call_def =
    refused("an aggregate", aggregate) | refused("EXISTS", -keyword("NOT") >> keyword("EXISTS")) |
    node(Kind::Call, (iri | leaf(Kind::Name, scanWord, "a function")) >> &open >> expressions);
constexpr auto primary = bracketed | call | value;
constexpr auto unary_def =
    nested(described("a value", primary | node(Kind::Not, symbol("!") > unary) |
                                    node(Kind::Positive, symbol("+") > unary) |
                                    node(Kind::Negative, symbol("-") > unary)));
constexpr auto sum_def = arithmeticOver(unary);
constexpr auto membership =
    described("an operator", -keyword("NOT").as(Kind::Keyword) >> keyword("IN").as(Kind::Operator));
constexpr auto relation =
    chain(Kind::Comparison, sum >> -((comparator > sum) | (membership > expressions)));
constexpr auto conjunction =
    chain(Kind::And, relation >> *(described("an operator", symbol("&&")) > relation));
constexpr auto expression_def =
    chain(Kind::Or, conjunction >> *(described("an operator", symbol("||")) > conjunction));

// Queries

constexpr auto filter = node(Kind::Filter, keyword("FILTER") > (bracketed | call));
constexpr auto otherPattern_def = refusedKeyword("OPTIONAL") | refusedKeyword("MINUS") |
                                  refusedKeyword("GRAPH") | refusedKeyword("SERVICE") |
                                  refusedKeyword("BIND") | refusedKeyword("VALUES") |
                                  refused("a subquery", -symbol("{") >> keyword("SELECT")) |
                                  refused("UNION or a nested group", symbol("{"));
constexpr auto block = -((triples % dot) >> -dot);
constexpr auto group_def = node(
    Kind::Group, symbol("{") > block > *((filter | otherPattern) > -dot > block) > symbol("}"));

constexpr auto selectItem =
    node(Kind::SelectItem, variable | (open > expression > keyword("AS") > variable > close));
constexpr auto modifier = (keyword("DISTINCT").as(Kind::Keyword) | keyword("REDUCED"));
constexpr auto otherForm =
    refused("CONSTRUCT in SPARQL", keyword("CONSTRUCT") >> -(symbol("{") >> block >> symbol("}")) >>
                                       (keyword("WHERE") | keyword("FROM") | symbol("{"))) |
    refusedKeyword("DESCRIBE") |
    refused("SPARQL Update", keyword("INSERT") | keyword("DELETE") | keyword("LOAD") |
                                 keyword("CLEAR") | keyword("DROP"));
constexpr auto form = node(Kind::Select, keyword("SELECT") > -modifier > (star | +selectItem)) |
                      node(Kind::Ask, keyword("ASK")) | otherForm;
constexpr auto dataset = refused("FROM in SPARQL", keyword("FROM") >> -keyword("NAMED") >> iri);
constexpr auto solutionModifier = refused("GROUP BY", keyword("GROUP")) |
                                  refused("ORDER BY", keyword("ORDER")) | refusedKeyword("LIMIT") |
                                  refusedKeyword("OFFSET") | refusedKeyword("VALUES");
constexpr auto query =
    node(Kind::Query, form > -dataset > -keyword("WHERE") > group > -solutionModifier);
constexpr auto base = node(Kind::Base, keyword("BASE") > fullIri);
constexpr auto script = node(Kind::Script, *(base | prefix) >> query);

BOOST_SPIRIT_DEFINE(iri, value, term, predicates, call, unary, sum, expression, otherPattern, group)

// NOLINTEND(readability-identifier-naming)

}  // namespace

Tree parseSparql(std::string_view text) {
    return parseWhole(text, script);
}

}  // namespace starql::syntax
