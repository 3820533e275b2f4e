#pragma once

#include <string_view>

/// The files of models/ that the build puts inside the library.
namespace ipse::shipped {

std::string_view catalogue();
std::string_view default_pack();

}  // namespace ipse::shipped
