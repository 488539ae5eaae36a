#include "tests/support/checks.h"
#include "tests/support/points.h"
#include "tests/support/program.h"

#include <QImage>
#include <QJsonArray>

using namespace segscope;

/// Runs the built program on questions: filters, axes, comparisons and figures.
class ExploringCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] test::Run run(const QString& arguments) const {
        return test::runInShell(scratch_, "segscope " + arguments);
    }
    [[nodiscard]] QString text(std::string_view name) const {
        return QString::fromStdString(scratch_.read(name));
    }
    [[nodiscard]] std::vector<double> array(const std::string& name) const {
        return numbersOf<double>(test::readArray(scratch_.path(name)).values);
    }

    using Numbers = std::vector<double>;
    test::Scratch scratch_;

private Q_SLOTS:
    void init() {
        scratch_.write(
            "a.csv",
            "cut,carat,price\nIdeal,1,10\nFair,2,-5\nIdeal,1,30\nGood,oops,1\nFair,3,1000\nIdeal,2,100\n");
        scratch_.write("b.csv", "price;carat;cut\n1;1;Best\n2;2;Ideal\n");
    }

    void aBoxOnAnIntegerAxisIncludesBothEnds() {
        scratch_.write("whole.csv", "x,y\n1,1\n2,1\n3,2\n3,1\n4,1\n5,3\n");
        const test::Run both = run("bin whole.csv --x-axis integer --y-axis integer --select 2,3,1,1 "
                                   "--versus-where 'x > 2' --engine cpu --json");
        QCOMPARE(both.at("selected"), 2);
        QCOMPARE(both.at("versus.selected"), 1);
    }

    void filteredRowsAreInTheLedgerAndTheRowsThatAreWritten() {
        const test::Run both = run("bin a.csv --x 'carat * 2' --y price --y-axis log --bins 1x2 --range "
                                   "auto,auto,10,100 --where 'price != 30' --json "
                                   "--rows rows.csv --skipped-rows skipped.csv -o out.npz -o run.segscope");
        QCOMPARE(both.at("verdict"), "match");
        for (const auto& [member, rows] : {std::pair{"input", 6},
                                           {"binned", 2},
                                           {"filtered", 1},
                                           {"outside_by_side.below_y", 1},
                                           {"bad_cell", 1},
                                           {"unaccounted", 0}}) {
            QCOMPARE(both.at(QString("reference.ledger.") + member), rows);
            QCOMPARE(both.at(QString("observed.ledger.") + member), rows);
        }
        QCOMPARE(text("rows.csv"), "cut,carat,price\nIdeal,1,10\nIdeal,2,100\n");
        VERIFY_CONTAINS(text("skipped.csv"),
                        "\"a.csv\",3,1,below_y,4,-5,,\n\"a.csv\",4,2,filtered,,,,\n\"a.csv\",5,3,bad_cell,");
        QCOMPARE(run("bin run.segscope --json").at("reference.ledger"), both.at("reference.ledger"));
        QCOMPARE(run("bin run.segscope --select 3,9,-inf,inf --rows rows.csv --json").at("selected"), 1);
        QCOMPARE(text("rows.csv"), "cut,carat,price\nIdeal,2,100\n");
    }

    void lostRowsKeepTheirPlacesInTheFile() {
        QCOMPARE(run("bin a.csv --x price --y none --bins 1 --where 'price > 10' --kernel overwrite "
                     "--lost-rows lost.csv")
                     .status,
                 1);
        QVERIFY2(!text("lost.csv").contains("\n0,") && text("lost.csv").contains("\n4,lost,1000,"),
                 qPrintable(text("lost.csv")));
    }

    void bothEnginesGiveDeviationsOnCategoriesAndEdges() {
        scratch_.write("edges.npy", test::npyOf<double>("<f8", "(3,)", {0, 1.5, 3}));
        for (const QString backend : {"vulkan", "opengl"}) {
            const test::Run both = run("bin a.csv --x cut --y carat --y-edges edges.npy --weight price "
                                       "--reduce std --json -o out.npz -o bins.csv --backend " +
                                       backend);
            QCOMPARE(both.at("verdict"), "match");
            QCOMPARE(both.at("grid.axes.0.categories"), QJsonArray({"Fair", "Ideal"}));
            const Numbers found = array("out.npz:observed");
            QVERIFY(std::isnan(found[0]));
            QCOMPARE(Numbers(found.begin() + 1, found.end()), (Numbers{502.5, 10, 0}));
            VERIFY_CONTAINS(text("bins.csv"), ",x_category\n0,0,-0.5,0.5,0,1.5,");
        }
        VERIFY_CONTAINS(run("bin a.csv --weight price --reduce std -o a.segpart").err, "no partial result");
    }

    void twoDataSetsShareAGridAndMayDiffer() {
        const test::Run files = run("bin a.csv --versus b.csv --x cut --y none -o out.npz -o out.png");
        QCOMPARE(files.status, 0);
        QCOMPARE(array("out.npz:reference"), (Numbers{0, 2, 1, 3}));
        QCOMPARE(array("out.npz:versus"), (Numbers{1, 0, 0, 1}));
        VERIFY_CONTAINS(files.out,
                        "‘b.csv’ has 4 fewer rows than ‘a.csv’.\nIt has more rows in 1 bin, and fewer in 3.");
        QVERIFY(!files.out.contains("dropped"));

        const test::Run filters = run(
            "bin a.csv --x price --y none --bins 2 --where 'price < 20' --versus-where 'price > 20' --json");
        QCOMPARE(filters.at("grid.range"), QJsonArray({-5, 1000, -0.5, 0.5}));
        QCOMPARE(filters.at("versus.observed.ledger.filtered"), 3);
        // Only the second has a bin with two rows, for this kernel to lose one.
        const test::Run faulty = run("bin a.csv --x price --y none --bins 2 --where 'price < 0' "
                                     "--versus-where 'price > 20' --kernel overwrite");
        QCOMPARE(faulty.status, 1);
        VERIFY_CONTAINS(faulty.out, "That is in ‘price > 20’");
    }

    void partsKeepTheirAxesAndTheirFilteredRows() {
        const QString grid = " --x carat --x-axis integer --y price --y-axis log --range 1,3,1,1000 --bins 3 "
                             "--where 'price != 30' --engine cpu";
        QCOMPARE(run("bin a.csv -o a.segpart" + grid).status + run("bin b.csv -o b.segpart" + grid).status,
                 0);
        QCOMPARE(run("merge a.segpart b.segpart --json -o out.npz").at("reference.ledger.filtered"), 1);
        QCOMPARE(array("out.npz:reference"), (Numbers{1, 1, 0, 1, 0, 1, 0, 0, 1}));
        QCOMPARE(array("out.npz:y_edges"), (Numbers{1, 10, 100, 1000}));

        QCOMPARE(run("bin a.csv --x cut --y none -o a.segpart").status +
                     run("bin b.csv --x cut --y none -o b.segpart").status,
                 0);
        VERIFY_CONTAINS(run("merge a.segpart b.segpart").err, "among the categories 'Best, Ideal'");
    }

    void aPaperHasItsTrueSizeAndNoVerdict() {
        QCOMPARE(run("bin a.csv --style paper --size 3.5x4in --dpi 200 --font-size 9 --x-label 'M_G' "
                     "--contours -o a.png -o a.svg -o a.pdf")
                     .status,
                 0);
        const QImage image(scratch_.folder() + "/a.png");
        QCOMPARE(image.size(), QSize(700, 800));
        QCOMPARE(qRound(image.dotsPerMeterX() * 0.0254), 200);
        VERIFY_CONTAINS(text("a.pdf"), "/MediaBox [0 0 252.000000 288.000000]");
        // The view box counts tenths of a point.
        VERIFY_CONTAINS(text("a.svg"), "width=\"88.9mm\" height=\"101.6mm\"\n viewBox=\"0 0 2520 2880\"");
        VERIFY_CONTAINS(text("a.svg"), "font-size=\"90\"");
        QVERIFY(!text("a.svg").contains("agree") && !text("a.svg").contains("llvmpipe"));
        VERIFY_CONTAINS(run("bin a.csv --style paper --size 1x1in --font-size 30 -o a.png").err,
                        "make --size larger");
    }

    void describesTheColumnsOfAnExample() {
        QCOMPARE(run("example stars").status, 0);
        const test::Run stars = run("columns stars.csv --json");
        QCOMPARE(stars.at("rows"), 300'000);
        QCOMPARE(stars.at("columns.0.range"), QJsonArray({1'000'001, 1'300'000}));
        VERIFY_CONTAINS(run("columns a.csv").out, "carat   integer            0  1 to 3, and 1 cell of text");
    }

    void aSignedNanIsMissingLikeAnyOther() {
        scratch_.write("n.csv", "x,y\n-nan,1\n+NaN,2\n-nan(ind),3\nnan,4\n1.5,5\n");
        QCOMPARE(run("columns n.csv --json").at("columns.0.missing"), 4);
        QCOMPARE(run("bin n.csv --json").at("reference.ledger.not_finite"), 4);
    }
};

QTEST_GUILESS_MAIN(ExploringCommandTest)
#include "exploring_command_test.moc"
