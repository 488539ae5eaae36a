#include "tests/support/checks.h"
#include "tests/support/points.h"
#include "tests/support/scratch.h"

#include <QtEndian>

using namespace segscope;

/// FITS tables, laid out here by the standard and not by CFITSIO.
class FitsTest : public QObject {
    Q_OBJECT

    using Cards = std::vector<std::pair<std::string, std::string>>;

    static std::string padded(std::string bytes, char fill) {
        return bytes.append((2880 - bytes.size() % 2880) % 2880, fill);
    }

    static std::string unit(const Cards& cards, const std::string& data = {}, char fill = '\0') {
        std::string header;
        for (const auto& [key, value] : cards) {
            header +=
                std::format("{:<80}", value.starts_with('\'') ? std::format("{:<8}= {}", key, value)
                                                              : std::format("{:<8}= {:>20}", key, value));
        }
        return padded(header + std::format("{:<80}", "END"), ' ') + padded(data, fill);
    }

    static std::string primary() {
        return unit({{"SIMPLE", "T"}, {"BITPIX", "8"}, {"NAXIS", "0"}, {"EXTEND", "T"}});
    }

    static std::string table(const std::string& kind, int width, int fields, const Cards& more,
                             const std::string& data) {
        Cards cards{
            {"XTENSION", kind}, {"BITPIX", "8"}, {"NAXIS", "2"},  {"NAXIS1", std::to_string(width)},
            {"NAXIS2", "2"},    {"PCOUNT", "0"}, {"GCOUNT", "1"}, {"TFIELDS", std::to_string(fields)}};
        cards.insert(cards.end(), more.begin(), more.end());
        return unit(cards, data, kind == "'TABLE   '" ? ' ' : '\0');
    }

    template <class T>
    static std::string big(T value) {
        std::string bytes(sizeof value, '\0');
        qToBigEndian(value, bytes.data());
        return bytes;
    }

    static std::string stars() {
        return primary() +
               table("'BINTABLE'", 24, 5,
                     {{"TTYPE1", "'RA'"},
                      {"TFORM1", "'D'"},
                      {"TTYPE2", "'count'"},
                      {"TFORM2", "'I'"},
                      {"TSCAL2", "0.1"},
                      {"TZERO2", "100"},
                      {"TNULL2", "-1"},
                      {"TTYPE3", "'mag'"},
                      {"TFORM3", "'2E'"},
                      {"TTYPE4", "'kind'"},
                      {"TFORM4", "'5A'"},
                      {"TTYPE5", "'good'"},
                      {"TFORM5", "'L'"}},
                     big(10.25) + big<qint16>(5) + big(1.5F) + big(0.5F) + "STAR T" + big(20.5) +
                         big<qint16>(-1) + big(4.0F) + big(1.0F) + "QSO  F") +
               table("'TABLE   '", 10, 2,
                     {{"EXTNAME", "'NOTES'"},
                      {"TTYPE1", "'u'"},
                      {"TBCOL1", "1"},
                      {"TFORM1", "'F6.1'"},
                      {"TTYPE2", "'n'"},
                      {"TBCOL2", "7"},
                      {"TFORM2", "'I4'"}},
                     "   0.1   7  -2.5  12");
    }

    [[nodiscard]] QString points(const std::string& bytes, const io::ReadOptions& options = {},
                                 const std::string& part = {}) const {
        return test::listPoints(
            test::readPoints(scratch_.write("a.FITS", bytes).string() + part, options).points);
    }

    test::Scratch scratch_;

private Q_SLOTS:
    void readsScaledNullVectorTextAndLogicalColumns() {
        QCOMPARE(points(stars()), "10.25 100.5; 20.5 nan");
        QCOMPARE(points(stars(), {.columns = {"mag[0] - mag[1]", "kind"}}), "1 1; 3 0");
        QCOMPARE(points(stars(), {.columns = {"ra", "none"}, .where = "good and kind == 'STAR'"}), "10.25");
    }

    void choosesATableByNameOrNumber() {
        QCOMPARE(points(stars(), {}, ":notes"), "0.1 7; -2.5 12");
        QCOMPARE(points(stars(), {}, ":2"), "0.1 7; -2.5 12");
        VERIFY_CONTAINS(test::refusalOf([&] { return points(stars(), {}, ":3"); }),
                        "Its tables are 1 '', 2 'NOTES'");
    }

    void refusesWhatIsNoWholeTable() {
        VERIFY_CONTAINS(test::refusalOf([&] { return points(primary()); }), "a.FITS: it has no table");
        VERIFY_CONTAINS(test::refusalOf([&] { return points("x,y\n1,2\n"); }),
                        "does not start as a FITS file does");
        for (const std::size_t length : {100U, 2900U, 5760U, 5790U}) {
            VERIFY_CONTAINS(test::refusalOf([&] { return points(stars().substr(0, length)); }), "cut short");
        }
    }
};

QTEST_GUILESS_MAIN(FitsTest)
#include "fits_test.moc"
