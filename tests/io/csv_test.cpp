#include "tests/support/checks.h"
#include "tests/support/points.h"
#include "tests/support/scratch.h"

#include <format>
#include <random>

using namespace segscope;
using namespace std::string_view_literals;

class CsvTest : public QObject {
    Q_OBJECT

    QString points(std::string_view text, const io::ReadOptions& options = {}) {
        return test::listPoints(test::readPoints(scratch_.write("data.CSV", text), options).points);
    }

    QString refusal(std::string_view text, io::ReadOptions options = {}) {
        options.strict = true;
        return test::refusalOf([&] { return points(text, options); });
    }

    static io::ReadOptions columns(const char* x, const char* y) {
        return {.columns = {x, y}, .decimalMark = {}};
    }

    test::Scratch scratch_;

private Q_SLOTS:
    void readsFilesAsPeopleSaveThem_data() {
        QTest::addColumn<QByteArray>("text");
        const auto add = [](const char* name, const char* text) { QTest::newRow(name) << QByteArray(text); };
        add("clean", "x,y\n1.5,-2\n3,4.25\n");
        add("no final newline", "x,y\n1.5,-2\n3,4.25");
        add("Windows", "\xef\xbb\xbfx,y\r\n1.5,-2\r\n3,4.25\r\n");
        add("carriage returns", "x,y\r1.5,-2\r3,4.25\r");
        add("tabs", "x\ty\n1.5\t-2\n3\t4.25\n");
        add("bars", "x|y\n1.5|-2\n3|4.25\n");
        add("semicolons", "x;y\n1.5;-2\n3;4.25\n");
        add("decimal commas", "x;y\n1,5;-2\n3;4,25\n");
        add("quoted decimal commas", "x,y\n\"1,5\",-2\n3,\"4,25\"\n");
        add("quotes", "\"x\",\"y\"\n\"1.5\",\"-2\"\n\"3\",\"4.25\"\n");
        add("spaces and signs", " x , y \n +1.5 , -2\n3e0,  4.25 \n");
        add("upper case", "X,Y\n1.5,-2\n3,4.25\n");
        add("blank rows", "\n\nx,y\n\n1.5,-2\n,\n  \n,,,\n3,4.25\n , \n\n");
        add("title", "RowStatistics of 2024\n\nx,y\n1.5,-2\n3,4.25\n");
        add("title with a comma", "RowStatistics, final\nx,y\n1.5,-2\n3,4.25\n");
        add("padded title", "RowStatistics,,\n,,\nname,x,y\na,1.5,-2\nb,3,4.25\n");
        add("sep line", "sep=;\nx;y\n1,5;-2\n3;4,25\n");
        add("other columns", "note,y,x\n\"a,\nb\",-2,1.5\nc;1;2;3;4,4.25,3\n");
        add("trailing separators below", "x,y\n1.5,-2,\n3,4.25,\n");
        add("numpy.savetxt", "# x,y\n1.5,-2\n3,4.25\n");
        add("trailing separators", "x,y,\n1.5,-2,\n3,4.25,\n");
        add("spaces", "A title, of sorts\n  x    y\r\n  1.5  -2 \r\n\r\n  3\t 4.25");
        add("numpy.savetxt with spaces",
            "# made by hand\n# x y\n1.500000e+00 -2.0e+00 # note\n# 7 8\n3.0e+00 4.25e+00\n");
        add("spaces and decimal commas", "x y\n1,5 -2,0\n3,0 4,25\n");
        add("quoted words", "name x y\n\"a  #b\" 1.5 -2\nc 3 4.25\n");
        add("comments", "# a, b, c\n#\nx,y\n1.5,-2\n# 7,8\n#more\n3,4.25\n");
        add("units", "x,y\nmm,kg\n1.5,-2\n3,4.25\n");
        add("trailing separators above", "x,y,,\n1.5,-2\n3,4.25\n");
        add("two trailing separators below", "x,y\n1.5,-2,,\n3,4.25,,\n");
        add("currencies", "x,y\n$1.50,-€2\n\"US$ 3\",4.25 £\n");
        add("an accountant's currency", "x;y\n1,50 €;(2,00 €)\n3 €;4,25 €\n");
        add("a line break in a name", "\"x\n\",y\n1.5,-2\n3,4.25\n");
        add("full-width names", "Ｘ,Ｙ\n1.5,-2\n3,4.25\n");
    }

    void readsFilesAsPeopleSaveThem() {
        QFETCH(const QByteArray, text);
        QCOMPARE(points(text.toStdString(), columns("x", "y")), "1.5 -2; 3 4.25");
    }

    /// A quote anywhere in a block sends it the general way.
    void plainRowsReadAsQuotedOnesDo() {
        for (const char* odd : {"1e3,.5,a\n", "-0,5.,\n",       "nan,-inf,a\r\n", "1e999,1e-999,a\n",
                                "+1,2,a\n",   "1, 2,a\n",       "1,2\n",          "1,2,a,b\n",
                                "\n",         ",,\n",           "1,,a\n",         "1,2x,a\n",
                                "0x1,2,a\n",  "1,2,a\r3,4,b\n", "1,2,a#\n",       "1e,2,a\n",
                                "--1,2,a\n",  "1,-,a\n",        "-+1,2,a\n",      "-.5,-1e-3,a\n"}) {
            const auto readWith = [&](const char* note) {
                const std::string text = std::format("x,y,note\n1,2,{}\n3,4,b\n5,6,c\n{}7,8,d\n", note, odd);
                const io::PointFile file =
                    test::readPoints(scratch_.write("plain.csv", text),
                                     {.columns = {"x", "y"}, .decimalMark = io::DecimalMark::Point});
                return QString("%1, of %2 and %3 blank")
                    .arg(test::listPoints(file.points))
                    .arg(file.points.ledger().input)
                    .arg(file.text.blankRows);
            };
            QCOMPARE(readWith("a"), readWith("\"a\""));
        }
    }

    void aHeaderIsOptional() {
        QCOMPARE(points("1.5,-2\n3,4.25\n"), "1.5 -2; 3 4.25");
        QCOMPARE(points("RowStatistics\n1.5,-2\n3,4.25\n"), "1.5 -2; 3 4.25");
        QCOMPARE(points("1,5;2,5\n3,5;4,25\n"), "1.5 2.5; 3.5 4.25");
        QCOMPARE(points("a,1,2\nb,3,4\n"), "1 2; 3 4");
        QCOMPARE(points("1,2\n2,3\n"), "1 2; 2 3");
        QCOMPARE(points("NA,1\n2,3\n"), "nan 1; 2 3");
        QCOMPARE(points("NA,NA\n2,3\n"), "nan nan; 2 3");
    }

    void asksWhereNumbersMayBeNames() {
        VERIFY_CONTAINS(refusal("0,1\n1.5,2.5\n"), "line 1: these numbers may be column names or data");
        QCOMPARE(points("0,1\n1.5,2.5\n", {.headerLine = io::noHeader}), "0 1; 1.5 2.5");
        QCOMPARE(points("0,1\n1.5,2.5\n", {.headerLine = 1}), "1.5 2.5");
        const std::string_view years = "Title\r\n\r\nland,2019,2020\r\na,1,2\r\n";
        VERIFY_CONTAINS(refusal(years), "--header 3 or --header none");
        QCOMPARE(points(years, {.columns = {"2020", "2019"}, .headerLine = 3}), "2 1");
        VERIFY_CONTAINS(refusal(years, {.headerLine = 9}), "past its last line");
    }

    void asksWhereAFirstRowStandsOut() {
        for (const char* text :
             {"land,1990,2000,2010\na,1,2,3\nb,4,5,6\n", "2020\t2015\n1.5\t2\n3\t4\n",
              "\"7\",\"2\"\n10.5,20\n", "month,202401,202402\na,1,2\n",
              "age,18,25,50\na,0.1,2,3\nb,4,5.5,6\n", ",0.25,0.5\na,1,2\n", "land 1990 2005\na 1 2\nb 3 4\n",
              "probe,400,410,420\na,0.1,0.7,0.2\nb,3,1,2\n"}) {
            VERIFY_CONTAINS(refusal(text), "--header 1 or --header none");
        }
        QCOMPARE(points("land,1990,2000\na,1,2\n", columns("2000", "1990")), "2 1");
        QCOMPARE(points("2000,2000\n1280,720\n"), "2000 2000; 1280 720");
        QCOMPARE(points("1990,1995\n2001,2020\n"), "1990 1995; 2001 2020");
        QCOMPARE(points("a,1,2,3\nb,4,5,6\n"), "1 2; 4 5");
    }

    void aRowOfTextUnderTheHeaderIsCounted() {
        for (const char* rows : {"A,ND,ND\nB,ND,ND\n", "A,<0.5,n.d.\nB,BDL,<2\n", "A,low,nil\nB,low,nil\n"}) {
            const io::PointFile file = test::readPoints(
                scratch_.write("a.csv", std::format("site,lead,zinc\n{}C,1,2\nD,3,4\n", rows)));
            QCOMPARE(file.columns[1].name, "lead");
            QCOMPARE(file[io::Flaw::BadCell].rows, 2);
            QCOMPARE(test::listPoints(file.points), "1 2; 3 4");
        }
        const std::string_view doubtful = "site,lead,zinc\nA,low,nil\nC,1,2\n";
        VERIFY_CONTAINS(refusal(doubtful), "--header 2 or --header 1");
        QCOMPARE(points(doubtful, {.headerLine = 1}), "1 2");
        QCOMPARE(points("Lead, zinc, and more\nsite,lead,zinc\nC,1,2\n"), "1 2");
    }

    void aHeaderThatIsOneNameShortIsAskedAbout() {
        for (const char* text :
             {"a,b\n10.5,50.5,0\n11.5,51.5,1\n", "a,b\n7,5,0\n7,6,1\n", "id,a,b\n1,5,6,0\n2,7,8,1\n"}) {
            VERIFY_CONTAINS(refusal(text, columns("a", "b")), "line 1: the header has");
        }
        QCOMPARE(points("a,b\n10.5,50.5,0\n11.5,51.5,1\n", columns("0", "1")), "10.5 50.5; 11.5 51.5");
        QCOMPARE(points("a\tb\nBRCA1\t1\t2\nTP53\t3\t4\n", columns("a", "b")), "1 2; 3 4");
    }

    void aLikelyGuessIsAWarning() {
        const auto warningOf = [&](std::string_view text) {
            const io::PointFile file = test::readPoints(scratch_.write("a.csv", text));
            return file.warnings.empty() ? QString()
                                         : QString::fromStdString(file.warnings[0].remark.message());
        };
        VERIFY_CONTAINS(warningOf("a,b\n0,1.5,2\n1,2.5,4\n"), "line 1 is one name short");
        VERIFY_CONTAINS(warningOf("x,y\nfailed,timeout\n1,2\n"), "line 2 is taken for the header");
        QCOMPARE(warningOf("\"a\",\"b\"\n\"1\",1.5,2\n\"2\",3,4\n"), "");
        QCOMPARE(warningOf("RowStatistics, final\nx,y\n1,2\n"), "");
    }

    void pricesAreNeverReadAThousandTimesTooSmall() {
        VERIFY_CONTAINS(refusal("p,q\n1.200 €,1\n950 €,2\n"), "--decimal");
        QCOMPARE(points("p,q\n1.200 €,1\n950 €,2\n", {.decimalMark = io::DecimalMark::Comma}),
                 "1200 1; 950 2");
        VERIFY_CONTAINS(refusal("1,50 €\n2,30 €\n"), "--separator comma or --decimal comma");
        const std::string_view lone = "price\n$1,200.50\n$2,300.00\n";
        VERIFY_CONTAINS(refusal(lone), "--separator comma or --decimal point");
        QCOMPARE(points(lone, {.decimalMark = io::DecimalMark::Point}), "1200.5; 2300");
        QCOMPARE(points("price\n1,50 €\n2,25 €\n", {.decimalMark = io::DecimalMark::Comma}), "1.5; 2.25");
    }

    void aStrayQuoteSwallowsNoRows() {
        const std::string head = "name,x,y,note\nA,1,1,a\n";
        for (const char* rows :
             {"\"B,2,2,b\nC,3,3,c\n\"Big\" day,4,4,d\n", "\"B,2,2,b\nC,3,3,c\nD 5\",4,4,d\n",
              "B,2,2,\"b\nC,3,3,c\nD,4,4,d\"\n", "B,2,2,\"\nC,3,3,\"\nD,4,4,d\n"}) {
            VERIFY_CONTAINS(refusal(head + rows), "line 3: a quote makes one row of");
            QCOMPARE(points(head + rows, {.quotes = io::Quotes::None}), "1 1; 2 2; 3 3; 4 4");
        }
        QCOMPARE(points(head + "B,2,2,\"b\nC,3,3,c\"\n", {.quotes = io::Quotes::Double}), "1 1; 2 2");
        QCOMPARE(points(head + "\"B\n\"\"b\"\", c\",2,2,\"d,\ne\"\n"), "1 1; 2 2");
        VERIFY_CONTAINS(refusal("x,y,\"note\n1,1,a\n2,2,b\"\n3,3,c\n"), "line 1: a quote");
        VERIFY_CONTAINS(refusal(head + "\"B,2,2,b\n"), "--quotes none");

        std::string late = head;
        for (int row = 0; row < 40'000; ++row) {
            late += "A,1,1,a\n";
        }
        VERIFY_CONTAINS(refusal(late + "\"B,2,2,b\nC\",3,3,c\n"), "line 40003: a quote");
    }

    void anEncodingIsNamedAndNeverGuessed() {
        const QString text = QString("größe\t€\r\n") + QString("1.5\t€2\r\n").repeated(50'000);
        const std::string wide = "\xff\xfe" + std::string(reinterpret_cast<const char*>(text.utf16()),
                                                          2 * static_cast<std::size_t>(text.size()));
        VERIFY_CONTAINS(refusal(wide), "add --encoding utf-16");
        QCOMPARE(points(wide, {.columns = {"größe", "€"}, .encoding = "UTF-16"}).count(u"1.5 2"), 50'000);
        VERIFY_CONTAINS(refusal(wide + 'x', {.encoding = "utf-16"}),
                        "line 50002: it is cut short, or is not utf-16");

        VERIFY_CONTAINS(refusal("\xef\xbb\xbfx,y\n1,2\n", {.encoding = "latin1"}), "marked as UTF-8");
        const std::string_view western = "x;gr\xf6\xdf"
                                         "e\n1,5;2 \x80\n";
        VERIFY_CONTAINS(refusal(western, columns("x", "größe")), "add --encoding windows-1252");
        QCOMPARE(points(western, {.columns = {"x", "größe"}, .encoding = "windows-1252"}), "1.5 2");
    }

    void datesStartWithTheirYear() {
        QCOMPARE(points("t\n1970/01/02 00:01\n1970/1/2 0:00:01.5\n1970.01.03\n1970-01-02 01:00:00 +01:00\n"),
                 "86460; 86401.5; 172800; 86400");
        QCOMPARE(points("version,v\n2023.1.5,7\n2023.2.1,8\n"), "7; 8");
        VERIFY_CONTAINS(refusal("t,v\n01/02/2024,1\n", columns("t", "v")),
                        "may start with its day or its month");
        VERIFY_CONTAINS(refusal("t,v\n2024/01/01,1\n2024/13/01,1\n"), "line 3");
    }

    void aDamagedRowIsNoHeader() {
        VERIFY_CONTAINS(refusal("x,y\n?,?\n1,2\n"), "line 2, column 'x'");
        VERIFY_CONTAINS(refusal("name,x,y\na,NA,NA\nb,no,no\nc,1,2\n"), "line 3, column 'x'");
        VERIFY_CONTAINS(refusal("x,y\nmm,kg\n1,2\n", columns("x", "y")), "line 2, column 'x': 'mm'");
    }

    void defaultColumnsAreNoSurprise() {
        QCOMPARE(points(",x,y\n0,5,6\n1,7,8\n"), "5 6; 7 8");
        QCOMPARE(points("x,y\n\"1\",5,6\n\"2\",7,8\n"), "5 6; 7 8");
        QCOMPARE(points("Unnamed: 0.1,Unnamed: 0,x,y\n0,0,5,6\n1,1,7,8\n"), "5 6; 7 8");
        QCOMPARE(points("Unnamed: 0,y\n0,6\n1,8\n"), "0 6; 1 8");
        QCOMPARE(points("ip,x,y\n192.168.100.101,5,6\n172.100.200.250,7,8\n"), "5 6; 7 8");
        QCOMPARE(points("n;y\n1.100.200.100;6\n7.654.321.000;8\n"), "1100200100 6; 7654321000 8");
        QCOMPARE(points("a,b,c\n1,2,3\n<0.5,4,5\nND,6,7\n"), "1 2");
        QCOMPARE(points("title,x,y\n1776,1,2\nUp,3,4\nIt,5,6\n"), "1 2; 3 4; 5 6");
        VERIFY_CONTAINS(refusal("x,y,z\n1,,3\n4,,6\n"), "column 'y' has no values in the first rows");
    }

    void choosesColumns() {
        const std::string_view text = "name,a,b,B,1\np,1,2,3,4\n";
        QCOMPARE(points(text), "1 2");
        QCOMPARE(points(text, columns("B", "A")), "3 1");
        QCOMPARE(points(text, columns("1", "2")), "4 2");
        QCOMPARE(points(text, {.columns = {std::nullopt, "a"}, .decimalMark = {}}), "2 1");
        VERIFY_CONTAINS(refusal(text, columns("a", "c")),
                        "no column 'c'. The columns are 0 'name', 1 'a', 2 'b'");
        VERIFY_CONTAINS(refusal(text, columns("a", "5")), "no column '5'");
        VERIFY_CONTAINS(refusal("a,a\n1,2\n", columns("a", "1")), "columns 0 and 1 are both called 'a'");
        VERIFY_CONTAINS(refusal("name,a\np,q\n"), "no column of numbers");
        QCOMPARE(points("Größe,ШИРОТА,é\n1,2,3\n", columns("широта", "GRÖSSE")), "2 1");
        QCOMPARE(points("Größe,ШИРОТА,é\n1,2,3\n", columns("E\xcc\x81", "none")), "3");
    }

    void oneColumnIsEnough() {
        QCOMPARE(points("Mass, in g\n1.5\n\"\"\n\n3\n"), "1.5; nan; 3");
        QCOMPARE(points("0\n1\n2.5\n"), "0; 1; 2.5");
        QCOMPARE(points("name,a\nRoom 1,7\nRoom 2,8\n"), "7; 8");
        QCOMPARE(points("1970-01-02\n1970-01-03\n"), "86400; 172800");
        VERIFY_CONTAINS(refusal("0\n1.5\n2.0\n"), "--header 1 or --header none");
        const std::string_view doubtful = "v\n1,5\n2,25\n";
        VERIFY_CONTAINS(refusal(doubtful), "--separator comma or --decimal comma");
        QCOMPARE(points(doubtful, {.decimalMark = io::DecimalMark::Comma}), "1.5; 2.25");
        QCOMPARE(points(doubtful, {.separator = ','}), "1 5; 2 25");
    }

    void digitsMayBeGroupedAsAnyLocaleDoes() {
        QCOMPARE(points("x;y\n1\u202f234,5;\u22122\n1 000;1\u00a0000\n"), "1234.5 -2; 1000 1000");
        QCOMPARE(points("x;y\n1'234.5;2\n"), "1234.5 2");
        QCOMPARE(points("100 200\n300 400\n"), "100 200; 300 400");
        const std::string_view doubtful = "Prix total\n1 234,50\n2 345,10\n";
        VERIFY_CONTAINS(refusal(doubtful), "--separator space or --separator semicolon");
        QCOMPARE(points(doubtful, {.separator = ';'}), "1234.5; 2345.1");
    }

    void nothingIsPassedOverInSilence() {
        VERIFY_CONTAINS(refusal(",10,20\na,1.5,2\nb,3.5,4\n"), "--header 1 or --header none");
        VERIFY_CONTAINS(refusal(",0\n0,1.5\n1,3.5\n"), "--header 1 or --header none");
        QCOMPARE(points(",0\n0,1.5\n1,3.5\n", {.headerLine = 1}), "0 1.5; 1 3.5");
        VERIFY_CONTAINS(refusal("x,y\n1,2\n####,2\n"), "line 3, column 'x': '####'");
        VERIFY_CONTAINS(refusal("x,y\n1,1\n<1,2\n<1,2\n<1,2\n<1,2\n<1,2\n"),
                        "'x' is not a plain column of numbers");
        VERIFY_CONTAINS(test::refusalOf([&] { return points("x\ty\n3,5\t12.345\n4\t12.5\n"); }),
                        "say which is meant with --decimal");
        VERIFY_CONTAINS(refusal("1 2\n2.5 1.#INF\n"), "line 2, column 1: '1.#INF'");
        QCOMPARE(points("1 2\n#N/A 3\n"), "1 2; nan 3");
        QCOMPARE(test::readPoints(scratch_.write("a.txt", "1 2\n # a\n3 4\n")).text.commentLines, 1U);
        QCOMPARE(test::readPoints(scratch_.write("a.csv", "v\n1\n\n3\n")).text.blankRows, 1U);
        QCOMPARE(test::readPoints(scratch_.write("a.csv", "n,x,y\na,1,2\n\"Total\",1,2\n\n")).text.totalsLine,
                 3U);
        QCOMPARE(test::readPoints(scratch_.write("a.csv", "n,x,y\nTotal,1,2\na,1,2\n")).text.totalsLine, 0U);
        VERIFY_CONTAINS(refusal("x,y\n"), "no values in its first rows");
        std::string row;
        for (int i = 0; i < 20; ++i) {
            row += " 1.5";
        }
        QCOMPARE(points(row + '\n' + row).count(u"1.5 1.5"), 20);
    }

    void unreadableRowsAreCountedWithTheirLines() {
        std::string text = "x,y,note\n";
        std::vector<std::uint64_t> badLines;
        for (std::uint64_t row = 0, line = 2; row < 60'000; ++row, ++line) {
            if (row % 9000 == 8999) {
                badLines.push_back(line);
            }
            text += std::format("{},1,{}\r\n", row % 9000 == 8999 ? "#VALUE!" : "2",
                                row % 7 == 0 ? "\"a\r\nb\"" : "c");
            line += row % 7 == 0 ? 1 : 0;
        }
        const io::PointFile file = test::readPoints(scratch_.write("a.csv", text + "1,2,3,4\n5"));
        QCOMPARE(file.points.rows(), 59'994U);
        QCOMPARE(file[io::Flaw::BadCell].rows, 6);
        QCOMPARE(file[io::Flaw::BadRow].rows, 2);
        QCOMPARE(file[io::Flaw::BadCell].first.size(), 5U);
        for (std::size_t i = 0; i < 5; ++i) {
            QCOMPARE(file[io::Flaw::BadCell].first[i].remark.line, badLines[i]);
        }
        VERIFY_CONTAINS(test::refusalOf([&] {
                            return points("x,y\na,1\nb,2\n",
                                          {.columns = {"x", "y"}, .axes = {AxisKind::Linear}});
                        }),
                        "'a' is not a number; no row can be read");
    }

    void keepsMissingValuesAsRows() {
        QCOMPARE(points("x,y\n1,2\nNA,3\n4,\nnan,n/a\n-inf,1e999\n1e-999,5\n"),
                 "1 2; nan 3; 4 nan; nan nan; -inf inf; 0 5");
        QCOMPARE(points("name,x,y\np,,\nq,1,2\n"), "nan nan; 1 2");
        QCOMPARE(points("x,y\n", columns("x", "y")), "");
    }

    void keepsEveryDigit() {
        QCOMPARE(points("x,y\n0.30000000000000004,9007199254740991\n"),
                 "0.30000000000000004 9007199254740991");
    }

    void asksWhereTheDecimalMarkIsInDoubt() {
        const std::string_view text = "x\ty\n1,234\t5\n6\t7,890\n";
        VERIFY_CONTAINS(refusal(text),
                        "line 2, column 'x': '1,234' may have a decimal mark or a thousands separator");
        QCOMPARE(points(text, {.columns = {}, .decimalMark = io::DecimalMark::Comma}), "1.234 5; 6 7.89");
        QCOMPARE(points(text, {.columns = {}, .decimalMark = io::DecimalMark::Point}), "1234 5; 6 7890");
        VERIFY_CONTAINS(refusal("x\ty\tz\n1.234\t5\t2,5\n"), "another column has the decimal mark ','");
        QCOMPARE(points("x\ty\n1,234\t5\n6\t7,890.5\n"), "1234 5; 6 7890.5");
        VERIFY_CONTAINS(refusal("x;y\n1,5;2\n3.5;4\n"),
                        "line 3, column 'x': '3.5' does not have the decimal mark ','");
    }

    void namesFileLineAndCause() {
        VERIFY_CONTAINS(refusal("Title\nx,y,z\n1,2,\"a\nb\"\n\n,,\n3,abc,c\n"),
                        "data.CSV: line 7, column 'y': 'abc' is not a number");
        VERIFY_CONTAINS(refusal("x,y\n1,abc\n3,4\n"), "line 2, column 'y'");
        VERIFY_CONTAINS(refusal("1,abc\n3,4\n5,6\n"), "line 1, column 1");
        VERIFY_CONTAINS(refusal("x,y\r\n1,2\r\n\r\n3\r\n5,6\r\n"),
                        "line 4: the row has 1 cell, and the table has 2 columns");
        VERIFY_CONTAINS(refusal("x,y\n1,2\n\x1b[2J,3\n"), "' [2J' is not a number");
        VERIFY_CONTAINS(refusal("x,y,z\n1,2,\"open\n3,4,b\n5,6,c\n"), "line 2: a quote is not closed");
        VERIFY_CONTAINS(refusal(""), "empty");
        VERIFY_CONTAINS(refusal("1 2\n3 4\n5\n"), "line 3: the row has 1 cell");
        VERIFY_CONTAINS(refusal("x" + std::string(70'000, ',') + "\n"), "past the limit of 65,536");
        VERIFY_CONTAINS(refusal("\xff\xfex\0,\0y\0"sv), "UTF-16");
        VERIFY_CONTAINS(refusal("x,y\n1,2\n" + std::string(2 << 20, '7') + ",3\n"),
                        "line 3: the row is past the limit");
        VERIFY_CONTAINS(test::refusalOf([&] { return test::readPoints(scratch_.path("absent.csv")); }),
                        "absent.csv: cannot read it");
    }

    void readsAcrossBlocks() {
        std::string text = "x,y\n";
        QStringList expected;
        for (int row = 0; row < 150'000; ++row) {
            const std::string x = std::format("{}{}", row % 1000, row > 140'000 ? ".5" : "");
            text += std::format("{},{}.25\r\n{}", x, row, row % 50'000 == 0 ? ",\r\n" : "");
            expected.append(QString::fromStdString(std::format("{} {}.25", x, row)));
        }
        QVERIFY(points(text) == expected.join(u"; "));
        VERIFY_CONTAINS(refusal(text + "1,oops\r\n"), "line 150005, column 'y'");
    }

    /// The fuzzer's finding, for LeakSanitizer: blocks were on their way when an earlier one was refused.
    void aRefusalLeavesNoBlockBehind() {
        std::string text = "x,y\n1,2\n3\n";
        for (int row = 0; row < 200'000; ++row) {
            text += "1,2\n";
        }
        VERIFY_CONTAINS(refusal(text), "line 3");
    }

    void noiseIsReadOrRefused() {
        std::mt19937 random(1);
        constexpr std::string_view alphabet = "0123x,,,;.\t\"-e \n\n\r";
        int read = 0;
        for (int attempt = 0; attempt < 1500; ++attempt) {
            std::string text = "x,y\n1,2\n3.5,4\n5,6\n";
            for (int edit = attempt % 8; edit >= 0; --edit) {
                text.insert(random() % (text.size() + 1), 1, alphabet[random() % alphabet.size()]);
            }
            const QString message = refusal(text);
            read += message.contains(u"nothing was thrown") ? 1 : 0;
            QVERIFY2(message.contains(u"nothing was thrown") || message.contains(u"data.CSV: "),
                     text.c_str());
        }
        QCOMPARE_GT(read, 100);
    }
};

QTEST_APPLESS_MAIN(CsvTest)
#include "csv_test.moc"
