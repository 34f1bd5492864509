#include "syntax/obda_writer.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>
#include <re2/re2.h>
#include <boost/algorithm/string/replace.hpp>

#include "base/interrupt.hpp"
#include "rdf/encoding.hpp"
#include "rdf/iri.hpp"

namespace starql::syntax {
namespace {

using Text = std::string_view;

constexpr Text lineBreak = "\n            ";

/// Writes the characters that `keeps` refuses as `\u` or `\U` escapes.
template <typename Keeps>
std::string escaped(Text text, Keeps keeps) {
    std::string result;
    while (!text.empty()) {
        checkInterrupt();
        const rdf::Character next = rdf::firstCharacter(text);
        const Text character = text.substr(0, std::max<std::size_t>(next.size, 1));
        const auto code = static_cast<std::uint32_t>(next.code);
        if (keeps(character)) {
            result += character;
        } else {
            result +=
                code > 0xFFFF ? fmt::format("\\U{:08X}", code) : fmt::format("\\u{:04X}", code);
        }
        text.remove_prefix(character.size());
    }
    return result;
}

bool isPlainLocalName(Text text) {
    static const RE2 pattern(R"((;?[\w/#=%~-])*)");
    return RE2::FullMatch(text, pattern);
}

std::string inIri(Text text) {
    return escaped(text, rdf::hasOnlyIriCharacters);
}

std::string inLabel(Text text) {
    return escaped(text, isPlainLocalName);
}

std::string inString(Text text) {
    return escaped(text, [](Text character) {
        return static_cast<unsigned char>(character[0]) >= ' ' &&
               character.find_first_of("\"\\{}") == Text::npos;
    });
}

/// Leaves out the first `skipped` bytes of the fixed text.
template <typename Escape>
std::string writeTemplate(const TargetTerm& term, Escape escape, std::size_t skipped = 0) {
    std::string text(escape(Text(term.fixed[0]).substr(skipped)));
    for (std::size_t column = 0; column < term.columns.size(); ++column) {
        text += writePlaceholder(term.columns[column]);
        text += escape(term.fixed[column + 1]);
    }
    return text;
}

std::string writeIri(const TargetTerm& term, const rdf::Prefixes& prefixes) {
    const Text start = term.fixed[0];
    for (const auto& [prefix, expansion] : prefixes) {
        if (start.starts_with(expansion) && isPlainLocalName(start.substr(expansion.size())) &&
            std::all_of(term.fixed.begin() + 1, term.fixed.end(), isPlainLocalName)) {
            return prefix + ':' + writeTemplate(term, std::identity(), expansion.size());
        }
    }
    return '<' + writeTemplate(term, inIri) + '>';
}

std::string writeLiteral(const TargetTerm& term, const rdf::Prefixes& prefixes) {
    std::string text = term.isColumn() ? writePlaceholder(term.columns[0])
                                       : '"' + writeTemplate(term, inString) + '"';
    if (!term.language.empty()) {
        return text + '@' + term.language;
    }
    if (term.datatype.empty() || (term.datatype == rdf::xsd::string && !term.isColumn())) {
        return text;
    }
    return text + "^^" + writeIri({.fixed = {term.datatype}}, prefixes);
}

std::string writeTerm(const TargetTerm& term, const rdf::Prefixes& prefixes) {
    if (term.kind == rdf::TermKind::Blank) {
        return "_:" + writeTemplate(term, inLabel);
    }
    return term.kind == rdf::TermKind::Iri ? writeIri(term, prefixes)
                                           : writeLiteral(term, prefixes);
}

}  // namespace

std::string writePlaceholder(const Placeholder& placeholder) {
    static const RE2 regular("[a-z_][a-z0-9_]*");
    if (!placeholder.quoted || RE2::FullMatch(placeholder.name, regular)) {
        return '{' + placeholder.name + '}';
    }
    return "{\"" + boost::replace_all_copy(placeholder.name, "\"", "\"\"") + "\"}";
}

std::string writeTriples(std::span<const TargetTriple> triples, const rdf::Prefixes& prefixes) {
    std::string text;
    std::string openHead;  // The graph and the subject of the statement that is not yet closed.
    Text ending;
    for (const TargetTriple& triple : triples) {
        checkInterrupt();
        const std::string head =
            (triple.graph ? fmt::format("GRAPH {} {{ ", writeTerm(*triple.graph, prefixes)) : "") +
            writeTerm(triple.subject, prefixes) + ' ';
        if (head == openHead) {
            text += fmt::format(" ;{}", lineBreak);
        } else {
            text += fmt::format("{}{}{}", ending, text.empty() ? "" : lineBreak, head);
            openHead = head;
            ending = triple.graph ? " . }" : " .";
        }
        const bool isType =
            triple.predicate.columns.empty() && triple.predicate.fixed[0] == rdf::type;
        text += isType ? "a" : writeTerm(triple.predicate, prefixes);
        text += ' ' + writeTerm(triple.object, prefixes);
    }
    return text.append(ending);
}

}  // namespace starql::syntax
