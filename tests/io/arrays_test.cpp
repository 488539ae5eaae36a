#include "core/io/arrays.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"
#include "tests/support/points.h"
#include "tests/support/scratch.h"

#include <zip.h>

#include <map>

using namespace segscope;

using test::npyOf;

class ArraysTest : public QObject {
    Q_OBJECT

    QString read(const std::string& name) { return test::listArray(test::readArray(scratch_.path(name))); }

    QString readBytes(std::string_view bytes) {
        scratch_.write("a.npy", bytes);
        return read("a.npy");
    }

    QString refusal(const std::string& name) {
        return test::refusalOf([&] { return read(name); });
    }

    void writeArchive(const std::string& name, const std::map<std::string, std::string>& files,
                      zip_int32_t method) {
        zip_t* archive = zip_open(scratch_.path(name).c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
        for (const auto& [key, bytes] : files) {
            const zip_int64_t entry =
                zip_file_add(archive, (key + ".npy").c_str(),
                             zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
            zip_set_file_compression(archive, static_cast<zip_uint64_t>(entry), method, 0);
        }
        QCOMPARE(zip_close(archive), 0);
    }

    test::Scratch scratch_;

private Q_SLOTS:
    void readsEveryTypeAndOrder() {
        QCOMPARE(readBytes(npyOf<std::uint16_t>("<f2", "(3,)", {0x3c00, 0xc100, 1})),
                 "float16 (3,): 1 -2.5 5.9605e-08");
        QCOMPARE(readBytes(npyOf<double>("<f8", "()", {0.1})), "float64 (): 0.1");
        QCOMPARE(readBytes(npyOf<std::int64_t>("<i8", "(0, 2)", {})), "int64 (0, 2):");
        QCOMPARE(readBytes(npyOf<std::uint8_t>(">i4", "(2,)", {0, 0, 1, 2, 255, 255, 255, 254})),
                 "int32 (2,): 258 -2");
        QCOMPARE(readBytes(npyOf<float>("<f4", "(2, 3, 2)", {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, true)),
                 "float32 (2, 3, 2): 0 1 2 3 4 5 6 7 8 9 10 11");
        QCOMPARE(readBytes(npyOf<std::uint8_t>("|u1", "(1,)", {200})), "int32 (1,): 200");
        VERIFY_CONTAINS(test::refusalOf([&] { return readBytes(npyOf<std::int64_t>("<u8", "(1,)", {-1})); }),
                        "a.npy: it has a value of 2^63 or more");
    }

    void readsArchivesByKey() {
        const std::string ids = npyOf<std::int32_t>("<i4", "(2,)", {4, 5});
        for (const zip_int32_t method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
            writeArchive("a:b.NPZ", {{"ids", ids}, {"x:0", npyOf<float>("<f4", "(1,)", {7})}}, method);
            QCOMPARE(read("a:b.NPZ:ids"), "int32 (2,): 4 5");
            QCOMPARE(read("a:b.NPZ:x:0"), "float32 (1,): 7");
        }
        VERIFY_CONTAINS(refusal("a:b.NPZ:y"),
                        "a:b.NPZ:y: there is no column 'y'. The columns are 0 'ids', 1 'x:0'");
        VERIFY_CONTAINS(refusal("a:b.NPZ"), "FILE:key");
        writeArchive("one.npz", {{"ids", ids}}, ZIP_CM_STORE);
        QCOMPARE(read("one.npz"), "int32 (2,): 4 5");
    }

    void aDamagedArchiveIsNeverMisread() {
        writeArchive("good.npz", {{"ids", npyOf<std::int32_t>("<i4", "(2,)", {4, 5})}}, ZIP_CM_STORE);
        const std::string good = scratch_.read("good.npz");
        for (std::size_t i = 0; i < good.size(); ++i) {
            scratch_.write("bad.npz", good.substr(0, i));
            VERIFY_CONTAINS(refusal("bad.npz:ids"), "bad.npz:ids: ");
            std::string flipped = good;
            flipped[i] = static_cast<char>(~flipped[i]);
            scratch_.write("bad.npz", flipped);
            if (!refusal("bad.npz:ids").contains(u"bad.npz:ids: ")) {
                QCOMPARE(read("bad.npz:ids"), "int32 (2,): 4 5");
            }
        }
    }
};

QTEST_APPLESS_MAIN(ArraysTest)
#include "arrays_test.moc"
