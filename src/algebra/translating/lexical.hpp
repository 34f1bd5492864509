// The text of terms.
#pragma once

#include <span>
#include <string>

#include "algebra/translating/value.hpp"

namespace starql::algebra::translating {

/// The time that the clock of a moment shows, read as UTC.
std::string localTime(const TermType& type, const std::string& sql);

/// Of a literal, the canonical form. Throws `sql::Untranslatable` for a float or a double, which
/// SQL does not write as XML Schema does.
std::string lexicalForm(const Target& target, const TermType& type, const std::string& sql);

/// R2RML, section 7.3.
std::string iriSafe(const Target& target, const std::string& text);

/// `fixed[0] texts[0] fixed[1] ... fixed[n]`, of which `fixed` is not yet quoted.
std::string interleaved(const Target& target, std::span<const std::string> fixed,
                        std::span<const std::string> texts);

/// The same value, with its IRIs in full.
Value withoutKey(const Target& target, Value value);

/// Gives the IRIs of all values one type, so that equal ones have equal parts.
void alignIris(const Target& target, std::span<Value> values);

}  // namespace starql::algebra::translating
