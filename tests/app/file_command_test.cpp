#include "tests/support/checks.h"
#include "tests/support/program.h"

#include <QJsonArray>

using namespace segscope;

using test::Run;

/// Runs the built program on files of points.
class FileCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Run run(const QString& arguments, const QByteArray& input = {}) const {
        return test::runProgram(scratch_, arguments, test::Drivers::Present, input);
    }
    [[nodiscard]] QString text(std::string_view name) const {
        return QString::fromStdString(scratch_.read(name));
    }

    test::Scratch scratch_;

private Q_SLOTS:
    void everyRowIsAccountedFor() {
        scratch_.write("a.csv", "Title\nx,y,note\n1,1,\"two\nlines\"\n=2+2,1,\n\n9,1,\n1\n1,NA,\n");
        scratch_.write("b.txt", "# y x\n0 0\n# gap\n-7 1\n");
        const Run both =
            run("bin a.csv b.txt --range=0,2,0,2 --json --skipped-rows skipped.csv -o run.segscope");
        QCOMPARE(both.status, 0);
        QCOMPARE(both.at("verdict"), "match");
        for (const auto& [member, rows] : {std::pair{"input", 7},
                                           {"binned", 2},
                                           {"outside", 2},
                                           {"not_finite", 1},
                                           {"bad_cell", 1},
                                           {"bad_row", 1},
                                           {"unaccounted", 0}}) {
            QCOMPARE(both.at(QString("reference.ledger.") + member), rows);
            QCOMPARE(both.at(QString("observed.ledger.") + member), rows);
        }
        QCOMPARE(both.at("source.first_bad_cells.0.line"), 5);
        QCOMPARE(both.at("source.first_bad_rows.0.line"), 8);
        VERIFY_CONTAINS(both.err, "Skipped a.csv line 5, column 'x': '=2+2' is not a number.");
        QCOMPARE(text("skipped.csv"), "file,line,row,reason,x,y,weight,text\n"
                                      "\"a.csv\",5,1,bad_cell,,,,\"'=2+2,1,\"\n"
                                      "\"a.csv\",7,2,above_x,9,1,,\n"
                                      "\"a.csv\",8,3,bad_row,,,,\"1\"\n"
                                      "\"a.csv\",9,4,not_finite,1,nan,,\n"
                                      "\"b.txt\",4,1,below_y,1,-7,,\n");
        QCOMPARE(run("bin run.segscope --json").at("reference.ledger"), both.at("reference.ledger"));

        const Run strict = run("bin run.segscope --strict");
        QCOMPARE(strict.status, 2);
        VERIFY_CONTAINS(strict.err, "a.csv: line 5, column 'x'");
    }

    void aSingleColumnIsAHistogram() {
        const Run piped =
            run("bin - --bins 2 --range=0,4 -o bins.csv -o bins.npy -o bins.svg", "v\n1\n2\n4\n5\n");
        QCOMPARE(piped.status, 0);
        VERIFY_CONTAINS(piped.out, "standard input, 4 rows, x = v\nGrid    2 bins, x from 0 to 4\n");
        QCOMPARE(text("bins.csv"), "ix,x0,x1,reference,observed,difference\n0,0,2,1,1,0\n1,2,4,2,2,0\n");
        QCOMPARE(scratch_.read("bins.npy"), test::npyOf<std::int64_t>("<i8", "(2,)", {1, 2}));
        VERIFY_CONTAINS(text("bins.svg"), ">rows per bin<");

        scratch_.write("v.csv", "w,v\n0,1\n0,2\n0,4\n");
        QCOMPARE(run("audit v.csv --x v --y none --range=0,4 --observed bins.npy").status, 0);
        VERIFY_CONTAINS(run("bin v.csv --range=0,4").err, "--y none");
    }

    void datesAreReadableOnAnAxis() {
        const Run dated = run("bin - --range=2024-01-01,2025-01-01,0,9 -o t.svg",
                              "day,v\n2024-03-05,1\n2023-12-31 23:59:59,2\n");
        VERIFY_CONTAINS(dated.out, "x from 2024-01-01 to 2025-01-01 UTC");
        VERIFY_CONTAINS(dated.out, "1 of 2 rows binned; 1 outside");
        VERIFY_CONTAINS(text("t.svg"), ">2024-07<");
    }

    void oneColumnMayHaveManyBins() {
        QCOMPARE(run("bin - --bins 10000 --json", "v\n1\n2\n").at("grid.bins.0"), 10'000);
        VERIFY_CONTAINS(run("bin - --bins 10000", "x,y\n1,2\n").err,
                        "10,000 × 10,000 bins is past the limit");
    }

    void anEncodingAndQuotesAreSavedWithTheRun() {
        scratch_.write("a.csv", "n,gr\xf6\xdf"
                                "e,y\n\"a,1,2\nb\",3,4\n");
        const Run plain = run("bin a.csv --quotes none");
        QCOMPARE(plain.status, 0);
        VERIFY_CONTAINS(plain.err,
                        "line 1 is not UTF-8; if Excel saved the file, add --encoding windows-1252");
        QCOMPARE(run("bin a.csv --x größe --quotes none --encoding windows-1252 -o a.segscope").err, "");
        const Run again = run("bin a.segscope --json");
        QCOMPARE(again.at("source.x.name"), "größe");
        QCOMPARE(again.at("reference.ledger.binned"), 2);
        VERIFY_CONTAINS(run("bin a.csv --encoding klingon").err, "there is no encoding 'klingon'");
    }

    void arraysCanAnswerTheQuestionOfQuotes() {
        scratch_.write("a.csv", "id,note\n0,\"at\n1, Main\"\n1,c\n");
        const QString sum = "op unsorted-segment-sum --ids a.csv:id --data a.csv:id --segments 2";
        VERIFY_CONTAINS(run(sum).err, "--quotes double or --quotes none");
        VERIFY_CONTAINS(run(sum + " --quotes none").out, "[0, 2]");
        QCOMPARE(run("audit --ids a.csv:id --observed - --quotes double", "1\n1\n").status, 0);
    }

    void aPipeMayBeNamedTwice() {
        QCOMPARE(run("bin --engine cpu --samples 10 --bins 2 -o case.npz").status, 0);
        const QByteArray archive = QByteArray::fromStdString(scratch_.read("case.npz"));
        QCOMPARE(run("bin - --x x_edges --y y_edges --json", archive).at("reference.ledger.binned"), 3);
        const Run audited = run("audit --ids -:i --data -:d --observed -:o --json",
                                R"({"i": [0, 0, 1], "d": [1e16, 1, -1e16], "o": [1e16, -1e16]})");
        QCOMPARE(audited.status, 0);
        // Although no rounded sum shows the 1.
        for (const QString side : {"reference", "observed"}) {
            QCOMPARE(audited.at(side + ".ledger.weight.input"), 1);
            QCOMPARE(audited.at(side + ".ledger.weight.binned"), 1);
            QCOMPARE(audited.at(side + ".ledger.weight.unaccounted"), 0);
        }
    }

    void anyLocaleIsQuiet() {
        for (const QString locale :
             {"LC_ALL=C", "-u LC_ALL -u LC_CTYPE LANG=POSIX", "LC_ALL=de_DE.ISO-8859-1"}) {
            const Run quiet =
                test::runInShell(scratch_, "echo größe,y > ü.csv; echo 1,2 >> ü.csv; env " + locale +
                                               " segscope bin ü.csv --x größe --engine cpu -o ü.svg");
            QCOMPARE(quiet.err, "");
            QVERIFY(scratch_.read("ü.svg").find("größe") != std::string::npos);
        }
    }

    void dumpsOfAnyKindAreAudited() {
        scratch_.write("ids.json", R"({"0": 1, "1": 0, "2": 1})");
        scratch_.write("data.txt", "0.5\n2\n0.25\n");
        scratch_.write("out.bin", std::string_view("\0\0\0\x40\0\0\x40\x3f", 8));
        QCOMPARE(run("audit --ids ids.json --data data.txt --observed out.bin:float32").status, 0);
        QCOMPARE(run("audit --ids ids.json --observed out.bin:float32").status, 1);
        VERIFY_CONTAINS(run("op unsorted-segment-sum --ids - --data data.txt --segments 2", "[1, 0, 1]").out,
                        "[2, 0.75]");
    }
};

QTEST_GUILESS_MAIN(FileCommandTest)
#include "file_command_test.moc"
