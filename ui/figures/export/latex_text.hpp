#pragma once

#include <string>

// Text and numbers that every LaTeX engine typesets without a package.
namespace lbpw::figures {

/// A letter that LaTeX has no command for, as in 木材, stays as it is for XeLaTeX and LuaLaTeX. pdfLaTeX would stop at
/// it, and so prints its code point.
std::string latexText(const std::string& utf8);
/// Gives "-1e-07" a true minus and a power of ten.
std::string latexNumber(std::string number);

}  // namespace lbpw::figures
