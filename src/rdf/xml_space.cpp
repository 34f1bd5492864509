#include "rdf/xml_space.hpp"

#include <algorithm>
#include <utility>

#include "base/interrupt.hpp"
#include "rdf/encoding.hpp"

namespace starql::rdf {
namespace {

constexpr std::string_view plainSpace = " \t\r\n";

/// Finds markup without checking it.
class MarkupCleaner {
public:
    explicit MarkupCleaner(std::string_view text) : text_(text), cleaned_(text) {}

    std::string run() && {
        while (at_ < text_.size()) {
            checkInterrupt();
            if (isAt("<!--")) {
                skipPast("-->");
            } else if (isAt("<![CDATA[")) {
                skipPast("]]>");
            } else if (isAt("<?") && !isAt("<?xml")) {
                skipPast("?>");
            } else if (isAt("<")) {
                cleanTag();
            } else if (depth_ > 0) {
                at_ = text_.find('<', at_);
            } else {
                cleanByte();
            }
        }
        return std::move(cleaned_);
    }

private:
    /// That of a DOCTYPE ends where its declarations begin.
    void cleanTag() {
        const int step = isAt("</") ? -1 : isAt("<!") || isAt("<?") ? 0 : 1;
        while (at_ < text_.size() && !isAt(">") && !isAt("[")) {
            checkInterrupt();
            if (isAt("\"") || isAt("'")) {
                skipPast(text_.substr(at_, 1));
            } else {
                cleanByte();
            }
        }
        depth_ += text_[at_ - 1] == '/' ? 0 : step;
    }

    void cleanByte() {
        if (isAt(noBreakSpace)) {
            cleaned_.replace(at_, noBreakSpace.size(), noBreakSpace.size(), ' ');
        }
        ++at_;
    }

    void skipPast(std::string_view end) {
        const std::size_t found = text_.find(end, at_ + 1);
        at_ = found == std::string_view::npos ? text_.size() : found + end.size();
    }

    [[nodiscard]] bool isAt(std::string_view start) const {
        return text_.substr(at_).starts_with(start);
    }

    std::string_view text_;
    std::string cleaned_;
    std::size_t at_ = 0;
    int depth_ = 0;  ///< Of elements.
};

}  // namespace

std::string_view trimXmlSpace(std::string_view text) {
    for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();) {
        checkInterrupt();
        text.remove_prefix(std::min(text.find_first_not_of(plainSpace), text.size()));
        text = text.substr(0, text.find_last_not_of(plainSpace) + 1);
        text.remove_prefix(text.starts_with(noBreakSpace) ? noBreakSpace.size() : 0);
        text.remove_suffix(text.ends_with(noBreakSpace) ? noBreakSpace.size() : 0);
    }
    return text;
}

std::string withPlainMarkup(std::string_view text) {
    return MarkupCleaner(text).run();
}

}  // namespace starql::rdf
