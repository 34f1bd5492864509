#include "rdf/xml_literal.hpp"

#include <utility>

#include "base/interrupt.hpp"

namespace starql::rdf {
namespace {

std::string_view referenceTo(char byte) {
    switch (byte) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\t': return "&#x9;";
    case '\n': return "&#xA;";
    default: return "&#xD;";
    }
}

void appendEscaped(std::string& out, std::string_view text, std::string_view special) {
    for (const char byte : text) {
        checkInterrupt();
        if (special.find(byte) == std::string_view::npos) {
            out += byte;
        } else {
            out += referenceTo(byte);
        }
    }
}

}  // namespace

void XmlLiteral::open(const XmlName& name, std::span<const XmlAttribute> attributes) {
    std::map<std::string, std::string_view> spaces{{std::string(name.prefix), name.space}};
    std::map<std::pair<std::string_view, std::string_view>, const XmlAttribute*> sorted;
    for (const XmlAttribute& attribute : attributes) {
        checkInterrupt();
        sorted[{attribute.name.space, attribute.name.local}] = &attribute;
        if (!attribute.name.prefix.empty() && attribute.name.space != xmlNamespace) {
            spaces.emplace(attribute.name.prefix, attribute.name.space);
        }
    }
    lexical_ += '<' + name.qualified();
    declared_.emplace_back();
    for (const auto& [prefix, space] : spaces) {
        declare(prefix, space);
    }
    for (const auto& [key, attribute] : sorted) {
        writeAttribute(attribute->name.qualified(), attribute->value);
    }
    lexical_ += '>';
}

void XmlLiteral::close(const XmlName& name) {
    for (const std::string& prefix : declared_.back()) {
        bindings_[prefix].pop_back();
    }
    declared_.pop_back();
    lexical_ += "</" + name.qualified() + '>';
}

void XmlLiteral::text(std::string_view piece) {
    appendEscaped(lexical_, piece, "&<>\r");
}

void XmlLiteral::declare(const std::string& prefix, std::string_view space) {
    std::vector<std::string>& bound = bindings_[prefix];
    if (bound.empty() ? !space.empty() : bound.back() != space) {
        bound.emplace_back(space);
        declared_.back().push_back(prefix);
        writeAttribute(prefix.empty() ? "xmlns" : "xmlns:" + prefix, space);
    }
}

void XmlLiteral::writeAttribute(std::string_view name, std::string_view value) {
    lexical_.append(" ").append(name).append("=\"");
    appendEscaped(lexical_, value, "&<\"\t\n\r");
    lexical_ += '"';
}

}  // namespace starql::rdf
