#include "engine/functions/terms.hpp"

#include <string>

#include "base/characters.hpp"
#include "engine/functions/text.hpp"
#include "rdf/iri.hpp"
#include "rdf/vocabulary.hpp"
#include "syntax/tokens.hpp"

namespace starql::engine {

Value lexicalForm(const Value& term, TermPool& pool) {
    if (isSimpleString(term)) {
        return term;
    }
    if (isBlank(term)) {
        return {};
    }
    TextBuilder text(pool);
    text.appendLexical(term);
    return text.string();
}

Value resolvedIri(const Value& reference, std::string_view base, TermPool& pool) {
    if (!isSimpleString(reference)) {
        return isIri(reference) ? reference : Value();
    }
    const std::string iri = rdf::resolveIri(textOf(reference), base);
    return rdf::isValidIri(iri) ? pool.iri(iri) : Value();
}

Value withDatatype(const Value& lexical, const Value& datatype, TermPool& pool) {
    if (!isSimpleString(lexical) || !isIri(datatype)) {
        return {};
    }
    const std::string iri = pool.toTerm(datatype).text;
    return iri == rdf::langString ? Value() : pool.literal(textOf(lexical), iri);
}

Value withLanguage(const Value& lexical, const Value& language, TermPool& pool) {
    if (!isSimpleString(lexical) || !isSimpleString(language)) {
        return {};
    }
    const std::string tag = foldCase(textOf(language));
    const std::optional<syntax::Token> token = syntax::scanLanguage('@' + tag);
    return token && token->length > tag.size() ? pool.languageString(textOf(lexical), tag)
                                               : Value();
}

Value languageMatches(const Value& tag, const Value& range) {
    if (!isSimpleString(tag) || !isSimpleString(range)) {
        return {};
    }
    const std::string_view whole = textOf(tag);
    const std::string_view start = textOf(range);
    if (start == "*") {
        return Value::boolean(!whole.empty());
    }
    return Value::boolean(equalsIgnoringCase(whole.substr(0, start.size()), start) &&
                          (whole.size() == start.size() || whole[start.size()] == '-'));
}

}  // namespace starql::engine
