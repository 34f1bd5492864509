// The grammar. `>` commits: no alternative is tried once a bracket or an operator has been read,
// which keeps parsing linear however deep the nesting.
#include "syntax/starql_parser.hpp"

#include <optional>

#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/directive/expect.hpp>
#include <boost/spirit/home/x3/directive/with.hpp>
#include <boost/spirit/home/x3/nonterminal.hpp>
#include <boost/spirit/home/x3/operator.hpp>

#include "syntax/starql_builder.hpp"
#include "syntax/starql_tokens.hpp"

namespace starql::syntax {
namespace {

namespace x3 = boost::spirit::x3;
using Iterator = const char*;

/// The parsers below have no attribute: they tell the `TreeBuilder` of the context what they read.
template <typename Derived>
struct Primitive : x3::parser<Derived> {
    // NOLINTBEGIN(readability-identifier-naming): X3 chooses these names.
    using attribute_type = x3::unused_type;
    static constexpr bool has_attribute = false;
    // NOLINTEND(readability-identifier-naming)

    template <typename Context, typename RuleContext, typename Attribute>
    bool parse(Iterator& first, const Iterator& last, const Context& context, RuleContext& /*rule*/,
               Attribute& /*attribute*/) const {
        auto& builder = x3::get<TreeBuilder>(context);
        const auto offset = [&] { return static_cast<std::size_t>(first - builder.text().data()); };
        const std::size_t begin = builder.resume(offset());
        const auto run = [&](const auto& parser) {
            const bool matched = parser.parse(first, last, context, x3::unused, x3::unused);
            return matched ? std::optional(offset()) : std::nullopt;
        };
        const std::optional<std::size_t> end = this->derived().read(builder, begin, run);
        if (end) {
            first = builder.text().data() + *end;
        }
        return end.has_value();
    }
};

/// One token, which becomes a leaf if it has a kind. `read` gives the offset after it.
struct TokenParser : Primitive<TokenParser> {
    Expectations::Item item;
    Scanner scan = nullptr;  ///< Null for a symbol, which is matched by the text of `item`.
    bool (*accepts)(std::string_view value, std::string_view text) = nullptr;
    std::optional<Kind> kind;

    [[nodiscard]] constexpr TokenParser as(Kind leaf) const {
        TokenParser parser = *this;
        parser.kind = leaf;
        return parser;
    }

    [[nodiscard]] std::optional<Token> match(std::string_view text) const {
        if (scan == nullptr) {
            const bool found = text.starts_with(item.text);
            return found ? std::optional(Token{item.text.size(), std::string(item.text)})
                         : std::nullopt;
        }
        std::optional<Token> token = scan(text);
        return token && (accepts == nullptr || accepts(token->value, item.text)) ? token
                                                                                 : std::nullopt;
    }

    template <typename Run>
    std::optional<std::size_t> read(TreeBuilder& builder, std::size_t begin, Run /*run*/) const {
        std::optional<Token> token = match(builder.text().substr(begin));
        if (!token) {
            builder.expectations().add(begin, item);
            return std::nullopt;
        }
        const Span span{begin, begin + token->length};
        builder.count(span);
        if (kind) {
            builder.push({.kind = *kind, .text = std::move(token->value), .span = span});
        }
        return span.end;
    }
};

template <typename Subject>
struct NodeParser : Primitive<NodeParser<Subject>> {
    Subject subject;
    Kind kind;
    bool chain;

    template <typename Run>
    std::optional<std::size_t> read(TreeBuilder& builder, std::size_t begin, Run run) const {
        const std::size_t base = builder.height();
        const std::optional<std::size_t> end = run(subject);
        if (end) {
            builder.fold(base, kind, {begin, *end}, chain);
        }
        return end;
    }
};

template <typename Subject>
struct DescribedParser : Primitive<DescribedParser<Subject>> {
    Subject subject;
    std::string_view description;

    template <typename Run>
    std::optional<std::size_t> read(TreeBuilder& builder, std::size_t begin, Run run) const {
        const std::size_t kept = builder.expectations().countAt(begin);
        const std::optional<std::size_t> end = run(subject);
        if (!end) {
            builder.expectations().summarise(begin, kept, {description});
        }
        return end;
    }
};

template <typename Subject>
struct NestedParser : Primitive<NestedParser<Subject>> {
    Subject subject;

    template <typename Run>
    std::optional<std::size_t> read(TreeBuilder& builder, std::size_t begin, Run run) const {
        const NestingGuard guard = builder.nest(begin);
        return run(subject);
    }
};

constexpr TokenParser symbol(std::string_view text) {
    return {.item = {.text = text, .quoted = true}};
}

constexpr TokenParser keyword(std::string_view text) {
    return {.item = {text}, .scan = scanWord, .accepts = equalsIgnoringCase};
}

constexpr TokenParser leaf(Kind kind, Scanner scan, std::string_view description) {
    return {.item = {description}, .scan = scan, .kind = kind};
}

constexpr TokenParser op(std::string_view text) {
    return symbol(text).as(Kind::Operator);
}

/// A node over the trees that `subject` builds.
template <typename Subject>
constexpr NodeParser<Subject> node(Kind kind, const Subject& subject) {
    return {{}, subject, kind, false};
}

/// The same, unless there is only one tree.
template <typename Subject>
constexpr NodeParser<Subject> chain(Kind kind, const Subject& subject) {
    return {{}, subject, kind, true};
}

/// Errors name `description` in place of the tokens that `subject` can start with.
template <typename Subject>
constexpr DescribedParser<Subject> described(std::string_view description, const Subject& subject) {
    return {{}, subject, description};
}

/// Counts against `maxNesting`. Every cycle of the grammar passes through one.
template <typename Subject>
constexpr NestedParser<Subject> nested(const Subject& subject) {
    return {{}, x3::as_parser(subject)};
}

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

constexpr auto comma = symbol(",");
constexpr auto dot = symbol(".");
constexpr auto open = symbol("(");
constexpr auto close = symbol(")");
constexpr auto star = symbol("*").as(Kind::Star);
constexpr auto sign = op("+") | op("-");
constexpr auto name = leaf(Kind::Name, scanName, "a name");
constexpr auto callName = leaf(Kind::Name, scanCallName, "a name");
constexpr auto variable = leaf(Kind::Variable, scanAnyVariable, "a variable");
constexpr auto number = leaf(Kind::Number, scanNumber, "a number");
constexpr auto fullIri = leaf(Kind::Iri, scanIri, "an IRI");
constexpr TokenParser typeVerb{.item = {.text = "a", .quoted = true},
                               .scan = scanWord,
                               .accepts = [](auto value, auto text) { return value == text; },
                               .kind = Kind::Type};

constexpr auto iri_def = fullIri | leaf(Kind::PrefixedName, scanPrefixedName, "an IRI");
constexpr auto literal_def =
    node(Kind::Literal,
         leaf(Kind::String, scanString, "a string") >>
             -(leaf(Kind::Language, scanLanguage, "a language tag") | (symbol("^^") > iri)));
constexpr auto term_def =
    described("a term", iri | variable | literal | number | keyword("TRUE").as(Kind::Boolean) |
                            keyword("FALSE").as(Kind::Boolean));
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
constexpr auto call_def =
    node(Kind::Call, (callName >> open) > -keyword("DISTINCT").as(Kind::Keyword) >
                         described("an argument", argument) > *(comma > argument) > close);
constexpr auto primary_def = (open > formula > close) | call | firstOrLast | term;
constexpr auto factor_def =
    described("a value", primary | node(Kind::Negative, symbol("-") > nested(factor)));
constexpr auto product =
    chain(Kind::Arithmetic, factor >> *(described("an operator", op("*") | op("/")) > factor));
constexpr auto sum =
    chain(Kind::Arithmetic, product >> *(described("an operator", sign) > product));
constexpr auto comparator =
    described("an operator", op("<=") | op(">=") | op("!=") | op("<") | op(">") | op("="));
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
    node(Kind::Implication, keyword("IF") > disjunction > keyword("THEN") > nested(formula));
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

constexpr auto filter = keyword("FILTER") > open > formula > close > -dot;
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
constexpr auto prefix =
    node(Kind::Prefix, keyword("PREFIX") > leaf(Kind::Name, scanPrefix, "a prefix") > fullIri);
constexpr auto statement = (keyword("CREATE") > definition) | query;
constexpr auto script = node(Kind::Script, *prefix >> +(statement >> -symbol(";")));

BOOST_SPIRIT_DEFINE(iri, literal, term, verb, triples, atom, anonymous, call, primary, factor,
                    comparison, index, stateAtom, binders, unary, disjunction, implication, formula,
                    duration, now, pulse, window, source, graphTemplate, head, input, query,
                    definition)

// NOLINTEND(readability-identifier-naming)

bool readScript(TreeBuilder& builder) {
    const std::string_view text = builder.text();
    Iterator first = text.data();
    const Iterator last = first + text.size();
    try {
        if (!x3::parse(first, last, x3::with<TreeBuilder>(builder)[script])) {
            return false;
        }
    } catch (const x3::expectation_failure<Iterator>&) {
        return false;
    }
    const std::size_t end = builder.resume(static_cast<std::size_t>(first - text.data()));
    builder.expectations().add(end, {"end of input"});
    return end == text.size();
}

}  // namespace

Tree parseStarql(std::string_view text) {
    return locatingErrors(text, [text] {
        TreeBuilder builder(text);
        if (!readScript(builder)) {
            throw builder.expectations().error(text);
        }
        return builder.finish();
    });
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
