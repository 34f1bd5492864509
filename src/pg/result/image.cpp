#include "pg/result/image.hpp"

#include "pg/convert.hpp"

namespace starql::pg {

void appendText(std::string& out, const engine::Value& value, const engine::TermPool& pool) {
    const std::size_t start = out.size();
    if (value.kind() == engine::Value::Kind::Shared &&
        value.asShared().kind == rdf::TermKind::Blank) {
        out += "_:";
    }
    pool.appendLexical(out, value);
    if (const auto text = std::string_view(out).substr(start); !isPlainAscii(text)) {
        out.replace(start, text.size(), toServer(text));
    }
}

}  // namespace starql::pg
