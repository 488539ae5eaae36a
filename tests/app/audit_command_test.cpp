#include "tests/support/checks.h"
#include "tests/support/program.h"

#include <QImage>
#include <QJsonArray>

using namespace segscope;
using test::npyOf;
using test::Run;

class AuditCommandTest : public QObject {
    Q_OBJECT

    /// With no GPU, which an audit must not need.
    [[nodiscard]] Run audit(const QString& arguments) const {
        return test::runProgram(*scratch_, "audit " + arguments, test::Drivers::Hidden);
    }

    std::unique_ptr<test::Scratch> scratch_;

private Q_SLOTS:
    void init() {
        scratch_ = std::make_unique<test::Scratch>();
        scratch_->write("ids.npy", npyOf<std::int16_t>("<i2", "(8,)", {0, 5, 1, -1, 1, 2, 1, 3}));
        scratch_->write("right.npy", npyOf<std::uint8_t>("|u1", "(4,)", {1, 3, 1, 1}));
        scratch_->write("points.csv", "x,y\n0,0\n0.2,0.9\n0.2,0.8\n1,1\n0.9,0.1\n0.1,0.7\n");
    }

    void takesArraysAsTheyWereDumped_data() {
        QTest::addColumn<std::string>("file");
        QTest::newRow("uint64") << npyOf<std::uint64_t>("<u8", "(4,)", {1, 3, 1, 1});
        QTest::newRow("big-endian uint16")
            << npyOf<std::uint16_t>(">u2", "(4,)", {0x100, 0x300, 0x100, 0x100});
        QTest::newRow("float16") << npyOf<std::uint16_t>("<f2", "(4, 1)", {0x3c00, 0x4200, 0x3c00, 0x3c00});
        QTest::newRow("bfloat16") << npyOf<std::uint16_t>("<V2", "(1, 4)", {0x3f80, 0x4040, 0x3f80, 0x3f80});
        QTest::newRow("Fortran int8") << npyOf<std::int8_t>("|i1", "(2, 2)", {1, 1, 3, 1}, true);
    }
    void takesArraysAsTheyWereDumped() {
        QFETCH(const std::string, file);
        scratch_->write("out.npy", file);
        const Run run = audit("--ids ids.npy --observed out.npy --json");
        QCOMPARE(run.err, "");
        QCOMPARE(run.status, 0);
        QCOMPARE(run.at("verdict"), "match");
        QCOMPARE(run.at("reference.ledger.bad_id"), 2);
        QCOMPARE(run.at("observed.total"), 6);
        QCOMPARE(run.at("diagnosis"), QJsonArray());
    }

    void explainsAndExports() {
        scratch_->write("out.npy", npyOf<float>("<f4", "(4,)", {2, 3, 1, 2}));
        const Run run = audit(
            "--ids ids.npy --observed out.npy --lost-rows rows.csv -o reference.npy -o figure.png --json");
        QCOMPARE(run.status, 1);
        QCOMPARE(run.at("diagnosis.0.cause"), "id-clamp");
        QCOMPARE(run.at("observed.ledger.unaccounted"), -2);
        QCOMPARE(run.at("observed.dtype"), "float32");
        QCOMPARE(run.at("difference.surplus"), 2);
        QCOMPARE(scratch_->read("rows.csv"),
                 "row,fate,id,value,reference_bin,observed_bin\n1,admitted,5,1,,3\n3,admitted,-1,1,,0\n");
        QCOMPARE(scratch_->read("reference.npy"), npyOf<std::int64_t>("<i8", "(4,)", {1, 3, 1, 1}));
        VERIFY_CONTAINS(QImage(scratch_->folder() + "/figure.png").text("Title"), "invented 2");
        VERIFY_CONTAINS(audit("--ids ids.npy --observed out.npy").out, "Cause: id-clamp (exact)");
    }

    void auditsPoints() {
        scratch_->write("out.npy", npyOf<double>("<f8", "(2, 2)", {1, 3, 1, 1}));
        QCOMPARE(audit("points.csv --observed out.npy --range=0,1,0,1").status, 0);
        QCOMPARE(audit("points.csv --observed right.npy").status, 0);

        scratch_->write("out.npy", npyOf<double>("<f8", "(2, 2)", {1, 3, 1, 0}));
        const Run run = audit("points.csv --observed out.npy --range=0,1,0,1 --lost-rows rows.csv --json");
        QCOMPARE(run.at("diagnosis.0.cause"), "open-upper-edge");
        VERIFY_CONTAINS(QString::fromStdString(scratch_->read("rows.csv")), "\n3,lost,1,1,1,1,1,,\n");
    }

    void takesIdsInEachLibrarysShape() {
        scratch_->write("data.npy", npyOf<float>("<f4", "(3, 2)", {1, 2, 3, 4, 5, 6}));
        scratch_->write("out.npy", npyOf<float>("<f4", "(2, 2)", {3, 4, 6, 8}));
        for (const std::string& ids :
             {npyOf<int>("<i4", "(3, 1)", {1, 0, 1}), npyOf<int>("<i4", "(3, 2)", {1, 1, 0, 0, 1, 1})}) {
            scratch_->write("ids.npy", ids);
            QCOMPARE(audit("--ids ids.npy --data data.npy --observed out.npy").status, 0);
        }
    }

    void shortDataIsAFinding() {
        scratch_->write("data.npy", npyOf<float>("<f4", "(3,)", {1.5, 2, 4}));
        scratch_->write("out.npy", npyOf<float>("<f4", "(4,)", {1.5, 4, 0, 0}));
        const Run run = audit("--ids ids.npy --data data.npy --observed out.npy --json");
        QCOMPARE(run.status, 1);
        QCOMPARE(run.at("diagnosis.0.cause"), "short-data");
        QCOMPARE(run.at("reference.ledger.no_value"), 5);
        QCOMPARE(run.at("reference.total"), 5.5);
    }

    void notesHonestRounding() {
        scratch_->write("data.npy", npyOf("<f4", "(8,)", std::vector(8, 0.1F)));
        scratch_->write("out.npy", npyOf<float>("<f4", "(4,)", {0.1F, 0.1F + 0.1F + 0.1F, 0.1F, 0.1F}));
        const QString arguments = "--ids ids.npy --data data.npy --observed out.npy ";
        VERIFY_CONTAINS(audit(arguments).out,
                        "1 bin differs only by float32 rounding. The largest error is 7.45e-09, at [1]");
        QCOMPARE(audit(arguments + "--json").at("tolerated.bins"), 1);
        QCOMPARE(audit(arguments + "--atol 1e-9").status, 1);
    }

    void refusesClearly_data() {
        QTest::addColumn<QString>("message");
        QTest::newRow("--ids ids.npy") << "needs the output to judge";
        QTest::newRow("--observed right.npy") << "--indices, or a FILE";
        QTest::newRow("--ids ids.npy --observed right.npy --segments 5")
            << "right.npy: its shape is (4,), and must have 1 element for each of 5 segments";
        QTest::newRow("--ids ids.npy --observed absent.npy") << "absent.npy";
        QTest::newRow("--ids ids.npy --observed right.npy --exact --rtol 1")
            << "--rtol cannot go with --exact";
        QTest::newRow("--ids ids.npy --observed right.npy --atol=-1") << "--atol: '-1' is not";
        QTest::newRow("--ids ids.npy --observed right.npy -o right.npy") << "it is the input file";
        QTest::newRow("points.csv --observed ids.npy") << "give them with --bins";
        QTest::newRow("points.csv --observed right.npy --bins 3") << "needs 9 elements";
    }
    void refusesClearly() {
        QFETCH(const QString, message);
        const Run run = audit(QTest::currentDataTag());
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, message);
    }
};

QTEST_GUILESS_MAIN(AuditCommandTest)
#include "audit_command_test.moc"
