#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string_view>

#include <fmt/args.h>
#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "pg/convert.hpp"
#include "pg/guard.hpp"
#include "pg/scan/column_reader.hpp"

#include "pg/spark/expression.hpp"
#include "pg/versions.hpp"

extern "C" {
#include "access/transam.h"
#include "catalog/pg_type_d.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

using sql::ColumnType;
using sql::Untranslatable;

Oid typeOf(Node* expression) {
    return server([&] { return getBaseType(exprType(expression)); });
}

std::string typeName(Oid type) {
    return fromServer(server([&] { return format_type_be(type); }));
}

/// A letter for each type that Spark has too: boolean, integer, numeric, real, float8, text,
/// char(n), date, timestamp without and with a zone, and uuids and enums, which are strings there.
char letterOf(Oid type) {
    switch (columnTypeOf(type)) {
    case ColumnType::Boolean: return 'b';
    case ColumnType::Integer: return 'i';
    case ColumnType::Numeric: return 'n';
    case ColumnType::Real: return 'r';
    case ColumnType::Double: return 'f';
    case ColumnType::Text: return 't';
    case ColumnType::PaddedText: return 'c';
    case ColumnType::Date: return 'd';
    case ColumnType::Timestamp: return 'l';
    case ColumnType::TimestampTz: return 'z';
    default:
        if (type != UUIDOID && type != UNKNOWNOID && !server([&] { return type_is_enum(type); })) {
            throw Untranslatable("type " + typeName(type));
        }
        return 'u';
    }
}

bool isOneOf(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

void checkSortsAlike(Oid type, Oid collation) {
    const char letter = letterOf(type);
    if (letter == 'u') {
        throw Untranslatable("the order of type " + typeName(type));
    }
    if (isOneOf(letter, "tc") && !server([&] { return versions::collatesAsC(collation); })) {
        throw Untranslatable("the order of a collation");
    }
}

bool isNonFinite(Node* node) {
    if (!IsA(node, Const) || castNode(Const, node)->constisnull) {
        return false;
    }
    const Const& constant = *castNode(Const, node);
    return constant.consttype == FLOAT4OID
               ? !std::isfinite(DatumGetFloat4(constant.constvalue))
               : constant.consttype == FLOAT8OID &&
                     !std::isfinite(DatumGetFloat8(constant.constvalue));
}

/// A built-in operator, function or aggregate.
struct Routine {
    std::string_view name;
    /// For each operand, the letters of the types that it may have.
    std::array<std::string_view, 3> operands;
    std::string_view pattern;
};

constexpr std::string_view numbers = "inrf";
constexpr std::string_view anyType = "binrftcdlzu";

constexpr Routine routines[] = {
    {"+", {numbers, numbers}, "({} + {})"},
    {"-", {numbers, numbers}, "({} - {})"},
    {"-", {numbers}, "(- {})"},
    {"*", {"irf", "irf"}, "({} * {})"},
    {"/", {"i", "i"}, "({} div {})"},
    {"/", {"r", "r"}, "CAST({} / {} AS real)"},
    {"/", {"rf", "rf"}, "({} / {})"},
    {"%", {"in", "in"}, "({} % {})"},
    {"||", {"tiu", "tiu"}, "(CAST({} AS string) || CAST({} AS string))"},
    {"~~", {"t", "t"}, "({} LIKE {})"},
    {"!~~", {"t", "t"}, "({} NOT LIKE {})"},

    {"abs", {numbers}, "abs({})"},
    {"round", {"n"}, "round({})"},
    {"round", {"f"}, "rint({})"},
    {"round", {"n", "i"}, "round({}, CAST({} AS integer))"},
    {"floor", {"n"}, "floor({})"},
    {"ceil", {"n"}, "ceil({})"},
    {"length", {"t"}, "length({})"},
    {"btrim", {"t"}, "trim({})"},
    {"ltrim", {"t"}, "ltrim({})"},
    {"rtrim", {"t"}, "rtrim({})"},
    {"replace", {"t", "t", "t"}, "replace({}, {}, {})"},
    {"to_timestamp", {"f"}, "timestamp_micros(CAST(rint({} * 1000000) AS bigint))"},

    {"count", {}, "count(*)"},
    {"count", {anyType}, "count({})"},
    {"min", {anyType}, "min({})"},
    {"max", {anyType}, "max({})"},
    {"sum", {"inf"}, "sum({})"},
    {"avg", {"rf"}, "avg({})"},
    {"bool_and", {"b"}, "bool_and({})"},
    {"bool_or", {"b"}, "bool_or({})"},
};

bool takes(const Routine& routine, std::string_view letters) {
    const auto wanted = routine.operands.size() - std::ranges::count(routine.operands, "");
    return wanted == letters.size() &&
           std::equal(letters.begin(), letters.end(), routine.operands.begin(), isOneOf);
}

class Writer {
public:
    explicit Writer(const SparkScope& scope) : scope_(scope), spark_(*scope.spark) {}

    std::string write(Node* node) {
        checkInterrupt();
        const NestingGuard nesting(*scope_.depth, "source");
        // Some operands are written twice, so nesting can double the text at each level.
        std::string text = spell(node);
        sql::checkExpressionSize(text.size());
        return text;
    }

private:
    std::string spell(Node* node) {
        switch (nodeTag(node)) {
        case T_Var: return column(*castNode(Var, node));
        case T_Const: return constant(*castNode(Const, node));
        case T_RelabelType: return write(castNode(RelabelType, node)->arg);
        case T_CollateExpr: return collated(*castNode(CollateExpr, node));
        case T_CoerceViaIO: return cast(asNode(castNode(CoerceViaIO, node)->arg), typeOf(node));
        case T_FuncExpr: return function(*castNode(FuncExpr, node));
        case T_Aggref: return aggregate(*castNode(Aggref, node));
        case T_OpExpr: return operation(*castNode(OpExpr, node));
        case T_DistinctExpr:
        case T_NullIfExpr: return nullAware(node);
        case T_ScalarArrayOpExpr: return listTest(*castNode(ScalarArrayOpExpr, node));
        case T_BoolExpr: return connective(*castNode(BoolExpr, node));
        case T_NullTest:
            return fmt::format("({} IS {}NULL)", write(castNode(NullTest, node)->arg),
                               castNode(NullTest, node)->nulltesttype == IS_NULL ? "" : "NOT ");
        case T_BooleanTest: return truthTest(*castNode(BooleanTest, node));
        case T_CaseExpr: return choice(*castNode(CaseExpr, node));
        case T_CaseTestExpr: return write(caseOperand_);
        case T_CoalesceExpr:
            return fmt::format(
                "COALESCE({})",
                fmt::join(all(itemsOf<Node>(castNode(CoalesceExpr, node)->args)), ", "));
        case T_SubLink: return subquery(*castNode(SubLink, node));
        case T_WindowFunc: throw Untranslatable("a window function");
        default: throw Untranslatable("an expression of type " + typeName(typeOf(node)));
        }
    }

    std::string write(Expr* expression) { return write(asNode(expression)); }

    std::vector<std::string> all(const std::vector<Node*>& nodes) {
        std::vector<std::string> texts;
        texts.reserve(nodes.size());
        for (Node* node : nodes) {
            texts.push_back(write(node));
        }
        return texts;
    }

    static std::string lettersOf(const std::vector<Node*>& nodes) {
        std::string letters;
        for (Node* node : nodes) {
            letters += letterOf(typeOf(node));
        }
        return letters;
    }

    static void checkEqualsAlike(Oid collation) {
        if (OidIsValid(collation) &&
            !server([&] { return get_collation_isdeterministic(collation); })) {
            throw Untranslatable("a nondeterministic collation");
        }
    }

    std::string collated(const CollateExpr& text) {
        checkEqualsAlike(text.collOid);
        return write(text.arg);
    }

    std::string column(const Var& column) {
        checkEqualsAlike(column.varcollid);
        std::string name = scope_.column(column);
        // Over JDBC, Spark gives it a zone unless it is told not to.
        return letterOf(server([&] { return getBaseType(column.vartype); })) == 'l'
                   ? fmt::format("CAST({} AS timestamp_ntz)", name)
                   : name;
    }

    std::string constant(const Const& constant) {
        const char letter = letterOf(server([&] { return getBaseType(constant.consttype); }));
        if (constant.constisnull) {
            return converted("NULL", letter);
        }
        if (letter == 'l' || letter == 'z') {
            const Instant time = toInstant(DatumGetTimestamp(constant.constvalue));
            return letter == 'l' ? spark_.localAt(time) : spark_.instantAt(time);
        }
        const std::string text = fromServer(server([&] {
            Oid output = InvalidOid;
            bool isVariable = false;
            getTypeOutputInfo(constant.consttype, &output, &isVariable);
            return OidOutputFunctionCall(output, constant.constvalue);
        }));
        const bool special = text == "NaN" || text.ends_with("nfinity") || text.ends_with(" BC");
        if (special && isOneOf(letter, "nd")) {
            throw Untranslatable(fmt::format("the {} {}", typeName(constant.consttype), text));
        }
        return isOneOf(letter, "tcu") ? spark_.string(text)
                                      : converted(spark_.string(text), letter);
    }

    [[nodiscard]] std::string converted(const std::string& value, char letter) const {
        const auto as = [&](std::string_view type) {
            return fmt::format("CAST({} AS {})", value, type);
        };
        switch (letter) {
        case 'b': return as("boolean");
        case 'i': return as("bigint");
        case 'n': return spark_.asDecimal(value);
        case 'r': return as("real");
        case 'f': return spark_.asDouble(value);
        case 'd': return as("date");
        case 'l': return as("timestamp_ntz");
        case 'z': return as("timestamp_ltz");
        default: return spark_.asText(value);
        }
    }

    /// Sources are read in UTC.
    std::string cast(Node* operand, Oid type) {
        const char from = letterOf(typeOf(operand));
        const char to = letterOf(type);
        const auto is = [&](std::string_view sources, std::string_view targets) {
            return isOneOf(from, sources) && isOneOf(to, targets);
        };
        const std::string value = write(operand);
        if (is("it", numbers) || is("nrf", "rf") || is("bitu", "t") || is("b", "i") ||
            is("dl", "dl")) {
            return converted(value, to);
        }
        if (is("nrf", "i")) {
            return converted(fmt::format("{}({})", from == 'n' ? "round" : "rint", value), to);
        }
        if (is("f", "n")) {
            return spark_.product(value, "1");
        }
        if (is("c", "t")) {
            return fmt::format("rtrim({})", value);
        }
        if (is("z", "dl")) {
            return converted(spark_.localAt(spark_.timeOfInstant(value)), to);
        }
        if (is("dl", "z")) {
            return spark_.instantAt(spark_.timeOfLocal(value));
        }
        throw Untranslatable(
            fmt::format("a cast from {} to {}", typeName(typeOf(operand)), typeName(type)));
    }

    /// `prefix` goes before the first operand.
    std::optional<std::string> routine(std::string_view name, const std::vector<Node*>& operands,
                                       std::string_view prefix = "") {
        const std::string letters = lettersOf(operands);
        const auto* found = std::ranges::find_if(routines, [&](const Routine& each) {
            return each.name == name && takes(each, letters);
        });
        if (found == std::end(routines)) {
            return std::nullopt;
        }
        fmt::dynamic_format_arg_store<fmt::format_context> texts;
        for (const std::string& text : all(operands)) {
            texts.push_back(std::string(std::exchange(prefix, "")) + text);
        }
        return fmt::vformat(found->pattern, texts);
    }

    std::string named(Oid function, const std::vector<Node*>& operands,
                      std::string_view prefix = "") {
        const std::string name = fromServer(server([&] { return get_func_name(function); }));
        if (function < FirstNormalObjectId) {
            if (name == "min" || name == "max") {
                pg::checkSortsAlike(operands.front());
            }
            if (auto text = routine(name, operands, prefix)) {
                return std::move(*text);
            }
        }
        throw Untranslatable("function " + name);
    }

    std::string function(const FuncExpr& call) {
        const std::vector<Node*> operands = itemsOf<Node>(call.args);
        const bool casts =
            call.funcformat == COERCE_EXPLICIT_CAST || call.funcformat == COERCE_IMPLICIT_CAST;
        return casts && operands.size() == 1 && call.funcid < FirstNormalObjectId
                   ? cast(operands.front(), call.funcresulttype)
                   : named(call.funcid, operands);
    }

    std::string aggregate(const Aggref& call) {
        if (call.aggfilter != nullptr || call.agglevelsup != 0) {
            throw Untranslatable("an aggregate with FILTER, or of an outer query");
        }
        std::vector<Node*> operands;
        for (const TargetEntry* entry : itemsOf<TargetEntry>(call.args)) {
            operands.push_back(asNode(entry->expr));
        }
        return named(call.aggfnoid, operands, call.aggdistinct != NIL ? "DISTINCT " : "");
    }

    /// The operands of a built-in comparison, as Spark must see them to agree.
    std::vector<std::string> comparable(const std::vector<Node*>& operands) {
        const std::string letters = lettersOf(operands);
        const bool shields = std::ranges::any_of(operands, isNonFinite);
        std::vector<std::string> texts;
        for (Node* operand : operands) {
            const char letter = letters[texts.size()];
            const bool lacksZone = isOneOf(letter, "dl") && isOneOf('z', letters);
            texts.push_back(letter == 'c' ? cast(operand, TEXTOID)
                            : lacksZone   ? cast(operand, TIMESTAMPTZOID)
                            : shields     ? spark_.shielded(write(operand))
                                          : write(operand));
        }
        return texts;
    }

    /// Throws unless it is built in.
    static std::string operatorName(Oid operatorId) {
        std::string name = fromServer(server([&] { return get_opname(operatorId); }));
        if (operatorId >= FirstNormalObjectId) {
            throw Untranslatable("operator " + name);
        }
        return name;
    }

    std::string operation(const OpExpr& call) {
        const std::vector<Node*> operands = itemsOf<Node>(call.args);
        constexpr std::array<std::string_view, 6> comparisons{"=", "<>", "<", "<=", ">", ">="};
        const std::string name = operatorName(call.opno);
        if (std::ranges::count(comparisons, name) > 0) {
            if (name != "=" && name != "<>") {
                checkSortsAlike(typeOf(operands.front()), call.inputcollid);
            }
            return fmt::format("({})", fmt::join(comparable(operands), ' ' + name + ' '));
        }
        if ((name == "*" || name == "/") && lettersOf(operands) == "nn") {
            return (name == "*" ? spark_.product : spark_.quotient)(write(operands[0]),
                                                                    write(operands[1]));
        }
        std::optional<std::string> text = routine(name, operands);
        if (!text) {
            throw Untranslatable(
                fmt::format("operator {} on {}", name, typeName(typeOf(operands.front()))));
        }
        return std::move(*text);
    }

    /// IS DISTINCT FROM or NULLIF.
    std::string nullAware(Node* node) {
        const auto& comparison = *reinterpret_cast<OpExpr*>(node);
        const std::vector<Node*> operands = itemsOf<Node>(comparison.args);
        if (operatorName(comparison.opno) != "=") {
            throw Untranslatable("a comparison of nulls");
        }
        const std::vector<std::string> sides = comparable(operands);
        return IsA(node, DistinctExpr) ? fmt::format("({} IS DISTINCT FROM {})", sides[0], sides[1])
                                       : fmt::format("CASE WHEN {} = {} THEN NULL ELSE {} END",
                                                     sides[0], sides[1], write(operands[0]));
    }

    /// IN or NOT IN, with a list.
    std::string listTest(const ScalarArrayOpExpr& test) {
        const std::string name = operatorName(test.opno);
        auto* list = static_cast<Node*>(lsecond(test.args));
        if (IsA(list, ArrayCoerceExpr) &&
            IsA(castNode(ArrayCoerceExpr, list)->elemexpr, RelabelType)) {
            list = asNode(castNode(ArrayCoerceExpr, list)->arg);
        }
        if (!IsA(list, ArrayExpr) || castNode(ArrayExpr, list)->elements == NIL ||
            name != (test.useOr ? "=" : "<>")) {
            throw Untranslatable("a comparison with an array");
        }
        std::vector<Node*> operands = itemsOf<Node>(castNode(ArrayExpr, list)->elements);
        operands.insert(operands.begin(), static_cast<Node*>(linitial(test.args)));
        const std::vector<std::string> texts = comparable(operands);
        return fmt::format("({} {}IN ({}))", texts.front(), test.useOr ? "" : "NOT ",
                           fmt::join(texts.begin() + 1, texts.end(), ", "));
    }

    std::string connective(const BoolExpr& connective) {
        const std::vector<std::string> operands = all(itemsOf<Node>(connective.args));
        return fmt::format("({}{})", connective.boolop == NOT_EXPR ? "NOT " : "",
                           fmt::join(operands, connective.boolop == AND_EXPR ? " AND " : " OR "));
    }

    std::string truthTest(const BooleanTest& test) {
        constexpr std::array tests{"TRUE", "NOT TRUE", "FALSE", "NOT FALSE", "NULL", "NOT NULL"};
        return fmt::format("({} IS {})", write(test.arg), tests.at(test.booltesttype));
    }

    std::string choice(const CaseExpr& choice) {
        Node* const outer = caseOperand_;
        std::string text = "CASE";
        for (const CaseWhen* branch : itemsOf<CaseWhen>(choice.args)) {
            caseOperand_ = asNode(choice.arg);
            text += " WHEN " + write(branch->expr);
            caseOperand_ = outer;
            text += " THEN " + write(branch->result);
        }
        return fmt::format("{} ELSE {} END", text, write(choice.defresult));
    }

    std::string subquery(const SubLink& link) {
        const std::string select = scope_.subquery(*castNode(Query, link.subselect));
        if (link.subLinkType == EXPR_SUBLINK || link.subLinkType == EXISTS_SUBLINK) {
            return fmt::format("({}({}))", link.subLinkType == EXISTS_SUBLINK ? "EXISTS " : "",
                               select);
        }
        if (link.subLinkType == ANY_SUBLINK && IsA(link.testexpr, OpExpr)) {
            const OpExpr& test = *castNode(OpExpr, link.testexpr);
            const std::vector<Node*> operands = itemsOf<Node>(test.args);
            const std::string letters = lettersOf(operands);
            if (operatorName(test.opno) == "=" && letters[0] == letters[1] && letters[0] != 'c') {
                return fmt::format("({} IN ({}))", write(operands[0]), select);
            }
        }
        throw Untranslatable("a comparison with a subquery");
    }

    const SparkScope& scope_;
    const sql::Target& spark_;
    Node* caseOperand_ = nullptr;  ///< Of the `CASE x WHEN` whose test is being written.
};

}  // namespace

std::string sparkExpression(Node* expression, const SparkScope& scope) {
    return Writer(scope).write(expression);
}

void checkSortsAlike(Node* expression) {
    checkSortsAlike(typeOf(expression), server([&] { return exprCollation(expression); }));
}

}  // namespace starql::pg
