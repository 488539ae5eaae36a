#include "tests/support/checks.h"
#include "tests/support/program.h"

#include <QImage>

using namespace segscope;
using test::Run;

class MergeCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Run run(const QString& arguments) const { return test::runProgram(scratch_, arguments); }

    test::Scratch scratch_;

private Q_SLOTS:
    void initTestCase() {
        scratch_.write("a.csv", "x,y,w\n0,0,1e300\n0,0,0.1\n9,0,4\noops,0,1\n");
        scratch_.write("b.csv", "x,y,w\n0,0,-1e300\n1,1,1e-300\n1,1,NA\n1\n");
        scratch_.write("c.csv", "x,y,w\n");
        scratch_.write("i.json", R"({"i": [0, 1], "d": [[1, 2], [3, 4]]})");
        QCOMPARE(run("bin a.csv --range=0,1,0,1 -o a.segpart").status, 0);
    }

    void givesTheBitsAndLedgerOfOneRun_data() {
        QTest::addColumn<QString>("flags");
        for (const char* reduce : {"count", "sum", "mean", "min", "max"}) {
            QTest::newRow(reduce) << QString("--x x --y y --weight w --bins 2x3 --range=0,1,0,1 --reduce ") +
                                         reduce;
        }
        QTest::newRow("one axis") << "--x x --y none --bins 5 --range=0,1";
    }

    void givesTheBitsAndLedgerOfOneRun() {
        QFETCH(const QString, flags);
        QCOMPARE(run("bin a.csv -o 1.segpart --engine cpu " + flags).status, 0);
        QCOMPARE(run("bin b.csv -o 2.segpart --engine gpu " + flags).status, 0);
        QCOMPARE(run("bin c.csv -o 3.segpart " + flags).status, 0);
        const Run whole = run("bin a.csv b.csv c.csv --engine cpu --json -o whole.npy -o whole.csv " + flags);

        QCOMPARE(run("merge 3.segpart 2.segpart -o 23.segpart").status, 0);
        const Run merged = run("merge 23.segpart 1.segpart --json -o merged.npy -o merged.csv -o merged.png");
        QCOMPARE(merged.err, "");
        QCOMPARE(scratch_.read("merged.npy"), scratch_.read("whole.npy"));
        QCOMPARE(scratch_.read("merged.csv"), scratch_.read("whole.csv"));
        for (const char* member :
             {"reference.ledger", "reference.total", "reference.fit", "grid", "reduce", "verdict"}) {
            QCOMPARE(merged.at(member), whole.at(member));
        }
        QCOMPARE(merged.at("reference.ledger.input"), 8);
        QCOMPARE(QImage(scratch_.folder() + "/merged.png").text("Title"), "Merged 2 parts exactly");
    }

    void mergesSegments() {
        scratch_.write("1.json", R"({"i": [0, 3, 3], "d": [1e16, 1.5, 2.5]})");
        scratch_.write("2.json", R"({"i": [0, 0, -1], "d": [1.5, -1e16, 8.5]})");
        for (const QString command : {"bin", "op unsorted-segment-sum"}) {
            for (const char* part : {"1", "2"}) {
                QCOMPARE(
                    run(command +
                        QString(" --ids %1.json:i --data %1.json:d --segments 4 -o %1.segpart").arg(part))
                        .status,
                    0);
            }
            QCOMPARE(
                run("merge 1.segpart 2.segpart --json -o sums.csv -o sums.svg").at("reference.ledger.bad_id"),
                1);
            QCOMPARE(scratch_.read("sums.csv"), "index,reference\n0,1.5\n1,0\n2,0\n3,4\n");
        }
    }

    void warnsOfWhatMayNotBelong() {
        VERIFY_CONTAINS(run("bin b.csv -o own.segpart").err, "give them all the same --range");
        QCOMPARE(run("bin b.csv --x y --y x --range=0,1,0,1 -o swapped.segpart").err.count("--range"), 0);
        VERIFY_CONTAINS(
            run("merge a.segpart swapped.segpart").err,
            "swapped.segpart has other columns than the parts before it: x is 'y', not 'x'; y is");
    }

    void refuses_data() {
        QTest::addColumn<QString>("message");
        QTest::newRow("segscope bin b.csv --range=0,2,0,1 -o b.segpart; segscope merge a.segpart b.segpart")
            << "b.segpart: it is on a different grid";
        QTest::newRow("head -c 400 a.segpart > b.segpart; segscope merge a.segpart b.segpart")
            << "b.segpart: it is damaged";
        QTest::newRow("segscope merge a.segpart a.csv") << "a.csv: it is no partial result";
        QTest::newRow("segscope merge a.segpart absent.segpart") << "absent.segpart: cannot read it";
        QTest::newRow("segscope merge a.segpart a.segpart") << "a.segpart: it is given twice";
        QTest::newRow("ln -f a.segpart link; segscope merge ./a.segpart link")
            << "link: it is given twice (also as ./a.segpart)";
        QTest::newRow("segscope merge a.segpart -o a.segpart") << "it is the input file";
        QTest::newRow("segscope bin a.segpart --bins 4") << "--bins cannot change partial results";
        QTest::newRow("segscope bin --engine gpu --kernel id-clamp -o b.segpart")
            << "a partial result must be exact";
        QTest::newRow("segscope audit --ids i.json:i --observed i.json:i -o b.segpart")
            << "an audit of ids has no partial result";
        QTest::newRow("segscope bin --ids i.json:i --data i.json:i --segments 4 -o 1.segpart; "
                      "segscope bin --ids i.json:i --data i.json:d --segments 2 -o 2.segpart; "
                      "segscope merge 1.segpart 2.segpart")
            << "2.segpart: it holds a sum over ids with 2 values each";
        QTest::newRow("segscope merge") << "PART is required";
    }

    void refuses() {
        QFETCH(const QString, message);
        scratch_.write("old.npy", "precious");
        const Run refused = test::runInShell(scratch_, QString(QTest::currentDataTag()) + " -o old.npy");
        VERIFY_CONTAINS(refused.err, message);
        QCOMPARE(refused.status, 2);
        QCOMPARE(scratch_.read("old.npy"), "precious");
    }
};

QTEST_GUILESS_MAIN(MergeCommandTest)
#include "merge_command_test.moc"
