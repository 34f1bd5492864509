#include "algebra/lowering/constants.hpp"

#include <optional>
#include <utility>

#include "algebra/lowering/times.hpp"
#include "base/characters.hpp"
#include "rdf/iri.hpp"
#include "rdf/xsd.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {

Constants::Constants(const Tree& script, rdf::Prefixes known, Allowance& allowance,
                     Warnings& warnings)
    : prefixes_(std::move(known)), allowance_(&allowance), warnings_(&warnings) {
    prefixes_.merge(rdf::standardPrefixes());
    for (const Tree& child : script.children) {
        if (child.kind == Kind::Base) {
            base_ = iri(child[0]);
        } else if (child.kind == Kind::Prefix) {
            prefixes_[child[0].text] = iri(child[1]);
        }
    }
}

std::string Constants::expand(const Tree& tree) const {
    if (tree.kind == Kind::Iri) {
        return rdf::resolveIri(tree.text, base_);
    }
    // The STARQL prototype has these two as keywords.
    if (equalsIgnoringCase(tree.text, "xsd:dateTime")) {
        return std::string(rdf::xsd::dateTime);
    }
    if (equalsIgnoringCase(tree.text, "xsd:duration")) {
        return std::string(rdf::xsd::duration);
    }
    const std::string name = tree.kind == Kind::Name ? ':' + tree.text : tree.text;
    const std::string prefix = name.substr(0, name.find(':'));
    const auto found = prefixes_.find(prefix);
    if (found == prefixes_.end()) {
        throw Error(ErrorCode::UndefinedObject, "prefix \"{}:\" is not declared", prefix)
            .hint(fmt::format("Call starql_set_prefix, or begin a query with PREFIX {}: <...>.",
                              prefix))
            .at(tree.span);
    }
    return found->second + name.substr(prefix.size() + 1);
}

std::string Constants::iri(const Tree& tree) {
    std::string text = expand(tree);
    allowance_->spend(text.size(), tree.span);
    return text;
}

rdf::Term Constants::literal(const Tree& tree) {
    const std::string& text = tree[0].text;
    if (tree.children.size() == 1) {
        return rdf::literal(text, rdf::xsd::string);
    }
    if (tree[1].kind == Kind::Language) {
        return rdf::languageLiteral(text, tree[1].text);
    }
    const std::string datatype = iri(tree[1]);
    return rdf::literal(datatype == rdf::xsd::dateTime ? withZoneOffset(text) : text, datatype);
}

rdf::Term Constants::term(const Tree& tree) {
    switch (tree.kind) {
    case Kind::Literal: return literal(tree);
    case Kind::Number: return rdf::literal(tree.text, syntax::datatypeOfNumber(tree.text));
    case Kind::Boolean: return rdf::literal(foldCase(tree.text), rdf::xsd::boolean);
    case Kind::ShortDuration: return rdf::literal(tree.text, rdf::xsd::duration);
    case Kind::Type: return rdf::iri(rdf::type);
    default: return rdf::iri(iri(tree));
    }
}

Duration Constants::duration(const Tree& tree) {
    const rdf::Term written = term(tree);
    const std::optional<WrittenDuration> length = durationOf(written);
    if (!length || length->microseconds < 0) {
        throw Error(ErrorCode::Syntax, "invalid duration \"{}\"", written.text)
            .hint("Write it like \"PT5M\", or as a number followed by ms, s, m, h, d or years.")
            .at(tree.span);
    }
    const Duration microseconds = checkedLength(*length, written.text, tree.span);
    if (length->calendar) {
        warnings_->push_back({.code = ErrorCode::InvalidValue,
                              .message = fmt::format(
                                  "duration \"{}\" is taken to have a fixed length", written.text),
                              .hint = "A month counts as 30 days and a year as 365.",
                              .span = tree.span});
    }
    return microseconds;
}

Duration Constants::fixedDuration(const Tree& tree) {
    const bool iso = tree.kind == Kind::IsoDuration;
    const std::string text =
        iso ? tree.text : tree[0].text + (tree.children.size() > 1 ? tree[1].text : "ms");
    allowance_->spend(text.size(), tree.span);
    const std::optional<WrittenDuration> length = iso ? isoDuration(text) : shortDuration(text);
    if (!length) {
        throw Error(ErrorCode::Syntax, "invalid duration \"{}\"", text)
            .hint("Write it like PT5M, or as a number followed by ms, s, m, h or d.")
            .at(tree.span);
    }
    if (length->calendar) {
        throw Error(ErrorCode::Unsupported, "windows of months or years are not supported")
            .hint("Their length varies. Give it in days. PT5M, with a T, is five minutes.")
            .at(tree.span);
    }
    return checkedLength(*length, text, tree.span);
}

WrittenInstant Constants::instant(const Tree& tree) {
    using Basis = WrittenInstant::Basis;
    if (tree.kind == Kind::ShortDuration) {
        return {Basis::Utc, duration(tree), tree.span};
    }
    const rdf::Term written = term(tree);
    if (const std::optional<rdf::Moment> moment = momentOf(written)) {
        return {moment->offset ? Basis::Utc : Basis::LocalTime, moment->utc(), tree.span};
    }
    const std::optional<std::int64_t> count = rdf::parseInteger(written.text);
    if (count && rdf::isInteger(rdf::datatypeOf(written.datatype))) {
        return {Basis::TimeUnits, *count, tree.span};
    }
    throw Error(ErrorCode::Syntax, "invalid instant \"{}\"", written.text)
        .hint("Give a date and a time, like \"2024-03-01T08:00:00Z\".")
        .at(tree.span);
}

}  // namespace starql::algebra::lowering
