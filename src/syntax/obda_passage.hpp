// A field of an .obda document, joined from its lines, that still knows where each byte stood.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace starql::syntax {

class Passage {
public:
    Passage() = default;
    /// A text that is its own document, such as an argument of `starql_add_mapping`.
    explicit Passage(std::string text);
    /// An empty passage of `document`.
    explicit Passage(std::shared_ptr<const std::string> document);
    /// A text that was derived from what `document` says at `offset`, where all its errors lie.
    Passage(std::string text, std::shared_ptr<const std::string> document, std::size_t offset);

    /// Adds `part`, a view into the document, after `separator` unless it is the first.
    void append(std::string_view part, char separator);

    [[nodiscard]] const std::string& text() const { return text_; }

    [[nodiscard]] bool isPartOfDocument() const { return document_ != nullptr; }

    /// Gives a diagnostic whose span refers to `text()` its position in the document.
    void locate(Diagnostic& diagnostic) const;

    /// Runs `body`, and locates its errors.
    template <typename Body>
    decltype(auto) locating(Body body) const {  // NOLINT(modernize-use-nodiscard): may be void
        try {
            return body();
        } catch (Error& error) {
            locate(error.diagnostic());
            throw;
        }
    }

private:
    struct Part {
        std::size_t inText;
        std::size_t inDocument;
    };

    std::string text_;
    std::shared_ptr<const std::string> document_;
    std::vector<Part> parts_;
    std::optional<std::size_t> origin_;  ///< Of a derived text, which has no parts.
};

}  // namespace starql::syntax
