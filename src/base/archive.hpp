// Copies plain data between processes of one build. The bytes are never stored, so they have no
// version and are trusted.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>

namespace starql {
namespace detail {

template <typename T, template <typename...> typename Template>
constexpr bool isInstanceOf = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool isInstanceOf<Template<Arguments...>, Template> = true;

/// Walks a value in either direction. `Bytes` moves one trivially copyable piece.
template <typename Bytes, typename T>
void transfer(Bytes& bytes, T& value) {
    using Plain = std::remove_const_t<T>;
    constexpr bool loading = !std::is_const_v<T>;
    if constexpr (std::is_trivially_copyable_v<Plain>) {
        bytes(value);
    } else if constexpr (std::is_same_v<Plain, std::string> || isInstanceOf<Plain, std::vector>) {
        std::size_t size = value.size();
        bytes(size);
        if constexpr (loading) {
            value.resize(size);
        }
        for (auto& element : value) {
            transfer(bytes, element);
        }
    } else if constexpr (isInstanceOf<Plain, std::optional>) {
        bool present = value.has_value();
        bytes(present);
        if constexpr (loading) {
            value = present ? Plain(std::in_place) : std::nullopt;
        }
        if (value) {
            transfer(bytes, *value);
        }
    } else if constexpr (isInstanceOf<Plain, std::variant>) {
        std::size_t index = value.index();
        bytes(index);
        if constexpr (loading) {
            boost::mp11::mp_with_index<std::variant_size_v<Plain>>(
                index, [&](auto which) { value.template emplace<which>(); });
        }
        std::visit([&](auto& alternative) { transfer(bytes, alternative); }, value);
    } else {
        boost::pfr::for_each_field(value, [&](auto& field) { transfer(bytes, field); });
    }
}

}  // namespace detail

/// `T` is made of scalars, strings, vectors, optionals, variants and aggregates of those.
template <typename T>
std::string pack(const T& value) {
    std::string archive;
    auto append = [&](const auto& piece) {
        archive.append(reinterpret_cast<const char*>(&piece), sizeof(piece));
    };
    detail::transfer(append, value);
    return archive;
}

template <typename T>
T unpack(std::string_view archive) {
    T value{};
    auto take = [&](auto& piece) {
        std::memcpy(&piece, archive.data(), sizeof(piece));
        archive.remove_prefix(sizeof(piece));
    };
    detail::transfer(take, value);
    return value;
}

}  // namespace starql
