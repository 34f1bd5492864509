// XML with namespaces, as a series of events. Nothing is ever fetched.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace starql::rdf {

constexpr std::string_view xmlNamespace = "http://www.w3.org/XML/1998/namespace";

struct XmlName {
    std::string_view space;
    std::string_view local;
    std::string_view prefix;

    [[nodiscard]] std::string iri() const { return std::string(space).append(local); }
    /// As the document spells it.
    [[nodiscard]] std::string qualified() const {
        return std::string(prefix).append(prefix.empty() ? "" : ":").append(local);
    }
};

struct XmlAttribute {
    XmlName name;
    std::string_view value;
};

/// Its functions may throw. Their arguments live until they return.
class XmlListener {
public:
    virtual ~XmlListener() = default;

    virtual void open(const XmlName& name, std::span<const XmlAttribute> attributes) = 0;
    virtual void close(const XmlName& /*name*/) {}
    /// One run of text may come in several pieces.
    virtual void text(std::string_view /*piece*/) {}
    /// A comment or a processing instruction, with its delimiters.
    virtual void remark(std::string_view /*markup*/) {}
    /// Precedes each of the events above with its offset in the text.
    virtual void reach(std::size_t /*offset*/) {}
    /// Once this holds, the rest of the document is not read.
    [[nodiscard]] virtual bool satisfied() const { return false; }
};

/// Reads `text` as UTF-8, whatever its declaration says, and expands internal entities. External,
/// parameter and nested entities throw 0A000. Errors, the listener's too, get a span.
void readXml(std::string_view text, XmlListener& listener);

}  // namespace starql::rdf
