#include "core/io/query/profile.h"
#include "core/io/query/record_writers.h"
#include "tests/support/checks.h"
#include "tests/support/points.h"
#include "tests/support/scratch.h"

using namespace segscope;

/// Categories, filters and whole rows, over more than one chunk and more than one file.
class QueryTest : public QObject {
    Q_OBJECT

    static void pickAll(std::uint64_t /*first*/, std::span<std::uint8_t> picked) {
        std::ranges::fill(picked, 1);
    }

    static std::string written(const io::PointFile& file, const auto& write) {
        std::string bytes;
        write(file, pickAll, [&](std::string_view more) { bytes += more; }, ignoreProgress);
        return bytes;
    }
    static QString csvOf(const io::PointFile& file) {
        return QString::fromStdString(written(file, io::writeRecordsAsCsv));
    }

    test::Scratch scratch_;

private Q_SLOTS:
    void categoriesAreSortedAndMissingOnesAreNotFinite() {
        const auto path = scratch_.write("a.csv", "cut,n\nb,10\n a,9\nNA,10\nB,-0\nb,\n");
        const io::PointFile file =
            test::readPoints(path, {.columns = {"cut", "n"}, .axes = {std::nullopt, AxisKind::Category}});
        QCOMPARE(test::listPoints(file.points), "2 2; 1 1; nan 2; 0 0; 2 nan");
        QCOMPARE(*file.quantities[0].value_or(io::Quantity{}).categories,
                 (std::vector<std::string>{"B", "a", "b"}));
        QCOMPARE(*file.quantities[1].value_or(io::Quantity{}).categories,
                 (std::vector<std::string>{"0", "9", "10"}));

        const auto records =
            scratch_.write("a.json", R"([{"s": "b", "v": 1}, {"v": 2}, {"s": "a", "v": 3}, {"v": 4}])");
        QCOMPARE(test::listPoints(test::readPoints(records, {.columns = {"s", "v"}}).points),
                 "1 1; nan 2; 0 3; nan 4");
        const auto ids = scratch_.write(
            "a.jsonl", "{\"id\": 7, \"v\": 1, \"ok\": true}\n{\"id\": 9007199254740993, \"v\": 2}\n");
        QCOMPARE(csvOf(test::readPoints(ids)), "id,v,ok\n7,1,true\n9007199254740993,2,\n");
        const std::array<char32_t, 6> items{U'é', 0, 5, U'a', U'b', 6};
        const auto fields = scratch_.write(
            "a.npy",
            test::npyFile("{'descr': [('s', '<U2'), ('v', '<u4')], 'fortran_order': False, 'shape': (2,), }",
                          std::as_bytes(std::span(items))));
        QCOMPARE(csvOf(test::readPoints(fields, {.columns = {"s", "v"}})), "s,v\né,5\nab,6\n");
    }

    void codesAreTextWhereTextIsWanted() {
        const auto path = scratch_.write("a.csv", "room,zip,id,v\n101,00123,9007199254740993,1\n102,123,"
                                                  "9007199254740992,2\nA12,456,7,3\n103,789,8,4\n");
        const auto kept = [&](const std::string& where) {
            return test::listPoints(test::readPoints(path, {.columns = {"v", "v"}, .where = where}).points);
        };
        QCOMPARE(kept("room == 'A12'"), "3 3");
        QCOMPARE(kept("room.str.contains('^A|3$')"), "3 3; 4 4");
        QCOMPARE(kept("zip == '00123'"), "1 1");
        QCOMPARE(kept("zip == 123"), "1 1; 2 2");
        QCOMPARE(kept("id == '9007199254740993'"), "1 1");
        QVERIFY_THROWS_EXCEPTION(InputError, kept("id in [7, 9007199254740993]"));
        QCOMPARE(test::listPoints(test::readPoints(path, {.columns = {"room", "zip"},
                                                          .axes = {AxisKind::Category, AxisKind::Category}})
                                      .points),
                 "0 0; 1 1; 3 2; 2 3");
        QVERIFY_THROWS_EXCEPTION(InputError, std::ignore = test::readPoints(path, {.columns = {"-1", "v"}}));
    }

    /// The decimal mark shows only near the end, so the reader also starts again.
    void aLongFileGivesTheSameInAnyBudget() {
        std::string text = "n;word;v\n";
        std::string expected = "n,word,v\n";
        std::vector<std::uint64_t> keptRows;
        constexpr std::uint64_t rows = 100'000;
        for (std::uint64_t n = 0, readable = 0; n < rows; ++n) {
            const bool bad = n % 9973 == 5;
            const std::string value = n + 1 == rows ? "0.5" : "1";
            text += std::format("{};w{};{}\n", n, n % 40'000, bad ? "oops" : value);
            if (!bad && (n % 40'000 == 77 || n % 3 == 0)) {
                expected += std::format("{},w{},{}\n", n, n % 40'000, value);
                keptRows.push_back(readable);
            }
            readable += bad ? 0 : 1;
        }
        const auto path = scratch_.write("long.csv", text);
        for (const std::size_t budget : {io::defaultBudget, std::size_t{4000}}) {
            const io::PointFile file = test::readPoints(
                path, {.columns = {"n / 2", "v"}, .where = "word == 'w77' or n % 3 == 0"}, budget);
            const Ledger ledger = file.points.ledger();
            QCOMPARE(file.points.rows(), keptRows.size());
            QCOMPARE(ledger.badCell, 11);
            QCOMPARE(ledger.input, std::int64_t{rows});
            for (std::size_t point = 0; point < keptRows.size(); point += 97) {
                QCOMPARE(file.kept.rowOf(point), keptRows[point]);
            }
            QVERIFY(csvOf(file).toStdString() == expected);

            const io::RecordListing top = io::listRecords(
                file, pickAll, io::RecordOrder{.column = 0, .descending = true}, 2, ignoreProgress);
            QCOMPARE(top.lines.size(), 2U);
            QCOMPARE(top.lines[0][0].text + ' ' + top.lines[1][1].text, "99999 w19996");
        }
    }

    /// A bad cell costs its row only to the queries that read its column.
    void keptColumnsGiveWhatAFreshReadingWould() {
        const auto path =
            scratch_.write("a.csv", "a,b,c,s\n1,10,oops,u\n2,20,200,v\n3,30,300,u\n4,40,400,v\n5,50,500,v\n");
        io::DataSet data({io::ArrayName(path.string())}, io::defaultBudget);
        io::FileOpener opener;
        for (const io::ReadOptions& options :
             std::initializer_list<io::ReadOptions>{{.columns = {"a", "none"}},
                                                    {.columns = {"a", "b"}, .where = "s == 'u'"},
                                                    {.columns = {"a", "b"}, .where = "c > 200"},
                                                    {.columns = {"b", "a"}},
                                                    {.columns = {"s", "c"}},
                                                    {.columns = {"s", "none"}}}) {
            const Source again = data.points(opener, options, {}).points;
            const Source fresh = test::readPoints(path, options).points;
            QCOMPARE(test::listPoints(again), test::listPoints(fresh));
            QVERIFY(again.ledger() == fresh.ledger());
        }
    }

    void rowsKeepTheirTextAndTheirTypes() {
        const auto path = scratch_.write("a.csv", "id;zip;v;when;note;ok\n9007199254740993;00501;-1,5;2024-"
                                                  "03-05 10:00;=1+1;True\n2;10001;;;\"a,\"\"b\";False\n");
        const io::PointFile file = test::readPoints(path, {.columns = {"id", "zip"}});
        const QString head = "id,zip,v,when,note,ok\n9007199254740993,00501,-1.5,2024-03-05 10:00";
        QCOMPARE(csvOf(file), head + ",\"'=1+1\",True\n2,10001,,,\"a,\"\"b\",False\n");

        const io::PointFile again =
            test::readPoints(scratch_.write("a.parquet", written(file, io::writeRecordsAsParquet)));
        QCOMPARE(csvOf(again), head + ":00,\"'=1+1\",true\n2,10001,,,\"a,\"\"b\",false\n");
        QStringList columns;
        for (const io::ColumnProfile& column : io::profileOf(again.origin, {}, ignoreProgress).columns) {
            columns.append(QString::fromStdString(std::format("{} {}", column.typeName(), column.missing)));
        }
        QCOMPARE(columns.join(", "), "integer 0, text 0, number 1, time 1, text 0, boolean 0");
    }

    void laterFilesMayOrderTheirColumnsOtherwise() {
        io::FileOpener opener;
        const std::array files{io::ArrayName(scratch_.write("a.csv", "v,s,note\n1,b,x\n2,c,y\n").string()),
                               io::ArrayName(scratch_.write("b.csv", "S,v\na,3\nb,4\n").string())};
        const io::PointFile file = io::readPoints(opener, files, {.columns = {"s", "v"}, .where = "v != 2"});
        QCOMPARE(test::listPoints(file.points), "1 1; 0 3; 1 4");
        QCOMPARE(csvOf(file), "v,s,note\n1,b,x\n3,a,\n4,b,\n");
    }

    void suggestsAMapOverAnIdentifier() {
        const auto chosen = [&](const std::string& header) {
            const io::ColumnChoice choice =
                test::readPoints(scratch_.write("a.csv", header + "\n1,2,3,4\n5,6,7,8\n"), {.suggests = true})
                    .choices();
            return choice[0].value_or("") + ' ' + choice[1].value_or("");
        };
        QCOMPARE(chosen("zip_code,latitude,Longitude,n"), "Longitude latitude");
        QCOMPARE(chosen("dropLat,pickupLon,fare,pickupLat"), "pickupLon pickupLat");
        QCOMPARE(chosen("VendorID,valid,source_id,long"), "valid long");
    }
};

QTEST_GUILESS_MAIN(QueryTest)
#include "query_test.moc"
