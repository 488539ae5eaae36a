#include "tests/support/checks.h"
#include "tests/support/program.h"

#include <QJsonArray>

using namespace segscope;
using test::npyOf;
using test::Run;

namespace {

std::string safetensorsOf(const std::string& header, std::string_view data) {
    const std::uint64_t length = header.size();
    return std::string(reinterpret_cast<const char*>(&length), sizeof length) + header + std::string(data);
}

template <class T>
std::string bytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

} // namespace

class ScatterCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Run run(const QString& arguments) const { return test::runProgram(*scratch_, arguments); }
    [[nodiscard]] QString read(std::string_view name) const {
        return QString::fromStdString(scratch_->read(name));
    }

    std::unique_ptr<test::Scratch> scratch_;

private Q_SLOTS:
    void init() {
        scratch_ = std::make_unique<test::Scratch>();
        scratch_->write("a.json", R"({"ids": [0, 1, 0, 2, 1, 2], "offsets": [0, 2, 4, 6],
            "data": [[1.1, 2.3], [3.7, 4.1], [5.3, 6.7], [7.9, 8.3], [9.7, 1.3], [2.9, 3.1]],
            "right": [[6.4, 9.0], [13.4, 5.4], [10.8, 11.4]],
            "lost": [[6.4, 9.0], [3.7, 4.1], [10.8, 11.4]],
            "twice": [[6.4, 9.0], [13.4, 5.4], [18.7, 19.7]],
            "partly": [[6.4, 9.0], [13.4, 4.1], [10.8, 11.4]]})");
        scratch_->write("points.csv", "x,y,v\n0.5,0.5,1\n0.5,0.5,3\n2.5,1.5,5\n-1,0.5,7\n9,9,9\n");
    }

    void listsRowsAndNotValues() {
        const QString audit =
            "audit --ids a.json:ids --data a.json:data --lost-rows rows.csv --observed a.json:";
        const QString header = "row,fate,id,column,value,reference_bin,observed_bin\n";
        const Run lost = run(audit + "lost");
        VERIFY_CONTAINS(lost.out, "dropped 1 of 6 rows");
        VERIFY_CONTAINS(lost.out, "Row 4 was lost");
        VERIFY_CONTAINS(lost.out, "3 segments × 2 features");
        QCOMPARE(read("rows.csv"), header + "4,lost,1,,,1,\n");
        QCOMPARE(run(audit + "twice --json").at("diagnosis.0.cause"), "rows-repeated");
        QCOMPARE(read("rows.csv"), header + "3,repeated,2,,,2,2\n");
        VERIFY_CONTAINS(run(audit + "partly").out, "dropped 1 of 12 values");
        QCOMPARE(read("rows.csv"), header + "4,lost,1,1,1.3,1,\n");
        QCOMPARE(run(audit + "right --json").at("sensitivity"), 0);
    }

    void writesABugReport() {
        scratch_->write("`<b>.json", scratch_->read("a.json"));
        QCOMPARE(run("audit --ids `<b>.json:ids --data a.json:data --observed a.json:lost -o bug.md").status,
                 1);
        for (const char* part :
             {"## The audited program dropped 1 of 6 rows", "**Cause: rows-skipped (exact)**",
              "| 4 | lost | 1 | all | 1 | none |", "- Version: segscope ", "- Device: none",
              "`` 6 rows of 2 values, ids `<b>.json:ids, data a.json:data ``",
              "```sh\nsegscope audit --ids '`<b>.json:ids'"}) {
            VERIFY_CONTAINS(read("bug.md"), part);
        }
        QCOMPARE(run("bin --kernel dropped-tail --samples 1000 -o bug.md").status, 1);
        VERIFY_CONTAINS(read("bug.md"), "kernel dropped-tail`");
    }

    void savesEveryOption() {
        const QString options =
            " --offsets a.json:offsets --data a.json:data --reduce max --dim 0 --initial=-2.5 "
            "--exclude-initial --factor 2 --ignore-id 1 --negative-ids wrap";
        scratch_->write("out.json", "[[7.4, 8.2], [-2.5, -2.5], [19.4, 6.2]]");
        QCOMPARE(run("audit --observed out.json --accumulator float32 --empty nan -o run.segscope" + options)
                     .status,
                 0);
        const Run again = run("audit run.segscope --json");
        QCOMPARE(again.at("verdict"), "match");
        QCOMPARE(again.at("reduce"), "max");
        QCOMPARE(again.at("reference.ledger.ignored"), 4);
        QCOMPARE(run("op scatter -o out.npy" + options).status, 0);
        QCOMPARE(scratch_->read("out.npy"),
                 npyOf<double>("<f8", "(3, 2)", {7.4, 8.2, -2.5, -2.5, 19.4, 6.2}));
    }

    void readsComplexAndBoolArrays() {
        scratch_->write("data.npy", npyOf<float>("<c8", "(6,)", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
        const std::string sums = npyOf<float>("<c8", "(3,)", {6, 8, 12, 14, 18, 20});
        scratch_->write("right.npy", sums);
        scratch_->write("real.npy", npyOf<float>("<c8", "(3,)", {6, 0, 12, 0, 18, 0}));
        QCOMPARE(run("audit --ids a.json:ids --data data.npy --observed right.npy").status, 0);
        VERIFY_CONTAINS(run("audit --ids a.json:ids --data data.npy --observed real.npy").out,
                        "The imaginary parts are never added");
        QCOMPARE(run("op scatter --ids a.json:ids --data data.npy -o out.npy").status, 0);
        QCOMPARE(scratch_->read("out.npy"), sums);

        scratch_->write("flags.npy", npyOf<std::uint8_t>("|b1", "(6,)", {1, 0, 1, 0, 0, 1}));
        scratch_->write("any.npy", npyOf<std::uint8_t>("|b1", "(4,)", {1, 0, 1, 0}));
        QCOMPARE(run("audit --ids a.json:ids --data flags.npy --observed any.npy").status, 0);
    }

    void readsSafetensors() {
        const std::string header =
            R"({"__metadata__": {"format": "pt"}, "ids": {"dtype": "I64", "shape": [3], "data_offsets": [0, 24]},
            "out": {"dtype": "BF16", "shape": [2], "data_offsets": [24, 28]}, "tiny": {"dtype": "F8_E4M3", "shape": [0], "data_offsets": [28, 28]}})";
        const std::string file = safetensorsOf(header, bytesOf<std::int64_t>({1, 0, 1}) +
                                                           bytesOf<std::uint16_t>({0x3f80, 0x4000}));
        scratch_->write("t.safetensors", file);
        const Run right = run("audit --ids t.safetensors:ids --observed t.safetensors:out --json");
        QCOMPARE(right.at("verdict"), "match");
        QCOMPARE(right.at("observed.dtype"), "bfloat16");
        VERIFY_CONTAINS(run("audit --ids t.safetensors:ids --observed t.safetensors:tiny").err, "F8_E4M3");
        for (const std::size_t length : {std::size_t{5}, std::size_t{40}, file.size() - 1}) {
            scratch_->write("cut.safetensors", file.substr(0, length));
            const Run cut = run("audit --ids cut.safetensors:ids --observed t.safetensors:out");
            QCOMPARE(cut.status, 2);
            VERIFY_CONTAINS(cut.err, "cut.safetensors:ids: ");
        }
        scratch_->write("t.pt", std::string("PK\3\4") + std::string(26, '\0') + "t/data.pkl");
        VERIFY_CONTAINS(run("audit --ids t.pt:ids --observed t.pt:out").err, "st.save_file(");
    }

    void auditsHistogramsAsTheyAreLaidOut() {
        const auto audit = [&](const std::string& output, const QString& options) {
            scratch_->write("out.json", output);
            return run("audit points.csv --range=0,3,0,2 --observed out.json --json " + options);
        };
        const std::string image = "[[4, NaN, NaN], [NaN, NaN, 5]]";
        QCOMPARE(audit(image, "--weight v --layout yx").status, 0);
        QCOMPARE(audit(image, "--weight v --layout yx --empty 0").status, 1);
        QCOMPARE(audit("[[2, NaN, NaN], [NaN, NaN, 5]]", "--weight v --layout yx --reduce mean").status, 0);
        QCOMPARE(audit("[[3, 1], [1, 1], [1, 5]]", "--weight v --reduce prod").status, 0);
        QCOMPARE(
            audit("[[3, 0, 0], [0, 0, 5]]", "--weight v --layout yx --reduce min").at("difference.worst.bin"),
            (QJsonArray{0, 0}));

        const std::string bordered = "[[0, 1, 0, 0], [0, 2, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, ";
        QCOMPARE(audit(bordered + "1]]", "--flow").status, 0);
        QCOMPARE(audit(bordered + "0]]", "--flow").at("difference.worst.bin"), (QJsonArray{4, 3}));
        QCOMPARE(audit("[[0, 0, 0], [1, 3, 0], [0, 0, 1]]", "--flow --layout yx").status, 0);
        VERIFY_CONTAINS(audit(bordered + "1]]", "--bins 3x2").err, "add --flow");
    }

    void saysWhenTheAccumulatorIsNarrowerThanClaimed() {
        std::vector<float> data(4000);
        std::vector<std::int32_t> ids(data.size());
        std::vector<_Float16> sums(40);
        for (std::size_t row = 0; row < data.size(); ++row) {
            ids[row] = static_cast<std::int32_t>(row % sums.size());
            data[row] = static_cast<_Float16>(std::sin(static_cast<double>(row * row)));
            sums[row % sums.size()] =
                static_cast<_Float16>(static_cast<float>(sums[row % sums.size()]) + data[row]);
        }
        scratch_->write("ids.bin", bytesOf(ids));
        scratch_->write("data.bin", bytesOf(data));
        scratch_->write("out.bin", bytesOf(sums));
        const QString audit =
            "audit --ids ids.bin:int32 --data data.bin:float32 --observed out.bin:float16 --json";
        QCOMPARE(run(audit).status, 0);
        QCOMPARE(run(audit + " --accumulator float32").at("diagnosis.0.cause"), "rounding");
    }
};

QTEST_GUILESS_MAIN(ScatterCommandTest)
#include "scatter_command_test.moc"
