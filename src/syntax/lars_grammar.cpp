// The grammar of LARS.
#include "syntax/lars_grammar.hpp"

#include "syntax/grammar.ipp"
#include "syntax/lars_tokens.hpp"

namespace starql::syntax::lars {
namespace {

using namespace grammar;

// NOLINTBEGIN(readability-identifier-naming): BOOST_SPIRIT_DEFINE looks for `<rule>_def`.

constexpr x3::rule<struct PrimaryRule> primary = "primary";
constexpr x3::rule<struct FactorRule> factor = "factor";
constexpr x3::rule<struct TermRule> term = "term";
constexpr x3::rule<struct AmountRule> amount = "amount";
constexpr x3::rule<struct BracketRule> bracket = "bracket";
constexpr x3::rule<struct EndsRule> ends = "ends";
constexpr x3::rule<struct SubscriptRule> subscript = "subscript";
constexpr x3::rule<struct SizeRule> size = "size";
constexpr x3::rule<struct WindowRule> window = "window";
constexpr x3::rule<struct TimeRule> time = "time";
constexpr x3::rule<struct PostfixRule> postfix = "postfix";
constexpr x3::rule<struct ModalRule> modal = "modal";
constexpr x3::rule<struct UnaryRule> unary = "unary";
constexpr x3::rule<struct FormulaRule> formula = "formula";
constexpr x3::rule<struct IdentifierRule> identifier = "identifier";
constexpr x3::rule<struct SignatureRule> signature = "signature";
constexpr x3::rule<struct DeclarationRule> declaration = "declaration";
constexpr x3::rule<struct SettingRule> setting = "setting";

constexpr TokenParser word(std::string_view text, Scanner scan = scanWord) {
    return {.item = {.text = text, .quoted = true},
            .scan = scan,
            .accepts = [](auto value, auto wanted) { return value == wanted; }};
}

/// One of the words, as a `Keyword`.
template <typename... Words>
constexpr auto choice(Words... words) {
    return (... | word(words).as(Kind::Keyword));
}

// Terms. They commit to nothing, because a formula is first tried as one. No term holds a formula,
// so a token is read again at most once for each bracket around it.

constexpr auto name = leaf(Kind::Name, scanLowerName, "a name");
constexpr auto integer = leaf(Kind::Number, scanDigits, "an integer");

constexpr auto primary_def = leaf(Kind::Variable, scanCapitalName, "a variable") | name |
                             leaf(Kind::Number, scanDecimal, "a number") |
                             leaf(Kind::String, scanText, "a string") | word("now").as(Kind::Now) |
                             (open >> nested(term) >> close);
constexpr auto factor_def = described(
    "a term",
    node(Kind::Negative, symbol("-") >> nested(factor)) |
        chain(Kind::Arithmetic, primary >> -(described("an operator", op("^")) >> nested(factor))));
constexpr auto multiplier =
    described("an operator", op("*") | op("/") | op("%") | word("mod").as(Kind::Operator));
constexpr auto product = chain(Kind::Arithmetic, factor >> *(multiplier >> factor));
constexpr auto term_def = chain(
    Kind::Arithmetic, product >> *(described("an operator", !symbol("->") >> sign) >> product));

// Windows

constexpr auto unit = described("a unit", choice("ms", "msec", "s", "sec", "min", "h"));
constexpr auto amount_def = node(Kind::Amount, (integer >> -unit) | star);
constexpr auto bareAmount = node(Kind::Amount, integer);

template <typename Amount>
constexpr auto ahead(const Amount& length) {
    return node(Kind::Ahead, symbol("+") >> length);
}

template <typename Amount>
constexpr auto extent(const Amount& length) {
    return (length >> -ahead(length)) | ahead(length);
}

constexpr auto range =
    node(Kind::Range, extent(amount) >> -node(Kind::Slide, word("step") > amount));
constexpr auto partition = node(Kind::Partition, name >> -(open > (integer % comma) > close));
constexpr auto elements =
    node(Kind::Elements, ((symbol("#") > bareAmount) | (bareAmount >> symbol("#"))) >>
                             -ahead(bareAmount) >> -(word("by") > (partition % symbol(";"))));
constexpr auto interval = node(Kind::Interval, term >> symbol("..") >> term);
constexpr auto bracket_def = symbol("[") >
                             described("a window size", (range >> symbol("]")) |
                                                            ((elements | interval) > symbol("]")));

constexpr auto ends_def = term > comma > term;
constexpr auto measure = symbol("τ").as(Kind::Keyword) | symbol("#").as(Kind::Keyword);
constexpr auto streamChoice =
    word("1", scanDigits).as(Kind::Number) | word("2", scanDigits).as(Kind::Number);
constexpr auto subscript_def = symbol("_") > (measure | (symbol("{") > measure >
                                                         -(comma > streamChoice) > symbol("}")));
constexpr auto size_def =
    node(Kind::Range, extent(bareAmount)) | node(Kind::Interval, symbol("[") > ends > symbol("]"));
constexpr auto superscript = symbol("^") > (size | (symbol("{") > size > symbol("}")));
constexpr auto window_def =
    bracket | node(Kind::Interval, symbol("⟦") > ends > symbol("⟧")) |
    (symbol("⊞") >
     (bracket | node(Kind::Window, (subscript > superscript) | (superscript >> -subscript))));

// Formulas

constexpr auto time_def = described("a time", primary | (symbol("{") > term > symbol("}")));
constexpr auto argument = described("a term", leaf(Kind::Anonymous, scanUnderscore, "_") | term);
constexpr auto atom = node(Kind::Atom, name >> -(open > -(argument % comma) > close));
constexpr auto suffix = -word("not").as(Kind::Not) >> -word("in") >> bracket;
constexpr auto postfix_def =
    chain(Kind::Postfix,
          atom >> -unnamed((word("always").as(Kind::Box) > suffix) |
                           (node(Kind::At, word("at") > time) >> -unnamed(suffix)) | suffix));

constexpr auto relation = comparator | described("an operator", op("≠") | op("≤") | op("≥"));
constexpr auto comparison = node(Kind::Comparison, (term >> relation) > term);

constexpr auto box = word("box") | symbol("□") | symbol("☐") | symbol("◻");
constexpr auto diamond = word("diamond") | symbol("◇") | symbol("◊") | symbol("⋄");
constexpr auto maximal = (symbol("<<") > ends > symbol(">>")) |
                         (symbol("⟨⟨") > ends > symbol("⟩⟩")) | (symbol("⟪") > ends > symbol("⟫"));
constexpr auto modal_def = node(Kind::Diamond, diamond > unary) | node(Kind::Box, box > unary) |
                           node(Kind::Reset, (word("reset") | symbol("▷")) > unary) |
                           node(Kind::At, symbol("@") > -unnamed(symbol("_")) > time > unary) |
                           node(Kind::Windowed, window > unary) |
                           node(Kind::Maximal, maximal > -unnamed(box) > unary);
// The comparison comes first, since a keyword in capitals may also be a variable.
constexpr auto unary_def = nested(
    described("a formula", comparison | node(Kind::Not, (word("not") | symbol("¬")) > unary) |
                               modal | node(Kind::And, word("true") | symbol("⊤")) |
                               node(Kind::Or, word("false") | symbol("⊥")) | postfix |
                               (open > formula > close)));

constexpr auto connective(std::string_view ascii, std::string_view unicode) {
    return described("a connective", symbol(ascii) | symbol(unicode));
}

constexpr auto conjunction = chain(Kind::And, unary >> *(connective("&", "∧") > unary));
constexpr auto disjunction = chain(Kind::Or, conjunction >> *(connective("|", "∨") > conjunction));
constexpr auto formula_def =
    chain(Kind::Implication, disjunction >> -(connective("->", "→") > nested(formula)));

// Programs

constexpr auto directive(std::string_view text) {
    return word(text, scanDirective).as(Kind::Keyword);
}

constexpr auto identifier_def =
    leaf(Kind::Name, scanName, "a name") | leaf(Kind::QuotedName, scanQuotedName, "a name");
constexpr auto signature_def = node(Kind::Signature, name > symbol("/") > integer);
constexpr auto columns = node(Kind::Columns, open > -(identifier % comma) > close);
constexpr auto stream = fullIri | identifier;
constexpr auto declaration_def = (directive("#stream") > signature > symbol("=") >
                                  (((anyIri >> word("in")) > stream) | (stream > columns))) |
                                 (directive("#background") > signature > symbol("=") >
                                  (anyIri | (identifier > -(dot >> identifier) > columns)));

constexpr auto point = leaf(Kind::Number, scanPoint, "an integer") |
                       node(Kind::Literal, leaf(Kind::String, scanText, "an instant in quotes"));
constexpr auto setting_def = (directive("#tick") > node(Kind::Amount, integer > unit)) |
                             (directive("#timeline") > point > symbol("..") > point) |
                             (directive("#visible") > choice("all", "past")) |
                             (directive("#lookahead") > node(Kind::Amount, integer >> -unit)) |
                             (directive("#answers") > choice("all", "first", "cautious", "brave")) |
                             (directive("#show") > (signature % comma));

constexpr auto neck = symbol(":-") | unnamed(symbol("←"));
constexpr auto rule =
    node(Kind::Rule, (node(Kind::Body, neck > (formula % comma)) |
                      (formula >> -node(Kind::Body, neck >> -(formula % comma)))) > dot);
constexpr auto script = node(
    Kind::Script, *(described("a directive", node(Kind::Directive, (declaration | setting) > dot)) |
                    described("a rule", rule)));

BOOST_SPIRIT_DEFINE(primary, factor, term, amount, bracket, ends, subscript, size, window, time,
                    postfix, modal, unary, formula, identifier, signature, declaration, setting)

// NOLINTEND(readability-identifier-naming)

}  // namespace

Tree parseScript(std::string_view text) {
    try {
        return parseWhole(text, script, skipBlanks);
    } catch (Error& error) {
        const std::optional<Span> span = error.diagnostic().span;
        const std::string_view found = span ? text.substr(span->begin, 2) : "";
        if (found == "/*" || found == "%*") {
            error.diagnostic().hint = "The comment is not closed.";
        }
        throw;
    }
}

}  // namespace starql::syntax::lars
