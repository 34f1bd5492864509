// The grammar of STARQL.
#include "syntax/starql_parser.hpp"

#include "syntax/grammar.ipp"
#include "syntax/starql_tokens.hpp"

namespace starql::syntax {
namespace {

using namespace grammar;

// NOLINTBEGIN(readability-identifier-naming): BOOST_SPIRIT_DEFINE looks for `<rule>_def`.

constexpr x3::rule<struct IriRule> iri = "iri";
constexpr x3::rule<struct LiteralRule> literal = "literal";
constexpr x3::rule<struct TermRule> term = "term";
constexpr x3::rule<struct VerbRule> verb = "verb";
constexpr x3::rule<struct TriplesRule> triples = "triples";
constexpr x3::rule<struct AtomRule> atom = "atom";
constexpr x3::rule<struct AnonymousRule> anonymous = "anonymous";
constexpr x3::rule<struct CallRule> call = "call";
constexpr x3::rule<struct PrimaryRule> primary = "primary";
constexpr x3::rule<struct FactorRule> factor = "factor";
constexpr x3::rule<struct ComparisonRule> comparison = "comparison";
constexpr x3::rule<struct IndexRule> index = "index";
constexpr x3::rule<struct StateAtomRule> stateAtom = "stateAtom";
constexpr x3::rule<struct BindersRule> binders = "binders";
constexpr x3::rule<struct UnaryRule> unary = "unary";
constexpr x3::rule<struct DisjunctionRule> disjunction = "disjunction";
constexpr x3::rule<struct ImplicationRule> implication = "implication";
constexpr x3::rule<struct FormulaRule> formula = "formula";
constexpr x3::rule<struct DurationRule> duration = "duration";
constexpr x3::rule<struct NowRule> now = "now";
constexpr x3::rule<struct PulseRule> pulse = "pulse";
constexpr x3::rule<struct WindowRule> window = "window";
constexpr x3::rule<struct SourceRule> source = "source";
constexpr x3::rule<struct GraphRule> graphTemplate = "graphTemplate";
constexpr x3::rule<struct HeadRule> head = "head";
constexpr x3::rule<struct InputRule> input = "input";
constexpr x3::rule<struct QueryRule> query = "query";
constexpr x3::rule<struct DefinitionRule> definition = "definition";

// Terms and patterns

constexpr auto name = leaf(Kind::Name, scanName, "a name");
constexpr auto callName = leaf(Kind::Name, scanCallName, "a name");
constexpr auto variable = leaf(Kind::Variable, scanAnyVariable, "a variable");

constexpr auto iri_def = anyIri;
constexpr auto literal_def = literalWith(iri);
constexpr auto term_def = described("a term", iri | variable | literal | number | boolean);
constexpr auto verb_def =
    described("a predicate", typeVerb | iri | variable | node(Kind::Inverse, symbol("^") > iri));

template <typename Object>
constexpr auto subjectWith(const Object& object) {
    const auto predicate = node(Kind::Predicate, verb >> (object % comma));
    return node(Kind::Subject, term >> predicate >> *(symbol(";") >> -predicate));
}

constexpr auto fill = node(Kind::Fill, callName >> open >> term >> close);
constexpr auto triples_def =
    node(Kind::Triples, (described("a triple", fill | subjectWith(term)) % dot) >> -dot);
constexpr auto atom_def =
    node(Kind::Atom, (iri | name) >> open >> term >> -(comma >> term) >> close);

// Expressions. Brackets hold any formula, so that the parser need not guess which sort follows.

constexpr auto firstOrLast =
    keyword("min").as(Kind::FirstIndex) | keyword("max").as(Kind::LastIndex);
constexpr auto properties = (verb >> (star | term | anonymous)) % symbol(";");
constexpr auto anonymous_def =
    node(Kind::Anonymous, symbol("[") > nested(properties) > symbol("]"));
constexpr auto argument =
    node(Kind::Template, (anonymous >> -properties) | ((star | term) >> properties)) | star |
    formula;
constexpr auto callee = leaf(Kind::Iri, scanCalledIri, "a name") |
                        leaf(Kind::PrefixedName, scanCalledPrefixedName, "a name") | callName;
constexpr auto call_def = node(
    Kind::Call, (callee >> open) >
                    (close | ((-keyword("DISTINCT").as(Kind::Keyword) >>
                               described("an argument", argument)) > *(comma > argument) > close)));
constexpr auto primary_def = (open > formula > close) | call | firstOrLast | term;
constexpr auto factor_def =
    described("a value", primary | node(Kind::Negative, symbol("-") > nested(factor)));
constexpr auto sum = arithmeticOver(factor);
constexpr auto comparison_def = chain(Kind::Comparison, sum >> *(comparator > sum));

// Formulas

constexpr auto index_def =
    chain(Kind::Arithmetic,
          described("a state index", firstOrLast | variable | number) >> -(sign >> number));
constexpr auto block = symbol("{") > triples > symbol("}");
constexpr auto stateSuffix =
    (symbol("<") >> index >> symbol(">")) | (symbol("⟨") > index > symbol("⟩"));
constexpr auto stateAtom_def =
    node(Kind::Graph, (keyword("GRAPH") > index > block) | (block > stateSuffix) |
                          (node(Kind::Triples, atom) >> stateSuffix));

constexpr auto indexes =
    node(Kind::Indexes, (variable % (comma | op("<=") | op("<"))) >> keyword("IN") >>
                            leaf(Kind::Sequence, scanLabel, "a sequence name"));
constexpr auto binders_def = (indexes >> -(-comma >> (variable % comma))) | (variable % comma);
constexpr auto scope = (open > formula > close) | (symbol(":") > formula);
constexpr auto unary_def = nested(described(
    "a condition", node(Kind::Not, keyword("NOT") > unary) |
                       node(Kind::Exists, keyword("EXISTS") > binders > scope) |
                       node(Kind::Forall, keyword("FORALL") > binders > (scope | implication)) |
                       stateAtom | comparison));

constexpr auto conjunctor = described("AND", keyword("AND") | symbol("∧"));
constexpr auto conjunction = chain(Kind::And, unary >> *(conjunctor > unary));
constexpr auto disjunction_def = chain(Kind::Or, conjunction >> *(keyword("OR") > conjunction));
constexpr auto implication_def =
    node(Kind::Implication, (&keyword("IF") >> !callName >> keyword("IF")) > disjunction >
                                keyword("THEN") > nested(formula));
constexpr auto formula_def = described("a condition", implication | disjunction);

// Time

constexpr auto shortDuration = leaf(Kind::ShortDuration, scanShortDuration, "a duration");
constexpr auto duration_def = described("a duration", literal | shortDuration);
constexpr auto now_def = node(Kind::Now, keyword("NOW") >> -(sign > duration));
constexpr auto instant =
    described("an instant", literal | shortDuration | node(Kind::Now, keyword("NOW")));
constexpr auto pulseItem = node(Kind::Start, keyword("START") > symbol("=") > instant) |
                           node(Kind::End, keyword("END") > symbol("=") > instant) |
                           node(Kind::Frequency, keyword("FREQUENCY") > symbol("=") > duration);
constexpr auto pulse_def = node(Kind::Pulse, pulseItem % -comma);
constexpr auto window_def = -node(Kind::Lag, duration >> symbol("<-")) >>
                            node(Kind::Window, symbol("[") > now > comma > now > symbol("]")) >>
                            -node(Kind::Slide, symbol("->") > duration);

// Queries

constexpr auto resources = iri >> *(comma >> iri >> !window);
constexpr auto source_def = described(
    "a source",
    node(Kind::StaticAbox,
         ((keyword("STATIC") >> keyword("ABOX")) | (-keyword("STATIC") >> keyword("DATA"))) >>
             resources) |
        node(Kind::Tbox,
             (keyword("TBOX") | (-keyword("STATIC") >> keyword("ONTOLOGY"))) >> resources) |
        node(Kind::TemporalAbox, keyword("TEMPORAL") >> keyword("ABOX") >> resources) |
        node(Kind::Source, keyword("STREAM") >> (iri | name) >> window) |
        node(Kind::Source, (iri | leaf(Kind::Name, scanSourceName, "a name")) >> window));

constexpr auto distinct = -keyword("DISTINCT");
constexpr auto selectItem =
    node(Kind::SelectItem, described("a value", primary) >>
                               -(keyword("AS") > leaf(Kind::Name, scanLabel, "a variable")));
constexpr auto outputTime =
    now | node(Kind::FlooredNow, symbol("|_") > keyword("NOW") > symbol("*") > number >
                                     symbol("_|") > symbol("*") > number);
constexpr auto graphTemplate_def = symbol("{") >>
                                   node(Kind::Triples, (subjectWith(call | term) % dot) >> -dot) >>
                                   symbol("}");
constexpr auto stampedTemplate = graphTemplate >> symbol("<") >> outputTime >> symbol(">");
constexpr auto head_def =
    node(Kind::Construct,
         keyword("CONSTRUCT") >
             (distinct >> ((keyword("GRAPH") > outputTime > graphTemplate) | stampedTemplate))) |
    node(Kind::Construct, keyword("SELECT") >> stampedTemplate) |
    node(Kind::Select, keyword("SELECT") >> distinct >>
                           ((symbol("{") > +selectItem > symbol("}")) | (selectItem % -comma)));

constexpr auto filter = keyword("FILTER") > ((open > formula > close) | call) > -dot;
constexpr auto where =
    node(Kind::Where, keyword("WHERE") > ((symbol("{") > triples > *filter > symbol("}")) |
                                          node(Kind::Triples, atom % conjunctor)));
constexpr auto input_def = (keyword("FROM") > (source % -comma) > -comma) | where |
                           (keyword("USING") > keyword("PULSE") >
                            ((keyword("WITH") > pulse) | node(Kind::PulseUse, name))) |
                           (keyword("PULSE") > -keyword("AS") > pulse);

constexpr auto sequenceBy =
    node(Kind::SequenceBy, keyword("SEQUENCE") > keyword("BY") >
                               node(Kind::Method, name >> -(open > duration > close)) >
                               -(keyword("AS") > name));
constexpr auto having = node(Kind::Having, (keyword("HAVING") >> !keyword("AGGREGATE")) > formula);
constexpr auto groupBy =
    node(Kind::GroupBy, keyword("GROUP") > keyword("BY") > -(variable % -comma));
constexpr auto groupFilter =
    node(Kind::GroupFilter, keyword("HAVING") > -keyword("AGGREGATE") > formula);
constexpr auto query_def =
    node(Kind::Query, head > +input > -sequenceBy > -having > -groupBy > -groupFilter);

// Scripts

constexpr auto emission = keyword("STREAM").as(Kind::Keyword) |
                          keyword("ISTREAM").as(Kind::Keyword) |
                          keyword("DSTREAM").as(Kind::Keyword);
constexpr auto macroParameter =
    node(Kind::PatternParameter, variable >> open >> symbol("*") >> close) | variable;
constexpr auto definition_def =
    node(Kind::PulseDefinition, keyword("PULSE") > name > keyword("WITH") > pulse) |
    node(Kind::Stream, emission > name > keyword("AS") > query) |
    node(Kind::MacroDefinition, keyword("AGGREGATE") > -(keyword("OPERATOR") >> !open) > callName >
                                    open > (macroParameter % comma) > close > keyword("AS") >
                                    node(Kind::Having, -keyword("HAVING") >> formula));
constexpr auto statement = (keyword("CREATE") > definition) | query;
constexpr auto script = node(Kind::Script, *prefix >> +(statement >> -symbol(";")));

BOOST_SPIRIT_DEFINE(iri, literal, term, verb, triples, atom, anonymous, call, primary, factor,
                    comparison, index, stateAtom, binders, unary, disjunction, implication, formula,
                    duration, now, pulse, window, source, graphTemplate, head, input, query,
                    definition)

// NOLINTEND(readability-identifier-naming)

}  // namespace

Tree parseStarql(std::string_view text) {
    return parseWhole(text, script);
}

std::vector<std::string> streamNames(std::string_view text) {
    const Tree tree = parseStarql(text);
    std::vector<std::string> names;
    for (const Tree& child : tree.children) {
        if (child.kind == Kind::Stream) {
            names.push_back(child[1].text);
        } else if (child.kind == Kind::Query) {
            names.emplace_back();
        }
    }
    return names;
}

}  // namespace starql::syntax
