// The lexical form of an `rdf:XMLLiteral`: exclusive canonical XML, with comments.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "rdf/xml.hpp"

namespace starql::rdf {

class XmlLiteral final : public XmlListener {
public:
    void open(const XmlName& name, std::span<const XmlAttribute> attributes) override;
    void close(const XmlName& name) override;
    void text(std::string_view piece) override;
    void remark(std::string_view markup) override { lexical_ += markup; }

    [[nodiscard]] bool hasOpenElement() const { return !declared_.empty(); }
    [[nodiscard]] const std::string& lexical() const { return lexical_; }

private:
    void declare(const std::string& prefix, std::string_view space);
    void writeAttribute(std::string_view name, std::string_view value);

    std::string lexical_;
    /// For each prefix, the namespaces that the open elements have given it.
    std::map<std::string, std::vector<std::string>> bindings_;
    /// For each open element, the prefixes that it declares.
    std::vector<std::vector<std::string>> declared_;
};

}  // namespace starql::rdf
