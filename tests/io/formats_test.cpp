#include "core/io/arrays.h"
#include "core/io/npz.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"
#include "tests/support/points.h"
#include "tests/support/scratch.h"

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/io/compressed.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/writer.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>

#include <random>

using namespace segscope;

namespace {

using Compression = arrow::Compression;

struct Field {
    std::string name;
    std::shared_ptr<arrow::DataType> type;
    std::string json;
};

std::shared_ptr<arrow::Table> tableOf(const std::vector<Field>& fields) {
    arrow::FieldVector schema;
    arrow::ArrayVector arrays;
    for (const Field& field : fields) {
        schema.push_back(arrow::field(field.name, field.type));
        const auto* runs = dynamic_cast<const arrow::RunEndEncodedType*>(field.type.get());
        arrays.push_back(
            arrow::json::ArrayFromJSONString(runs != nullptr ? runs->value_type() : field.type, field.json)
                .ValueOrDie());
        if (runs != nullptr) { // the first value once, and then each twice
            const auto ends =
                arrow::json::ArrayFromJSONString(runs->run_end_type(), "[1, 3, 5]").ValueOrDie();
            arrays.back() = arrow::RunEndEncodedArray::Make(5, ends, arrays.back()).ValueOrDie();
        }
    }
    return arrow::Table::Make(arrow::schema(schema), arrays);
}

void require(const arrow::Status& status) {
    if (!status.ok()) {
        throw std::runtime_error(status.ToString());
    }
}

std::string
written(const std::function<arrow::Status(const std::shared_ptr<arrow::io::OutputStream>&)>& write) {
    const auto memory = arrow::io::BufferOutputStream::Create().ValueOrDie();
    require(write(memory));
    return memory->Finish().ValueOrDie()->ToString();
}

/// Two rows to a group or a batch, so that every table has several.
std::string parquetOf(const std::vector<Field>& fields, Compression::type compression = Compression::SNAPPY,
                      bool int96 = false) {
    return written([&](const auto& out) {
        parquet::ArrowWriterProperties::Builder properties;
        return parquet::arrow::WriteTable(
            *tableOf(fields), arrow::default_memory_pool(), out, 2,
            parquet::WriterProperties::Builder().compression(compression)->enable_page_checksum()->build(),
            (int96 ? properties.enable_deprecated_int96_timestamps() : properties.store_schema())->build());
    });
}

std::string ipcOf(const std::vector<Field>& fields, Compression::type compression = Compression::UNCOMPRESSED,
                  bool stream = false, bool legacy = false) {
    return written([&](const auto& out) {
        const auto table = tableOf(fields);
        arrow::ipc::IpcWriteOptions options;
        options.write_legacy_ipc_format = legacy;
        options.codec = arrow::util::Codec::Create(compression).ValueOrDie();
        const auto writer = (stream ? arrow::ipc::MakeStreamWriter(out, table->schema(), options)
                                    : arrow::ipc::MakeFileWriter(out, table->schema(), options))
                                .ValueOrDie();
        require(writer->WriteTable(*table, 2));
        return writer->Close();
    });
}

std::string packed(std::string_view bytes, Compression::type compression) {
    return written([&](const auto& out) {
        const auto codec = arrow::util::Codec::Create(compression).ValueOrDie();
        const auto packer = arrow::io::CompressedOutputStream::Make(&*codec, out).ValueOrDie();
        require(packer->Write(bytes));
        return packer->Close();
    });
}

template <class T>
std::string bare(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::vector<Field> usualFields() {
    return {{"name", arrow::utf8(), R"(["a", "b", "c"])"},
            {"box", arrow::struct_({arrow::field("w", arrow::int8()), arrow::field("h", arrow::int8())}),
             "[[1, 2], [3, 4], [5, 6]]"},
            {"x", arrow::float64(), "[1.5, 3, null]"},
            {"y", arrow::int16(), "[-2, 4, 6]"}};
}

constexpr std::string_view usualText = "x,y\n1.5,-2\n3,4\n,6\n";
constexpr auto usualPoints = "1.5 -2; 3 4; nan 6";

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT

    /// The name may end with a part.
    std::filesystem::path put(const std::string& name, std::string_view bytes) {
        scratch_.write(name.substr(0, name.find(':')), bytes);
        return scratch_.path(name);
    }
    QString points(const std::string& name, std::string_view bytes, const io::ReadOptions& options = {}) {
        return test::listPoints(test::readPoints(put(name, bytes), options).points);
    }
    QString refusal(const std::string& name, std::string_view bytes, const io::ReadOptions& options = {}) {
        return test::refusalOf([&] { return points(name, bytes, options); });
    }
    QString array(const std::string& name, std::string_view bytes) {
        return test::listArray(test::readArray(put(name, bytes)));
    }
    QString arrayRefusal(const std::string& name, std::string_view bytes) {
        return test::refusalOf([&] { return array(name, bytes); });
    }
    io::PointFile together(const std::vector<std::filesystem::path>& paths) {
        std::vector<io::ArrayName> names;
        std::ranges::transform(paths, std::back_inserter(names),
                               [](const auto& path) { return io::ArrayName(path.string()); });
        return io::readPoints(files_, names, {});
    }

    test::Scratch scratch_;
    io::FileOpener files_;

private Q_SLOTS:
    void everyCompressionGivesTheSamePoints() {
        for (const auto codec : {Compression::UNCOMPRESSED, Compression::SNAPPY, Compression::GZIP,
                                 Compression::BROTLI, Compression::ZSTD, Compression::LZ4}) {
            QCOMPARE(points("a.parquet", parquetOf(usualFields(), codec)), usualPoints);
        }
        for (const auto codec : {Compression::UNCOMPRESSED, Compression::LZ4_FRAME, Compression::ZSTD}) {
            QCOMPARE(points("a.feather", ipcOf(usualFields(), codec)), usualPoints);
            QCOMPARE(points("a.arrow", ipcOf(usualFields(), codec, true)), usualPoints);
        }
        QCOMPARE(points("a.csv.GZ", packed(usualText, Compression::GZIP)), usualPoints);
        QCOMPARE(points("a.csv.gz", packed(usualText.substr(0, 7), Compression::GZIP) +
                                        packed(usualText.substr(7), Compression::GZIP)),
                 usualPoints);
        QCOMPARE(points("a.tsv.zst", packed(usualText, Compression::ZSTD)), usualPoints);
        const std::string skippable("\x5a\x2a\x4d\x18\2\0\0\0hi", 10);
        QCOMPARE(points("a.csv.zst", skippable + packed(usualText.substr(0, 7), Compression::ZSTD) +
                                         skippable + packed(usualText.substr(7), Compression::ZSTD) +
                                         skippable),
                 usualPoints);
        QCOMPARE(points("a.npy.gz", packed(test::npyOf<float>("<f4", "(1, 2)", {1, 2}), Compression::GZIP)),
                 "1 2");
    }

    void contentsTellWhereTheNameDoesNot() {
        for (const std::string& bytes :
             {parquetOf(usualFields()), ipcOf(usualFields()),
              ipcOf(usualFields(), Compression::UNCOMPRESSED, /*stream=*/true, /*legacy=*/true),
              packed(usualText, Compression::ZSTD), std::string(usualText)}) {
            QCOMPARE(points("part-0", bytes), usualPoints);
            QCOMPARE(points("misnamed.csv", bytes), usualPoints);
        }
        VERIFY_CONTAINS(refusal("a.xlsx", "PK\3\4"), "Save a spreadsheet as CSV");
    }

    void otherBinaryFormatsAreNeverReadAsText() {
        std::string noise;
        std::mt19937 random(1);
        while (noise.size() < 4000) {
            noise += static_cast<char>(1 + random() % 255);
        }
        const std::string numbers = QByteArray("1,2\n").repeated(700).toStdString();
        for (const char* name : {"a.csv", "a.json", "a.dat"}) {
            VERIFY_CONTAINS(refusal(name, numbers + noise), "a binary format that segscope does not read");
            VERIFY_CONTAINS(refusal(name, "SIMPLE  =  T\n" + numbers), "is not sound FITS");
            VERIFY_CONTAINS(refusal(name, "BZh9" + noise), "does not read: bzip2");
            VERIFY_CONTAINS(refusal(name, packed("\x89HDF" + noise, Compression::GZIP)),
                            "does not read: HDF5");
        }
        QCOMPARE(points("a.csv", "ORCID,y\n1,2\n"), "1 2");
        QCOMPARE(test::readPoints(put("a.csv", numbers + std::string(4096, '\0')))[io::Flaw::BadRow].rows, 1);
    }

    void readsRunsOfValues() {
        const auto runsOf = [](const auto& type) { return arrow::run_end_encoded(arrow::int16(), type); };
        QCOMPARE(points("a.arrow", ipcOf({{"x", runsOf(arrow::float32()), "[1.5, null, 3]"},
                                          {"y", runsOf(arrow::dictionary(arrow::int8(), arrow::int64())),
                                           "[7, 8, 7]"}})),
                 "1.5 7; nan 8; nan 8; 3 7; 3 7");
    }

    /// The oracle is the C library's reading of the same digits.
    void anInstantIsTheSameInEveryFormat() {
        std::mt19937_64 random(1);
        QStringList ticks;
        QStringList expected;
        std::string text = "t\n";
        for (int row = 0; row < 500; ++row) {
            const std::uint64_t second = random() % 86'400;
            const std::uint64_t fraction = random() % 1'000'000'000;
            text += std::format("2024-03-05T{:02}:{:02}:{:02}.{:09}\n", second / 3600, second / 60 % 60,
                                second % 60, fraction);
            const std::string digits = std::format("{}.{:09}", 1'709'596'800 + second, fraction);
            ticks.append(QString::fromStdString(digits).remove(u'.'));
            expected.append(QString::fromStdString(std::format("{}", std::stod(digits))));
        }
        const std::vector<Field> fields{
            {"t", arrow::timestamp(arrow::TimeUnit::NANO), '[' + ticks.join(u',').toStdString() + ']'}};
        QCOMPARE(points("a.csv", text), expected.join(u"; "));
        QCOMPARE(points("a.parquet", parquetOf(fields)), expected.join(u"; "));
        QCOMPARE(points("a.parquet", parquetOf(fields, Compression::SNAPPY, /*int96=*/true)),
                 expected.join(u"; "));

        const std::vector<Field> far{{"t", arrow::timestamp(arrow::TimeUnit::MILLI),
                                      R"(["1600-01-01 00:00:00.25", null, "9999-01-01"])"}};
        const QString farSeconds = "-11676095999.75; nan; 253370764800";
        QCOMPARE(points("a.parquet", parquetOf(far, Compression::SNAPPY, /*int96=*/true)), farSeconds);
        QCOMPARE(points("a.csv", "t\n1600-01-01 00:00:00.250000000\nNA\n9999-01-01\n"), farSeconds);
    }

    void readsJsonLines() {
        for (const char* name : {"a.jsonl", "a.NDJSON", "a.json", "piped"}) {
            QCOMPARE(
                points(name,
                       "{\"n\": \"a\", \"x\": 1.5, \"y\": -2}\r\n\r\n{\"y\": 4, \"x\": 3}\r\n{\"y\": 6}"),
                usualPoints);
            QCOMPARE(points(name, "[1, 2, 9]\n[3, 4, 9]\n"), "1 2; 3 4");
            VERIFY_CONTAINS(refusal(name, "{\"x\": 1}\n\n{\"x\": \"?\"}\n"), "line 3: '?' is text");
            VERIFY_CONTAINS(refusal(name, "{\"x\": 1}\n{\"x\": 2}\n{\"x\": "), "line 3: it is cut short");
        }
        QCOMPARE(points("a.jsonl", R"({"x": 1, "y": 2, "z": 3, "tags": [7, 8]})"), "1 2");
        QCOMPARE(points("piped", R"({"x": 1, "y": 2})"), "1 2");
        QCOMPARE(points("a.jsonl", R"({"x": [1, 3], "y": [2, 4]})"), "1 2; 3 4");
        QCOMPARE(points("piped", "[m],[s]\n1,2\n"), "1 2");
        QCOMPARE(array("a.jsonl", "7\n8\n"), "int64 (2,): 7 8");
    }

    void readsEveryNumericType() {
        for (const auto& type :
             {arrow::int8(), arrow::uint8(), arrow::int16(), arrow::uint16(), arrow::int32(), arrow::uint32(),
              arrow::int64(), arrow::uint64(), arrow::float16(), arrow::float32(), arrow::float64(),
              arrow::dictionary(arrow::int8(), arrow::int32())}) {
            const std::vector<Field> fields{{"x", type, "[1, null, 100]"}};
            QCOMPARE(points("a.parquet", parquetOf(fields)), "1; nan; 100");
            QCOMPARE(points("a.arrow", ipcOf(fields)), "1; nan; 100");
        }
        const std::string bytes =
            parquetOf({{"flag", arrow::boolean(), "[true, false, null]"},
                       {"price", arrow::decimal128(18, 7), R"(["0.3000000", "1234567.7654321", null])"},
                       {"big", arrow::uint64(), "[18446744073709551615, 0, 1]"}});
        QCOMPARE(points("a.parquet", bytes), "0.3 18446744073709551616; 1234567.7654321 0; nan 1");
        QCOMPARE(points("a.parquet", bytes, {.columns = {"FLAG", "none"}}), "1; 0; nan");
        VERIFY_CONTAINS(
            refusal("a.parquet", parquetOf(usualFields()), {.columns = {"name"}, .axes = {AxisKind::Linear}}),
            "column 'name' holds 'string'");
        VERIFY_CONTAINS(refusal("a.parquet", bytes, {.columns = {"z"}}),
                        "The columns are 0 'flag', 1 'price', 2 'big'");
    }

    void timesAreSecondsSince1970() {
        for (const Field& when :
             std::vector<Field>{{"t", arrow::date32(), "[19787, null]"},
                                {"t", arrow::date64(), "[1709596800000, null]"},
                                {"t", arrow::timestamp(arrow::TimeUnit::NANO, "Asia/Tokyo"),
                                 "[1709596800000000000, null]"}}) {
            const std::vector<Field> fields{{"v", arrow::int8(), "[1, 2]"}, when};
            QCOMPARE(points("a.parquet", parquetOf(fields)), "1709596800 1; nan 2");
            QVERIFY(test::readPoints(put("a.arrow", ipcOf(fields))).isTime(0));
        }
        QCOMPARE(points("a.arrow", ipcOf({{"t", arrow::time32(arrow::TimeUnit::MILLI), "[1500]"}})), "1.5");
        QCOMPARE(points("a.csv", "v,t\n1,2024-03-05\n2,\n3,2024-03-05T09:00:00.5+09:00\n"),
                 "1709596800 1; nan 2; 1709596800.5 3");
        QCOMPARE(points("a.npy", test::npyOf<std::int64_t>(
                                     "<M8[D]", "(2,)", {19'787, std::numeric_limits<std::int64_t>::min()})),
                 "1709596800; nan");
    }

    void damageIsNeverMisread() {
        const std::map<std::string, std::string> files{{"a.parquet", parquetOf(usualFields())},
                                                       {"a.arrow", ipcOf(usualFields())},
                                                       {"a.csv.gz", packed(usualText, Compression::GZIP)},
                                                       {"a.csv.zst", packed(usualText, Compression::ZSTD)},
                                                       {"a.json", "[[1.5, -2], [3, 4]]"}};
        for (const auto& [name, bytes] : files) {
            for (std::size_t length = 4; length < bytes.size(); length += 1 + bytes.size() / 60) {
                VERIFY_CONTAINS(refusal(name, bytes.substr(0, length)), "cut short");
            }
        }
        const std::string stream = ipcOf(usualFields(), Compression::UNCOMPRESSED, true);
        VERIFY_CONTAINS(refusal("a.arrows", stream + stream), "more follows the end");
        std::string flipped = parquetOf({{"x", arrow::float64(), "[1.25]"}}, Compression::UNCOMPRESSED);
        flipped[flipped.find(bare<double>({1.25}))] = 1;
        VERIFY_CONTAINS(refusal("a.parquet", flipped), "corrupt");
    }

    void readsJsonAsProgramsDumpIt() {
        for (const char* text : {"[[1.5, -2], [3, 4], [null, 6]]", "[[1.5, 3, NaN], [-2, 4, 6]]",
                                 R"({"note": "hi", "x": [1.5, 3, null], "y": {"0": -2, "1": 4, "2": 6}})",
                                 R"( [{"id": "a", "x": 1.5, "y": -2}, {"y": 4, "x": 3}, {"y": 6}])"}) {
            QCOMPARE(points("a.json", text), usualPoints);
        }
        QCOMPARE(points("a.json", R"([{"v": 1, "t": "1970-01-02T00:00:00.000Z"}])"), "86400 1");
        VERIFY_CONTAINS(refusal("a.json", R"([{"x": 1, "y": 2}, {"x": "n/a", "y": 4}])"),
                        "'x': byte 30: 'n/a' is text");
        VERIFY_CONTAINS(refusal("a.json", R"({"index": [0, 1], "data": [[1, 2], [3, 4]]})"),
                        "a matrix as FILE:name");
        QCOMPARE(
            points("a.json", R"([{"t": 1776, "x": 1, "y": 2}, {"t": "Up", "x": 3, "y": 4}, {"t": "It"}])"),
            "1 2; 3 4; nan nan");
        QCOMPARE(array("a.json", R"({"0": 7, "1": -1})"), "int64 (2,): 7 -1");
        QCOMPARE(array("a.json", "[[1, 2.0], [3, 4]]"), "float64 (2, 2): 1 2 3 4");
        QCOMPARE(array("a.json:sums:float32", R"({"ids": [1], "sums": [0.1]})"), "float32 (1,): 0.1");
        VERIFY_CONTAINS(arrayRefusal("a.json", "[[1, 2], [3]]"), "byte 12: this row differs in length");
        VERIFY_CONTAINS(arrayRefusal("a.json", "[1, [2]]"), "mixed");
        VERIFY_CONTAINS(arrayRefusal("a.json", R"([1, "2"])"), "'2' is text");
        VERIFY_CONTAINS(arrayRefusal("a.json", R"({"0": 1, "2": 1})"), "not the next index");
        VERIFY_CONTAINS(arrayRefusal("a.json", "[9007199254740993]"), "only below 2^53");
        VERIFY_CONTAINS(arrayRefusal("a.json", std::string(100'000, '[')), "nested past the limit");
    }

    void bareNumbersNeedTheirType() {
        const std::string floats = bare<float>({1, 2, 3, 4, 5, 6});
        QCOMPARE(points("a.bin:float32x2", floats), "1 2; 3 4; 5 6");
        QCOMPARE(points("a.bin:2xF32", floats), "1 4; 2 5; 3 6");
        QCOMPARE(array("dump:uint32", bare<std::uint32_t>({4'294'967'295, 1})), "int64 (2,): 4294967295 1");
        VERIFY_CONTAINS(refusal("a.bin:float32x4", floats), "its 24 bytes are no multiple of 16");
        VERIFY_CONTAINS(refusal("a.bin", floats), "FILE:float32");
    }

    void tablesGiveArraysToo() {
        QCOMPARE(array("a.txt", "# ids\n0\n1\n5\n"), "int64 (3,): 0 1 5");
        QCOMPARE(array("a.txt", "0 1\n2.5 3\n"), "float64 (2, 2): 0 1 2.5 3");
        QCOMPARE(array("a.csv", "1900,2000\n7,3\n"), "int64 (2, 2): 1900 2000 7 3");
        QCOMPARE(array("a.csv:Y", usualText), "int64 (3,): -2 4 6");
        QCOMPARE(array("a.parquet:id", parquetOf({{"id", arrow::int64(), "[9007199254740993, 1, 2]"}})),
                 "int64 (3,): 9007199254740993 1 2");
        VERIFY_CONTAINS(arrayRefusal("a.csv", "0\n1.5\n"), "may be column names");
        QCOMPARE(array("a.csv:float32", "0\n1.5\n"), "float32 (2,): 0 1.5");
        QCOMPARE(points("a.csv:v", "n;v\na;1,234\n", {.decimalMark = io::DecimalMark::Point}), "1234");
        VERIFY_CONTAINS(arrayRefusal("a.csv", usualText), "name a column");
        VERIFY_CONTAINS(arrayRefusal("a.csv", "id\n1\nx\n2\n"), "line 3, column 'id': 'x' is not a number");
        VERIFY_CONTAINS(arrayRefusal("a.arrow", ipcOf({{"id", arrow::int32(), "[1, 2, null]"}})),
                        "row 2: an array of integers cannot hold a null");
    }

    void archivesHaveColumnsOrAMatrix() {
        const std::string bytes =
            io::packNpz(std::vector<io::NpzEntry>{{"grid", test::npyOf<float>("<f4", "(2, 2)", {1, 2, 3, 4})},
                                                  {"x", test::npyOf<std::uint8_t>("|u1", "(2,)", {5, 6})},
                                                  {"y", test::npyOf<double>("<f8", "(2,)", {7, 8})}});
        QCOMPARE(points("a.npz", bytes), "5 7; 6 8");
        QCOMPARE(points("a.npz:grid", bytes), "1 2; 3 4");
        std::string damaged = bytes;
        damaged[damaged.find("\n\5\6") + 1] = 7;
        VERIFY_CONTAINS(refusal("a.npz", damaged), "CRC");
        VERIFY_CONTAINS(refusal("a.npz", bytes, {.columns = {"grid"}}), "'grid' has 4 values, and 'x' has 2");
    }

    void severalFilesAreOneSet() {
        const auto first =
            put("a.parquet", parquetOf({{"x", arrow::float32(), "[0.5]"}, {"y", arrow::float32(), "[1]"}}));
        const io::PointFile set =
            together({first, put("b.csv", "n;Y;X\na;2;0,1\nb;?;7\n"), put("c.csv", "x,y\n")});
        QCOMPARE(test::listPoints(set.points), "0.5 1; 0.1 2");
        QCOMPARE(set[io::Flaw::BadCell].first.at(0).file, 1U);
        VERIFY_CONTAINS(test::refusalOf([&] { return together({first, put("b.csv", "x,z\n1,2\n")}); }),
                        "b.csv: there is no column 'y'");
        VERIFY_CONTAINS(
            test::refusalOf([&] { return together({put("a.txt", "1 2\n"), put("b.txt", "1 2 3\n")}); }),
            "b.txt: it has 3 columns");
    }

    void aSetHasOneDecimalMarkWhereThatIsInDoubt() {
        const auto comma = put("comma.tsv", "x\ty\n1.234\t1\n2,5\t2\n");
        const auto either = put("either.tsv", "x\ty\n7\t1\n2.345\t2\n");
        for (const auto& files : {std::vector{comma, either}, std::vector{either, comma}}) {
            VERIFY_CONTAINS(test::refusalOf([&] { return together(files); }),
                            "either.tsv: line 3, column 'x': '2.345' may have");
        }
        QCOMPARE(test::listPoints(together({comma, put("point.tsv", "x\ty\n0.5\t3\n")}).points),
                 "1234 1; 2.5 2; 0.5 3");
    }

    void pastItsBudgetADataSetStreamsFromDisk() {
        std::string text = "x;y\n";
        for (int row = 0; row < 40'000; ++row) {
            text += std::format("{};1.{:03}\n", row, row % 1000);
        }
        // Only this shows that those points were decimal ones, and the file must be read again.
        const auto path = put("a.csv", text + "7;0.5\n");
        const io::PointFile spilt = test::readPoints(path, {}, 1000);
        QVERIFY(spilt.storage.at(0).backing == MappedFile::Backing::TemporaryFile);
        spilt.releasing(ignoreProgress)(1U << 30U, 1U << 30U);
        const QString listed = test::listPoints(spilt.points);
        QVERIFY(listed.startsWith(u"0 1; 1 1.001; ") && listed.endsWith(u"; 39999 1.999; 7 0.5"));
        QVERIFY(listed == test::listPoints(test::readPoints(path).points));
        QCOMPARE(spilt.points.rows(), 40'001U);

        const auto cancel = [](std::uint64_t /*done*/, std::uint64_t /*total*/) { throw Cancelled(); };
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, std::ignore = io::readPoints(files_, std::array{io::ArrayName(path.string())}, {},
                                                    io::defaultBudget, cancel));
    }
};

QTEST_APPLESS_MAIN(FormatsTest)
#include "formats_test.moc"
