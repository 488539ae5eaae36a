#include "tests/support/checks.h"
#include "tests/support/program.h"

#include <QImage>
#include <QJsonArray>
#include <QJsonObject>

using namespace segscope;

using test::Drivers;
using test::npyOf;
using test::Run;

/// Runs the built program, with no display.
class CommandLineTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Run run(const QString& arguments, Drivers drivers = Drivers::Present) const {
        return test::runProgram(*scratch_, arguments, drivers);
    }

    static void addBackends() {
        QTest::addColumn<QString>("backend");
        QTest::newRow("vulkan") << "vulkan";
        QTest::newRow("opengl") << "opengl";
    }

    std::unique_ptr<test::Scratch> scratch_;

private Q_SLOTS:
    void init() { scratch_ = std::make_unique<test::Scratch>(); }

    void reproducesTheOriginalFailure_data() { addBackends(); }
    void reproducesTheOriginalFailure() {
        QFETCH(const QString, backend);
        const Run original = run("bin --scenario short-data --json --backend " + backend);
        QCOMPARE(original.status, 1);
        QCOMPARE(original.err, "");
        QCOMPARE(original.at("schema"), 1);
        QCOMPARE(original.at("verdict"), "mismatch");
        QCOMPARE(original.at("reference.total"), 1'000'000);
        QCOMPARE(original.at("reference.ledger.unaccounted"), 0);
        QCOMPARE(original.at("observed.total"), 65'536);
        QCOMPARE(original.at("observed.backend"), backend);
        QCOMPARE(original.at("observed.ledger.input"), 1'000'000);
        QCOMPARE(original.at("observed.ledger.unaccounted"), 934'464);
        QCOMPARE(original.at("difference.missing"), 934'464);
        QCOMPARE(original.at("difference.surplus"), 0);
        QCOMPARE(original.at("diagnosis.0.cause"), "short-data");
        QCOMPARE(original.at("diagnosis.0.confidence"), "exact");

        const Run plane = run("bin --kernel short-data --bins 298 --range=-7,7,-7,7 --backend " + backend);
        QCOMPARE(plane.status, 1);
        VERIFY_CONTAINS(plane.out, "88,804");
        VERIFY_CONTAINS(plane.out, "The GPU dropped 911,196 of 1,000,000 contributions (91.1%)");

        const Run mended = run("bin --scenario short-data --kernel exact --json --backend " + backend);
        QCOMPARE(mended.status, 0);
        QCOMPARE(mended.at("verdict"), "match");
        QCOMPARE(mended.at("difference.bins"), 0);
    }

    void fitsTheDistribution() {
        const Run result =
            run("bin --engine cpu --json --samples 2e6 --seed 9 --mean -5,1e3 --sigma 2,0.5 --rho -0.6");
        QCOMPARE(result.at("verdict"), "unchecked");
        QVERIFY(result.at("observed").isUndefined() && result.at("difference").isUndefined());
        QCOMPARE(result.at("grid.range"), (QJsonArray{-13, 3, 998, 1002}));
        for (const auto& [member, expected] : {std::pair{"mean.0", -5.0},
                                               {"mean.1", 1000},
                                               {"covariance.0.0", 4},
                                               {"covariance.0.1", -0.6},
                                               {"covariance.1.1", 0.25}}) {
            QCOMPARE_LT(std::abs(result.at(QString("reference.fit.") + member).toDouble() - expected), 0.02);
        }
    }

    void countsPast32BitsInOneBin() {
        const Run result = run("bin --engine cpu --json --samples 4.3e9 --bins 1 --range=-9,9,-9,9");
        VERIFY_CONTAINS(result.out, "\"total\": 4300000000");
    }

    void exportsAFile() {
        scratch_->write("in put.csv", "name,<b>lat</b>,lon\na,0,0\nb,3,0\nc,3,0\nd,1.5,2\ne,NA,1\n");
        const Run result =
            run(R"(bin -o map.PNG -o map.npy "in put.csv" --x LON --y <b>lat</b> --bins 2x3 --json)");
        QCOMPARE(result.status, 0);
        QCOMPARE(result.at("source.y.name"), "<b>lat</b>");
        QCOMPARE(result.at("observed.ledger.not_finite"), 1);
        QCOMPARE(scratch_->read("map.npy"),
                 npyOf("<i8", "(2, 3)", std::vector<std::int64_t>{1, 0, 2, 0, 1, 0}));
        QCOMPARE(QImage(scratch_->folder() + "/map.PNG").text("Title"), "CPU and GPU agree in every bin");
        QCOMPARE(scratch_->names(), (QStringList{"in put.csv", "map.npy", "map.PNG"}));
    }

    void sumsWeights() {
        scratch_->write("a.csv", "w,x,y\n1e300,0,0\n0.25,0,0\n-1e300,0,0\nNA,9,9\n2,1,1\n");
        const Run result = run("bin a.csv --weight W --bins 1x2 --json -o sums.npy");
        QCOMPARE(result.status, 0);
        QCOMPARE(result.at("reduce"), "sum");
        QCOMPARE(result.at("observed.total"), 2.25);
        QCOMPARE(result.at("observed.ledger.binned"), 4);
        QCOMPARE(result.at("observed.ledger.weight.input"), 2.25);
        QCOMPARE(scratch_->read("sums.npy"), npyOf("<f8", "(1, 2)", std::vector{0.25, 2.0}));
        VERIFY_CONTAINS(run("bin a.csv --reduce MAX").err, "a max needs weights");
    }

    void runsAnOperator() {
        scratch_->write("d.npy", npyOf("<f4", "(5,)", std::vector<float>{1, 2, 4, 8, 16}));
        scratch_->write("i.npy", npyOf("<i8", "(5,)", std::vector<std::int64_t>{3, -1, 4, 3, 0}));
        const QString sum = "op unsorted-segment-sum --data d.npy --ids i.npy --segments 4 ";
        const Run result = run(sum + "--bad-indices IGNORE --shape 2,2 -o o.npy -o o.png --json");
        QCOMPARE(result.status, 0);
        QCOMPARE(result.at("verdict"), "match");
        QCOMPARE(result.at("observed.total"), 25);
        QCOMPARE(result.at("observed.ledger.bad_id"), 2);
        VERIFY_CONTAINS(result.err, "dropped 1 negative id");
        VERIFY_CONTAINS(result.err, "ids[2] = 4");
        QCOMPARE(scratch_->read("o.npy"), npyOf("<f4", "(4,)", std::vector<float>{16, 0, 0, 9}));
        QCOMPARE(QImage(scratch_->folder() + "/o.png").text("Title"), "CPU and GPU agree in every bit");

        VERIFY_CONTAINS(run(sum + "--engine gpu").out, "[16, 0, 0, 9]");
        for (const auto& [flags, message] :
             {std::pair{"", "1 of 5 ids is out of range for shape (4,); the first is ids[2] = 4"},
              {"--engine gpu --bad-indices error", "the first is ids[2] = 4"},
              {"--bad-indices clip", "choose from default, error, ignore"},
              {"--edges d.npy", "and not --edges"},
              {"-o flat.png", "needs a 2D result"},
              {"--shape 3,2", "whose product is 4"},
              {"-o i.npy", "it is the input file"}}) {
            const Run refused = run(sum + flags);
            QCOMPARE(refused.status, 2);
            VERIFY_CONTAINS(refused.err, message);
        }
    }

    void idsStayIds_data() { addBackends(); }

    void idsStayIds() {
        QFETCH(const QString, backend);
        const auto binned = [&](const QString& flags) {
            return run("bin --ids i.npy --segments 16 -o out.npz --json --backend " + backend + ' ' + flags);
        };
        scratch_->write("i.npy", npyOf<std::int64_t>("<i8", "(7,)",
                                                     {7, 16, 17, 18, 23, -3, (std::int64_t{1} << 32U) + 5}));
        const Run clamped = binned("--kernel id-clamp --lost-rows rows.csv");
        QCOMPARE(clamped.at("diagnosis.0.cause"), "id-clamp");
        QCOMPARE(clamped.at("difference.worst.bin.1"), 3);
        VERIFY_CONTAINS(run("bin --ids i.npy --segments 16 --kernel id-clamp").out,
                        "The worst is [15], with 5");
        QCOMPARE(
            scratch_->read("rows.csv"),
            "row,fate,id,value,reference_bin,observed_bin\n1,admitted,16,1,,15\n2,admitted,17,1,,15\n"
            "3,admitted,18,1,,15\n4,admitted,23,1,,15\n5,admitted,-3,1,,0\n6,admitted,4294967301,1,,15\n");
        QCOMPARE(binned("--kernel id-modulo --lost-rows rows.csv").at("diagnosis.0.cause"), "id-modulo");
        QVERIFY(scratch_->read("rows.csv").ends_with("\n4,admitted,23,1,,7\n6,admitted,4294967301,1,,5\n"));
        QCOMPARE(binned("--kernel transposed --bins 2x8 --lost-rows rows.csv").at("diagnosis.0.cause"),
                 "transposed");
        QVERIFY(scratch_->read("rows.csv").ends_with("\n0,moved,7,1,7,14\n"));

        // A heatmap skips what is not finite, whatever its id.
        scratch_->write("d.txt", "nan\n1\ninf\n2\n4\n8\n16\n");
        const Run weighed = binned("--data d.txt");
        QCOMPARE(weighed.at("verdict"), "match");
        QCOMPARE(weighed.at("observed.ledger.not_finite"), 2);
        QCOMPARE(weighed.at("observed.ledger.bad_id"), 5);
        QCOMPARE(weighed.at("observed.ledger.weight.input"), 31);
    }

    void theGpuAloneExportsItsOwnGrid() {
        const Run result = run("bin --engine gpu --kernel short-data --bins 1 --samples 100 -o g.npy --json");
        QCOMPARE(result.status, 0);
        QVERIFY(result.at("reference").isUndefined());
        QCOMPARE(result.at("observed.ledger.unaccounted"), 99);
        QCOMPARE(scratch_->read("g.npy").substr(128), std::string("\1\0\0\0\0\0\0\0", 8));
    }

    void theReportNamesTheVariant() {
        QCOMPARE(run("bin --samples 1000 --json").at("observed.variant"), "direct");
        QCOMPARE(run("bin --samples 1000 --kernel short-data --json").at("observed.variant"), "staged");
    }

    void benchTimesOtherReductionsOfIds() {
        scratch_->write("a.csv", "id,value\n0,1.5\n1,2.5\n0,-3\n");
        const QString bench =
            "bench --ids a.csv:id --data a.csv:value --segments 2 --runs 1 --json --reduce ";
        for (const QString& reduce : QStringList{"sum", "mean", "min", "max"}) {
            const Run timed = run(bench + reduce);
            QCOMPARE(timed.at("verdict"), "pass");
            QCOMPARE(timed.at("results.0.work"), "segment-" + reduce);
        }
        VERIFY_CONTAINS(run(bench + "count").err, "a sum, a mean, a minimum or a maximum");
    }

    void benchTimesEveryVariantAndStage() {
        const Run bench = run("bench --samples 3000 --runs 1 --bins 8 --json");
        QCOMPARE(bench.status, 0);
        QCOMPARE(bench.at("verdict"), "pass");
        QStringList timed;
        for (const QJsonValueRef value : bench.at("results").toArray()) {
            const QJsonObject row = value.toObject();
            timed.append(QString("%1 %2 %3%4 %5")
                             .arg(row["work"].toString(), row["engine"].toString(), row["variant"].toString(),
                                  row["kept"].toBool() ? " kept" : "", row["stage"].toString()));
        }
        for (const char* expected :
             {"generated cpu  generate", "generated gpu staged generate", "float64 gpu shared upload",
              "float32-sum gpu direct kept bin", "one-bin gpu staged read back", "segment-sum cpu  all",
              "segment-sum gpu shared kept bin", "float32 gpu packed kept host",
              "float64-sum gpu atomic64 kept all"}) {
            QVERIFY2(timed.contains(expected), expected);
        }
        QVERIFY(!timed.contains("float64 gpu shared kept upload"));

        std::ignore = run("bin --samples 10 --kernel race -o race.segscope");
        VERIFY_CONTAINS(run("bench race.segscope").err, "only the exact kernel");
    }

    void refusesBadInput_data() {
        QTest::addColumn<QString>("message");
        const auto add = [](const char* arguments, const char* message) {
            QTest::newRow(arguments) << message;
        };
        add("bin --bins 0", "at least one bin");
        add("bin --bins 8193", "limit of 67,108,864");
        add("bin --samples 1.1e12", "limit of 1,000,000,000,000");
        add("bin --samples many", "--samples: 'many'");
        add("bin --range=1,0,0,1", "reversed");
        add("bin --range=0,1,0,inf", "not finite");
        add("bin --sigma 1,0", "sigma of y");
        add("bin --rho -1", "rho");
        add("bin --kernel fast", "choose from exact, short-data");
        add("bin --backend null", "no backend 'null'");
        add("bin --scenario short-data --bins 9", "--bins cannot");
        add("bin --x lon", "--x needs a FILE");
        add("bin bad.csv --seed 1", "--seed is for generated samples");
        add("bin bad.csv --strict -o old.npy", "bad.csv: line 3, column 'y': 'z' is not a number");
        add("bin old.npy -o ./old.npy", "it is the input file");
        add("bin --samples 1e12 -o a.gif", "a.gif: cannot write it");
        add("bin --samples 1e12 -o old.npy -o absent/a.png", "absent/a.png: cannot write it");
        add("bin --reduce mean", "needs weights");
        add("op", "unsorted-segment-sum, ");
        add("op lower-bound --data old.npy", "old.npy: byte 0");
        add("bench --work all", "choose from generated");
        add("bench --runs 0", "at least 1");
        add("bin --colour", "--colour");
        add("bim", "no such file or command");
        add("--seed 1", "no display");
    }

    void refusesBadInput() {
        QFETCH(const QString, message);
        scratch_->write("bad.csv", "x,y\n1,2\n3,z\n");
        scratch_->write("old.npy", "precious");
        const Run result = run(QTest::currentDataTag());
        QCOMPARE(result.status, 2);
        QCOMPARE(result.out, "");
        VERIFY_CONTAINS(result.err, message);
        QCOMPARE(scratch_->read("old.npy"), "precious");
        QCOMPARE(scratch_->names(), (QStringList{"bad.csv", "old.npy"}));
    }

    void aMissingGpuIsReported() {
        for (const char* arguments :
             {"bin --backend metal", "bin --backend vulkan --device 99", "self-test --backend d3d12"}) {
            QCOMPARE(run(arguments).status, 3);
        }
        const Run bin = run("bin --samples 1e12", Drivers::Hidden);
        QCOMPARE(bin.status, 3);
        QVERIFY2(bin.err.startsWith("segscope: Vulkan: no Vulkan driver"), qPrintable(bin.err));
        VERIFY_CONTAINS(bin.err, "--engine cpu");
        QCOMPARE(run("self-test", Drivers::Hidden).status, 3);
        QCOMPARE(run("bin --engine cpu", Drivers::Hidden).status, 0);
        VERIFY_CONTAINS(run("devices", Drivers::Hidden).out, "no EGL driver");
    }

    void theSelfTestPassesOnBothBackends() {
        const Run result = run("--self-test --json");
        QVERIFY2(result.status == 0, qPrintable(result.out));
        QCOMPARE(result.at("failed"), 0);
        QCOMPARE(result.at("unavailable"), QJsonArray());
        const QJsonArray checks = result.at("checks").toArray();
        QCOMPARE(checks.first()["backend"], "vulkan");
        QCOMPARE(checks.last()["backend"], "opengl");
    }

    void theSelfTestFailsAFaultyKernel() {
        const Run result = run("self-test --kernel short-data --backend vulkan");
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.out, "ok    one sample");
        VERIFY_CONTAINS(result.out, "FAIL  all in one bin. The GPU dropped 234,464 of 300,000");
    }

    void describesItself() {
        VERIFY_CONTAINS(run("--help").out, "self-test");
        VERIFY_CONTAINS(run("bin --help").out, "--output");
        QVERIFY(run("--version").out.startsWith("segscope 0."));
        const Run devices = run("devices --json");
        QCOMPARE(devices.at("backends.0.backend"), "vulkan");
        QCOMPARE_GE(devices.at("backends.0.devices.0.limits.workgroups").toInteger(), 65'535);
        QCOMPARE(devices.at("backends.1.devices.0.software"),
                 devices.at("backends.1.devices.0.device").toString().contains("llvmpipe"));
    }
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
