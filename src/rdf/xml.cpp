#include "rdf/xml.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <limits>
#include <memory>
#include <vector>

#include <expat.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "rdf/encoding.hpp"
#include "rdf/xml_space.hpp"

namespace starql::rdf {
namespace {

constexpr char nameSeparator = '\n';

/// Nothing recurses on elements, and some tools write each item of a list one level deeper.
constexpr int maxElementDepth = 10'000;

/// expat joins the namespace, the local name and the prefix, as far as there are any.
XmlName splitName(std::string_view name) {
    const std::size_t first = name.find(nameSeparator);
    if (first == std::string_view::npos) {
        return {.local = name};
    }
    const std::string_view rest = name.substr(first + 1);
    const std::size_t second = rest.find(nameSeparator);
    return {.space = name.substr(0, first),
            .local = rest.substr(0, second),
            .prefix = second == std::string_view::npos ? "" : rest.substr(second + 1)};
}

bool refersToEntity(std::string_view value) {
    constexpr std::array<std::string_view, 6> harmless{"&#",   "&amp;",  "&lt;",
                                                       "&gt;", "&quot;", "&apos;"};
    for (std::size_t at = value.find('&'); at != std::string_view::npos;
         at = value.find('&', at + 1)) {
        checkInterrupt();
        if (std::ranges::none_of(harmless, [&](std::string_view reference) {
                return value.substr(at).starts_with(reference);
            })) {
            return true;
        }
    }
    return false;
}

Error refusedEntity(std::string_view kind) {
    return Error(ErrorCode::Unsupported, "{} XML entities are not supported", kind)
        .hint("Declare each entity in the document, with its full text.");
}

/// Space before the declaration is no XML, but is natural in a dollar-quoted SQL string.
std::size_t startOfMarkup(std::string_view text) {
    return static_cast<std::size_t>(trimXmlSpace(withoutByteOrderMark(text)).data() - text.data());
}

class XmlReader {
public:
    explicit XmlReader(XmlListener& listener)
        : parser_(XML_ParserCreateNS("UTF-8", nameSeparator), XML_ParserFree),
          listener_(&listener) {
        if (!parser_) {
            throw std::bad_alloc();
        }
        XML_Parser parser = parser_.get();
        XML_SetUserData(parser, this);
        XML_SetReturnNSTriplet(parser, 1);
        XML_SetElementHandler(parser, onOpen, onClose);
        XML_SetCharacterDataHandler(parser, onText);
        XML_SetCommentHandler(parser, onComment);
        XML_SetProcessingInstructionHandler(parser, onInstruction);
        XML_SetEntityDeclHandler(parser, onEntity);
        XML_SetNotStandaloneHandler(parser, onNotStandalone);
    }

    void read(std::string_view text) {
        if (text.size() > std::numeric_limits<int>::max()) {
            throw Error(ErrorCode::LimitExceeded, "XML document is too large");
        }
        start_ = startOfMarkup(text);
        text.remove_prefix(start_);
        const XML_Status status =
            XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), 1);
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        if (status == XML_STATUS_OK || listener_->satisfied()) {
            return;
        }
        const XML_Error code = XML_GetErrorCode(parser_.get());
        if (code == XML_ERROR_NO_MEMORY) {
            throw std::bad_alloc();
        }
        const bool isLimit = code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH;
        throw Error(isLimit ? ErrorCode::LimitExceeded : ErrorCode::Syntax, "invalid XML: {}",
                    XML_ErrorString(code))
            .at(here());
    }

private:
    /// Runs the body of a callback, and keeps its exception from expat's frames.
    template <typename Body>
    static void guarded(void* handle, Body body) noexcept {
        auto& self = *static_cast<XmlReader*>(handle);
        if (self.failure_ || self.listener_->satisfied()) {
            return;  // expat may report a few more events after it was told to stop.
        }
        try {
            checkInterrupt();
            self.listener_->reach(self.here().begin);
            body(self);
        } catch (Error& error) {
            error.diagnostic().span = self.here();
            self.failure_ = std::current_exception();
        } catch (...) {
            self.failure_ = std::current_exception();
        }
        if (self.failure_ || self.listener_->satisfied()) {
            XML_StopParser(self.parser_.get(), XML_FALSE);
        }
    }

    static void onOpen(void* handle, const char* name, const char** pairs) {
        guarded(handle, [&](XmlReader& self) {
            if (++self.depth_ > maxElementDepth) {
                throw Error(ErrorCode::LimitExceeded, "XML document is nested too deeply")
                    .detail(fmt::format("The limit is {} levels.", maxElementDepth));
            }
            std::vector<XmlAttribute> attributes;
            for (; *pairs != nullptr; pairs += 2) {
                attributes.push_back({splitName(pairs[0]), pairs[1]});
            }
            self.listener_->open(splitName(name), attributes);
        });
    }

    static void onClose(void* handle, const char* name) {
        guarded(handle, [&](XmlReader& self) {
            --self.depth_;
            self.listener_->close(splitName(name));
        });
    }

    static void onText(void* handle, const char* piece, int length) {
        guarded(handle, [&](XmlReader& self) {
            self.listener_->text({piece, static_cast<std::size_t>(length)});
        });
    }

    static void onComment(void* handle, const char* comment) {
        guarded(handle, [&](XmlReader& self) {
            self.listener_->remark(fmt::format("<!--{}-->", comment));
        });
    }

    static void onInstruction(void* handle, const char* target, const char* data) {
        guarded(handle, [&](XmlReader& self) {
            self.listener_->remark(fmt::format("<?{}{}{}?>", target, *data == 0 ? "" : " ", data));
        });
    }

    static void onEntity(void* handle, const char* /*name*/, int isParameter, const char* value,
                         int length, const char* /*base*/, const char* /*systemId*/,
                         const char* /*publicId*/, const char* /*notation*/) {
        guarded(handle, [&](XmlReader& /*self*/) {
            if (isParameter != 0) {
                throw refusedEntity("parameter");
            }
            if (value == nullptr) {
                throw refusedEntity("external");
            }
            if (refersToEntity({value, static_cast<std::size_t>(length)})) {
                throw refusedEntity("nested");
            }
        });
    }

    /// With declarations that it has not seen, expat would silently drop undefined entities.
    static int onNotStandalone(void* handle) {
        guarded(handle, [](XmlReader& /*self*/) { throw refusedEntity("external and parameter"); });
        return XML_STATUS_ERROR;
    }

    [[nodiscard]] Span here() const {
        const XML_Index index = std::max<XML_Index>(XML_GetCurrentByteIndex(parser_.get()), 0);
        const std::size_t offset = start_ + static_cast<std::size_t>(index);
        return {offset, offset};
    }

    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
    XmlListener* listener_;
    std::size_t start_ = 0;
    int depth_ = 0;
    std::exception_ptr failure_;
};

}  // namespace

void readXml(std::string_view text, XmlListener& listener) {
    if (text.find(noBreakSpace) == std::string_view::npos) {
        XmlReader(listener).read(text);
    } else {
        XmlReader(listener).read(withPlainMarkup(text));
    }
}

}  // namespace starql::rdf
