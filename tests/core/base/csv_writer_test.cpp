#include "core/base/text.hpp"

#include <gtest/gtest.h>

namespace lbpw {

TEST(CsvText, OrdinaryTextAndNumbersStayAsTheyAre) {
  for (const char* text : {"", "oak", "a_b & <c>", "木材", "-1", "+2.5"}) EXPECT_EQ(csvText(text), text);
}

TEST(CsvText, SeparatorsQuotesAndLineEndsAreQuoted) {
  EXPECT_EQ(csvText("a,b"), "\"a,b\"");
  EXPECT_EQ(csvText("a;=1"), "\"a;=1\"");
  EXPECT_EQ(csvText("5\" disc"), "\"5\"\" disc\"");
  EXPECT_EQ(csvText("a\nb"), "\"a\nb\"");
}

TEST(CsvText, AFormulaBecomesText) {
  for (const std::string text : {"=1+1", "+1+1", "-A1", "@SUM(A1)", " =1"}) EXPECT_EQ(csvText(text), "'" + text);
}

TEST(CsvText, IsAlwaysUtf8) { EXPECT_EQ(csvText("caf\xe9.png"), "caf\uFFFD.png"); }

}  // namespace lbpw
