#include "core/table.hpp"

#include "support/support.hpp"

namespace ipse::test {
namespace {

using testing::ElementsAre;

std::vector<double> sums(std::string_view text) {
  const auto table = Table::parse(plain_text(text), {{"x"}, {"y"}});
  if (!table) return {};
  std::vector<double> result;
  for (const Row& row : table->rows()) {
    result.push_back(row.number(table->column({"x"}).value_or(9), "x") +
                     10 * row.number(table->column({"y"}).value_or(9), "y"));
  }
  return result;
}

TEST(Table, ReadsFilesAsPeopleSaveThem) {
  for (const char* text : {
           "x,y\n1.5,2\n3,4\n",
           "\xEF\xBB\xBFX , Y\r\n1.5 , 2\r\n3 , 4",
           "x;y\r1,5;2\r3;4\r",
           "y\tx\n2\t1.5\n4\t3\n",
           "  x   y\n 1.5   2\n  3    4\n",
           "My tablet, 2nd try\n\nX (mm),Y (mm),\n\"1.5\",\"2\",\n,,\n3,4,\n\n",
           "x\u00A0,y\n\u00A0 1.5,2 \u00A0\u00A0\n3,4\n",
           "sep=;\nx;y\n1,5;2\nx;y\n+3;4e0\n",
       }) {
    EXPECT_THAT(sums(text), ElementsAre(21.5, 43)) << text;
  }
}

TEST(Table, NamesTheLineAndTheCause) {
  EXPECT_THAT([] { sums("x,y\n1,2\n\n3,four\n"); },
              fails(ErrorCode::bad_file, "line 4: y is \"four\""));
  EXPECT_THAT([] { sums("x,y\n1\n"); }, fails(ErrorCode::bad_file, "line 2: y is missing"));
  EXPECT_THAT([] { sums("x,y\n1,5,2,5\n"); }, fails(ErrorCode::bad_file, "line 2: 4 values"));
  EXPECT_THAT([] { sums("x,y\n\"1,2\n"); }, fails(ErrorCode::bad_file, "never closed"));
  EXPECT_THAT([] { sums("x,y,X\n1,2,3\n"); }, fails(ErrorCode::bad_file, "two columns"));
  EXPECT_THAT([] { sums("x,y\n1,nan\n"); }, fails(ErrorCode::bad_file, "not a number"));
  EXPECT_THAT([] { sums({"x\0,\0y\0", 6}); }, fails(ErrorCode::bad_file, "UTF-16"));
}

TEST(Table, ATypographersMinusIsAMinus) {
  EXPECT_THAT(sums("x;y\n\u22121,5;2\n"), ElementsAre(18.5));
}

TEST(Table, AWorkbookOrUnicodeTextIsToBeSavedAgain) {
  using namespace std::string_view_literals;
  for (const std::string_view file : {"PK\3\4\x14\0"sv, "\xD0\xCF\x11\xE0\xA1\xB1"sv}) {
    EXPECT_THAT([&] { sums(file); }, fails(ErrorCode::bad_file, "a workbook"));
  }
  EXPECT_THAT([] { sums("\xFF\xFEx\0\t\0y\0"sv); },
              fails(ErrorCode::bad_file, "UTF-16; save it as CSV UTF-8"));
}

TEST(Table, ReadsBackAnyCellThatItWrote) {
  constexpr std::string_view alphabet = "ab,;\"\n\t '|=";
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    std::string cell = "a";
    for (std::size_t left = random.index(8); left > 0; --left) {
      cell += alphabet[random.index(alphabet.size())];
    }
    cell += 'z';
    const std::vector<Row> rows = split_rows(csv_cell(cell) + "," + csv_cell(cell), ',');
    ASSERT_EQ(rows.size(), 1U);
    EXPECT_THAT(rows[0].cells, ElementsAre(cell, cell));
  }
}

TEST(Table, WritesNoCellThatASpreadsheetWouldRun) {
  EXPECT_EQ(csv_cell("=1+1"), "'=1+1");
  EXPECT_EQ(csv_cell("@a,b"), "\"'@a,b\"");
  EXPECT_EQ(csv_cell("a=b-c"), "a=b-c");
}

}  // namespace
}  // namespace ipse::test
