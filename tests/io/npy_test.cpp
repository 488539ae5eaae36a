#include "core/io/npy_header.h"
#include "tests/support/checks.h"
#include "tests/support/points.h"
#include "tests/support/scratch.h"

using namespace segscope;

namespace {

template <class T = double>
std::string arrayFile(std::string_view type, std::string_view shape, bool fortran = false, int version = 1) {
    return test::npyOf<T>(type, shape, {1, 2, 3, 4, 5, T{6.5}}, fortran, version);
}

} // namespace

class NpyTest : public QObject {
    Q_OBJECT

    QString points(std::string_view bytes, const io::ReadOptions& options = {}) {
        return test::listPoints(test::readPoints(scratch_.write("data.npy", bytes), options).points);
    }

    QString refusal(std::string_view bytes) {
        return test::refusalOf([&] { return points(bytes); });
    }

    test::Scratch scratch_;

private Q_SLOTS:
    void readsBothTypesOrdersAndAllVersions() {
        for (const int version : {1, 2, 3}) {
            QCOMPARE(points(arrayFile("<f8", "(3, 2)", false, version)), "1 2; 3 4; 5 6.5");
        }
        QCOMPARE(points(arrayFile<float>("<f4", "(3, 2)")), "1 2; 3 4; 5 6.5");
        QCOMPARE(points(arrayFile<float>("<f4", "(3L, 2L)", true)), "1 4; 2 5; 3 6.5");
        QCOMPARE(points(arrayFile("<f8", "(2, 3)"), {.columns = {"2", "0"}, .decimalMark = {}}),
                 "3 1; 6.5 4");
        QCOMPARE(points(arrayFile("<f8", "(0, 2)")), "");
    }

    void readsEveryShapeAndByteOrder() {
        QCOMPARE(points(arrayFile("<f8", "(6,)")), "1; 2; 3; 4; 5; 6.5");
        QCOMPARE(points(arrayFile("<f8", "(2, 3)")), "1 4; 2 5; 3 6.5");
        QCOMPARE(points(arrayFile("<f8", "(2, 3)", true), {.columns = {"row 1", "row 0"}}),
                 "2 1; 4 3; 6.5 5");
        QCOMPARE(points(arrayFile("<f8", "(2, 3)"), {.columns = {"0", "1"}}), "1 2; 4 5");
        QCOMPARE(points(test::npyOf<std::uint8_t>(">i2", "(1, 2)", {1, 2, 255, 254})), "258 -2");
        QCOMPARE(points(test::npyOf<std::uint8_t>(">f2", "(1, 2)", {0x3c, 0, 0xc1, 0})), "1 -2.5");
        QCOMPARE(points(test::npyOf<std::uint8_t>("|b1", "(1, 2)", {0, 1})), "0 1");
    }

    void aStructuredArraysFieldsAreColumns() {
        const std::vector<std::uint8_t> items{'a', 'b', 7, 0, 0, 0, 1, 0, 2, 9,
                                              'c', 'd', 8, 0, 0, 0, 3, 0, 4, 10};
        const std::string file =
            test::npyFile("{'descr': [('name', '|S2'), ('größe', '<u2'), ('', '|V1'), ('at', '>i2', (2,)), "
                          "('in', [('w', '|u1')])], 'fortran_order': False, 'shape': (2,), }",
                          std::as_bytes(std::span(items)), 3);
        QCOMPARE(points(file), "7 1; 8 3");
        QCOMPARE(points(file, {.columns = {"at[1]", "in.w"}}), "2 9; 4 10");
        VERIFY_CONTAINS(
            test::refusalOf([&] { return points(file, {.columns = {"name"}, .axes = {AxisKind::Linear}}); }),
            "'name': its type '|S2'");
        const auto described = [&](const std::string& fields) {
            return refusal(
                test::npyFile("{'descr': " + fields + ", 'fortran_order': False, 'shape': (1,), }"));
        };
        VERIFY_CONTAINS(described("[('a', '<f4'), ('b', '|O')]"), "Python objects");
        VERIFY_CONTAINS(described("[('a', '<f4', (4294967296, 4294967296))]"), "past the limit");
    }

    void aFieldKeepsItsName() {
        const auto namesIn = [&](std::string_view fields, int version) {
            const std::vector<double> values(8);
            const std::string bytes = test::npyFile(
                std::format("{{'descr': [{}], 'fortran_order': False, 'shape': (1,), }}", fields),
                std::as_bytes(std::span(values)), version);
            QStringList names;
            for (const io::NpyField& field : io::parseNpy(bytes).header.fields) {
                names.append(QString::fromStdString(field.name));
            }
            return names.join(u'|');
        };
        QCOMPARE(namesIn("('Long.', '<f8'), ('p', [('', '|V4'), ('q.', '<f4')])", 1), "Long.|p.q.");
        QCOMPARE(namesIn("('gr\xf6\xdf"
                         "e', '<f8'), (('Title', 'a'), '<f8')",
                         2),
                 "größe|a");
        QCOMPARE(namesIn("('широта', '<f8'), ('a\\nb\\'\"\\\\\\xa0\\u200b', '<f8')", 3),
                 "широта|a\nb'\"\\\u00a0\u200b");
    }

    void refusesWhatIsNotPoints() {
        VERIFY_CONTAINS(refusal(arrayFile("<f8", "(1, 2, 3)")), "data.npy: its shape is (1, 2, 3)");

        VERIFY_CONTAINS(refusal(arrayFile("<c8", "(3, 2)")), "complex64, and points must be real");
        VERIFY_CONTAINS(refusal(arrayFile("|O", "(3, 2)")), "Python objects");
        VERIFY_CONTAINS(refusal("x,y\n1,2\n"), "not a .npy file");
    }

    void refusesHeadersThatPromiseTooMuch() {
        VERIFY_CONTAINS(refusal(arrayFile("<f8", "(4, 2)")), "cut short");
        VERIFY_CONTAINS(refusal(arrayFile("<f8", "(1152921504606846976, 2)")), "cut short");
        VERIFY_CONTAINS(refusal(arrayFile("<f8", "(-3, 2)")), "byte 61: the .npy header is corrupt");
        VERIFY_CONTAINS(refusal(std::string("\x93NUMPY\2\0\xff\xff\xff\x7f", 12)), "past the limit");
    }

    void everyTruncationIsRefused() {
        const std::string whole = arrayFile("<f8", "(3, 2)");
        for (std::size_t length = 0; length < whole.size(); ++length) {
            VERIFY_CONTAINS(refusal(whole.substr(0, length)), "data.npy: ");
        }
    }

    void writesTheHeaderThatNumPyDoes() {
        QCOMPARE(io::formatNpyHeader({.type = "<i8", .shape = {256, 3}}),
                 test::npyFile("{'descr': '<i8', 'fortran_order': False, 'shape': (256, 3), }"));
    }
};

QTEST_APPLESS_MAIN(NpyTest)
#include "npy_test.moc"
