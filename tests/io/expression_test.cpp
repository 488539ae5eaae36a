#include "core/io/query/expression.h"
#include "tests/support/checks.h"
#include "tests/support/points.h"
#include "tests/support/scratch.h"

#include <cmath>
#include <random>

using namespace segscope;

/// Expressions, against what pandas gives for them.
class ExpressionTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view table = "row,a,b,cut,flag,t,Price (USD),Sepal.Length\n"
                                              "0,7,-2,Ideal,True,2024-02-29 23:59:59,1,4\n"
                                              "1,,0,Fair,False,1969-12-31 23:30:00,2,5\n"
                                              "2,2.5,0.5,NA,,,3,6\n"
                                              "3,-0,4, Ideal ,true,2025-01-05,4,7\n";

    [[nodiscard]] QString values(const std::string& expression) const {
        return test::listPoints(
            test::readPoints(scratch_.write("a.csv", table), {.columns = {expression, "none"}}).points);
    }
    [[nodiscard]] QString kept(const std::string& filter) const {
        return test::listPoints(
            test::readPoints(scratch_.write("a.csv", table), {.columns = {"row", "none"}, .where = filter})
                .points);
    }

    /// A random expression in `a` and `b`, and its value.
    // NOLINTNEXTLINE(misc-no-recursion)
    static std::pair<std::string, double> randomTerm(std::mt19937& random, int depth) {
        if (depth == 0) {
            return std::array<std::pair<std::string, double>, 4>{
                {{"a", 7}, {"b", -2}, {"0.5", 0.5}, {"3", 3}}}[random() % 4];
        }
        const auto [left, x] = randomTerm(random, depth - 1);
        const auto [right, y] = randomTerm(random, static_cast<int>(random() % static_cast<unsigned>(depth)));
        const auto joined = [&](std::string_view sign) {
            return std::format("({} {} {})", left, sign, right);
        };
        return std::array<std::pair<std::string, double>, 8>{
            {{joined("+"), x + y},
             {joined("-"), x - y},
             {joined("*"), x * y},
             {joined("/"), x / y},
             {joined("<"), x < y ? 1 : 0},
             {joined("!="), x != y ? 1 : 0},
             {"-" + left, -x},
             {"sqrt(" + left + ")", std::sqrt(x)}}}[random() % 8];
    }

    test::Scratch scratch_;

private Q_SLOTS:
    void computesInFloat64() {
        for (const auto& [expression, expected] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"a / b", "-3.5; nan; 5; -0"},
                 {"row / b", "-0; inf; 4; 0.75"},
                 {"-b ** 2 + 2 ** -row * 8", "4; 4; 1.75; -15"},
                 {"2 ** 3 ** row", "2; 8; 512; 134217728"},
                 {"row - 1 - 1", "-2; -1; 0; 1"},
                 {"(row + 5) % b", "-1; nan; 0; 0"},
                 {"(row + 5) // b", "-3; inf; 14; 2"},
                 {"round(row + 0.5) + round(b / 3, 1) * 10", "-7; 2; 4; 17"},
                 {"log10(10 ** row) + log2(8) + floor(b) + ceil(b)", "-1; 4; 6; 14"},
                 {"hypot(3 * row, 4 * row) + atan2(0, 1) + log(1) + exp(0) + sin(0) + cos(0) + tan(0)",
                  "2; 7; 12; 17"},
                 {"max(a, b, 1) + abs(min(b, 0))", "9; nan; 2.5; 4"},
                 {"`Price (USD)` * Sepal.Length", "4; 10; 18; 28"},
                 {"where(cut == 'Ideal', 10, row)", "10; 1; 2; 10"},
                 {"b > 0", "0; 0; 1; 1"},
                 {"flag * 2", "2; 0; nan; 2"},
                 {"year(t) * 10000 + month(t) * 100 + day(t)", "20240229; 19691231; nan; 20250105"},
                 {"hour(t) * 100 + t.dt.minute", "2359; 2330; nan; 0"},
                 {"weekday(t)", "3; 2; nan; 6"},
                 {"Price (USD)", "1; 2; 3; 4"},
                 {"2", "-2; 0; 0.5; 4"}}) {
            QCOMPARE(values(expression).replace("-nan", "nan"), expected);
        }
    }

    void filtersAsPandasDoes() {
        for (const auto& [filter, expected] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"cut == \"Ideal\" and 0 < a < 62", "0"},
                 {"a > 0 & b > 0 | row == 1", "1; 2"},
                 {"a != 7", "1; 2; 3"},
                 {"a <= 7", "0; 2; 3"},
                 {"not a > 0", "1; 3"},
                 {"cut != 'Ideal'", "1; 2"},
                 {"'G' > cut", "1"},
                 {"cut not in ['Fair', 'Good']", "0; 2; 3"},
                 {"`Price (USD)` in [1, 1 + 1]", "0; 1"},
                 {"a == [0, 7]", "0; 3"},
                 {"isnull(a) or cut.isna()", "1; 2"},
                 {"flag", "0; 3"},
                 {"~flag", "1; 2"},
                 {"flag == False", "1"},
                 {"t >= '2024-02-29 12:00'", "0; 3"},
                 {"cut.str.lower().str.startswith('id') AND b.between(-2, 0)", "0"},
                 {"inside(row, b, [0.5, -1, 5, -1, 0.5, 3])", "1; 2"},
                 {"1 > 2", ""}}) {
            QCOMPARE(kept(filter), expected);
        }
    }

    void randomExpressionsHaveTheirPlainValues() {
        std::mt19937 random(5);
        for (int trial = 0; trial < 150; ++trial) {
            const auto [expression, expected] = randomTerm(random, 1 + trial % 5);
            const double found =
                test::readPoints(scratch_.write("a.csv", table),
                                 {.columns = {"where(row == row, " + expression + ", 0)", "row"}})
                    .points.coordinates()[0]
                    .exactAt(0)
                    .rounded;
            QVERIFY2(found == expected || (std::isnan(found) && std::isnan(expected)), expression.c_str());
        }
    }

    void anErrorPointsAtItsPlace() {
        for (const auto& [filter, expected] : std::initializer_list<std::pair<std::string, const char*>>{
                 {"a > > 3",
                  "a.csv: the filter, at character 5 of “a > ▶> 3”: a column, a number or a text is missing"},
                 {"cut == 'é' and prce > 3",
                  "character 16 of “cut == 'é' and ▶prce > 3”: there is no column 'prce'"},
                 {"cut == Ideal", "▶Ideal”: there is no column 'Ideal'; if it is a text, put it in quotes"},
                 {"a = 3", "a ▶= 3”: write == to compare"},
                 {"(a > 3", "(a > 3▶”: ')' is missing"},
                 {"a + 1", "this is a number, where a condition is needed"},
                 {"cut > 3", "▶3”: this is a number, where text is needed"},
                 {"hour(a) > 3", "hour(▶a) > 3”: this is a number, where a time is needed"},
                 {"hour(cut) > 3", "has times if its first rows have dates that start with the year"},
                 {"a is null", "▶is null”: write isnull(x)"},
                 {"a == nan", "nothing equals a missing value"},
                 {"t > '5 March'", "this is not a date"},
                 {"sqrt(a, b) > 1", "sqrt takes 1 value, not 2"},
                 {"Price (USD) > 1", "goes in `backticks`"},
                 {"a in [b]", "a list of numbers or of texts is needed"},
                 {std::string(5000, '(') + "a", "nested past the limit of 100"},
                 {std::string(5000, '-') + "a", "nested past the limit of 100"},
                 {QByteArray("a + ").repeated(5000).toStdString() + "a", "nested past the limit of 100"},
                 {QByteArray("(0 < ").repeated(40).toStdString() + "a" +
                      QByteArray(" < 1)").repeated(40).toStdString(),
                  "repeat too much"},
                 {std::string(70'000, ' ') + "a", "past the limit of 65,536 bytes"}}) {
            VERIFY_CONTAINS(test::refusalOf([&] { return kept(filter); }), expected);
        }
        VERIFY_CONTAINS(test::refusalOf([&] { return values("prce"); }),
                        "there is no column 'prce'. The columns are 0 'row'");
    }

    void aMangledExpressionGivesValuesOrAnError() {
        const std::array<std::string, 30> pieces{
            "a",      "cut",    "t",     "flag", "'x'",   "1",           "(",       ")",
            "[",      "]",      ",",     "+",    "-",     "**",          "%",       "<",
            "==",     " and ",  " not ", " in ", "hour(", "where(",      "isnull(", "position(",
            "lower(", "round(", ".",     "`",    "\xff",  "'2024-01-01'"};
        std::mt19937 random(2);
        int accepted = 0;
        for (int trial = 0; trial < 4000; ++trial) {
            std::string text;
            for (auto count = 1 + random() % 6; count > 0; --count) {
                text += pieces[random() % pieces.size()];
            }
            text.append(static_cast<std::size_t>(std::ranges::count(text, '(')), ')');
            const QString refusal = test::refusalOf([&] { return values(text); });
            accepted += refusal.startsWith("(nothing") ? 1 : 0;
            QVERIFY2(!refusal.contains("cannot be read") && !refusal.contains("corrupt"),
                     qPrintable(refusal)); // Arrow's own
        }
        QCOMPARE_GT(accepted, 100);
    }

    void spellsNamesAndTextsSoThatTheyReadBack() {
        for (const std::string text : {"plain", "two words", "2024", "in", "a`b", "q\"\\"}) {
            const auto noColumn = [](std::string_view /*name*/) { return false; };
            QCOMPARE(io::parseExpression(io::spellName(text), noColumn).text, text);
            QCOMPARE(io::parseExpression(io::spellText(text), noColumn).text, text);
        }
    }
};

QTEST_GUILESS_MAIN(ExpressionTest)
#include "expression_test.moc"
