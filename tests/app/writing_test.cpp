#include "app/output/output.h"
#include "app/output/rows_csv.h"
#include "app/run/analyzer.h"
#include "tests/support/checks.h"
#include "tests/support/drivers.h"
#include "tests/support/program.h"

#include <QScopeGuard>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

using namespace segscope;
namespace fs = std::filesystem;

/// Every writer of files, against every way in which writing goes wrong.
class WritingTest : public QObject {
    Q_OBJECT

    /// Its file's name says which writer is meant.
    static void addWriters() {
        QTest::addColumn<QString>("name");
        QStringList names{"lost.rows", "skipped.rows"};
        for (const OutputFormat& format : outputFormats()) {
            names.append("out" + QString::fromUtf8(format.extension));
        }
        for (const QString& name : names) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    [[nodiscard]] static std::string name() {
        QFETCH(const QString, name);
        return name.toStdString();
    }
    [[nodiscard]] fs::path path() const { return scratch_->path(name()); }

    void write(const Progress& progress = ignoreProgress) const {
        if (name() == "lost.rows") {
            writeWrongedRows(*result_, path(), progress);
        } else if (name() == "skipped.rows") {
            writeSkippedRows(*result_, path(), progress);
        } else {
            writeOutput(*result_, {}, path(), progress);
        }
    }

    [[nodiscard]] QString refusal() const {
        return test::refusalOf([&] { write(); });
    }

    [[nodiscard]] test::Run shell(const QString& line) const { return test::runInShell(*scratch_, line); }

    test::Scratch inputs_;
    std::unique_ptr<RunResult> result_;
    std::unique_ptr<test::Scratch> scratch_;

private Q_SLOTS:
    void initTestCase() {
        test::useValidatedDrivers();
        std::ignore = std::signal(SIGXFSZ, SIG_IGN);
        result_ = std::make_unique<RunResult>(Analyzer().run(
            {.source = FileSpec{.path = inputs_.write("in.csv", "x,y\n1,1\n1,2\n3,5\n?,1\n"), .options = {}},
             .grid = planeSpec({4, 4}),
             .subject = &gpu::findKernel("open-upper-edge")}));
    }
    void init() { scratch_ = std::make_unique<test::Scratch>(); }

    /// A limit on the size of files cuts a write short, as a full disk does.
    void aFullDiskLeavesTheOldFile_data() { addWriters(); }
    void aFullDiskLeavesTheOldFile() {
        write();
        const std::uintmax_t size = fs::file_size(path());
        scratch_->write(name(), "precious");
        rlimit usual{};
        QCOMPARE(getrlimit(RLIMIT_FSIZE, &usual), 0);
        for (const std::uintmax_t room : {std::uintmax_t{0}, size / 2, size - 1}) {
            const rlimit tight{.rlim_cur = room, .rlim_max = usual.rlim_max};
            setrlimit(RLIMIT_FSIZE, &tight);
            const QString error = refusal();
            setrlimit(RLIMIT_FSIZE, &usual);
            VERIFY_CONTAINS(error, QString::fromStdString(name()) + ": cannot write it: File too large");
            QCOMPARE(scratch_->read(name()), "precious");
            QCOMPARE(scratch_->names().size(), 1);
        }
    }

    void aCancelLeavesTheOldFile_data() { addWriters(); }
    void aCancelLeavesTheOldFile() {
        scratch_->write(name(), "precious");
        QVERIFY_THROWS_EXCEPTION(Cancelled, write([](std::uint64_t done, std::uint64_t /*total*/) {
                                     if (done != 0) {
                                         throw Cancelled();
                                     }
                                 }));
        QCOMPARE(scratch_->read(name()), "precious");
        QCOMPARE(scratch_->names().size(), 1);
    }

    void aPipeIsWrittenToAndStays_data() { addWriters(); }
    void aPipeIsWrittenToAndStays() {
        write();
        const std::uintmax_t size = fs::file_size(path());
        fs::remove(path());
        QCOMPARE(mkfifo(path().c_str(), 0600), 0);
        VERIFY_CONTAINS(refusal(), "it is a pipe that nothing reads from");

        const int reader = open(path().c_str(), O_RDONLY | O_NONBLOCK);
        const auto closing = qScopeGuard([&] { close(reader); });
        constexpr int room = 1 << 20;
        QCOMPARE(fcntl(reader, F_SETPIPE_SZ, room), room);
        write();
        std::string bytes(room, '\0');
        QCOMPARE(static_cast<std::uintmax_t>(read(reader, bytes.data(), bytes.size())), size);
        QVERIFY(fs::is_fifo(path()));
    }

    void theInputIsNeverReplaced_data() { addWriters(); }
    void theInputIsNeverReplaced() {
        fs::create_symlink(inputs_.path("in.csv"), path());
        VERIFY_CONTAINS(refusal(), "it is the input file");
        fs::remove(path());
        fs::create_directory(path());
        VERIFY_CONTAINS(refusal(), "it is a folder");
    }

    void aCommandRefusesOutputsThatClash_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const auto add = [](const char* line, const char* cause) { QTest::newRow(line) << line << cause; };
        add("segscope bin - -o in.csv < in.csv", "it is the input file");
        add("segscope bin - --skipped-rows ./in.csv < in.csv", "it is the input file");
        add("segscope op unsorted-segment-sum --ids -:x --data -:y --segments 9 -o in.csv < in.csv",
            "it is the input file");
        add("segscope bin in.csv -o a.csv --skipped-rows ./a.csv",
            "-o FILE.csv and --skipped-rows name one file");
        add("segscope bin in.csv --lost-rows a --skipped-rows a",
            "--lost-rows and --skipped-rows name one file");
        add("ln -s a.csv b.png; segscope bin in.csv -o a.csv -o b.png", "name one file");
        add("segscope bin in.csv -o a.csv > a.csv", "what segscope prints goes to the same file");
        add("segscope bin in.csv -o r.segscope && segscope bin r.segscope --skipped-rows r.segscope",
            "it is the input file");
        add("ln -s /dev/fd/3 a.csv; segscope bin in.csv --engine cpu -o a.csv 3> >(head -c 1)",
            "Broken pipe");
        add("ulimit -f 1; segscope bin in.csv --engine cpu -o a.svg",
            "a.svg: cannot write it: File too large");
    }
    void aCommandRefusesOutputsThatClash() {
        QFETCH(const QString, line);
        QFETCH(const QString, cause);
        scratch_->write("in.csv", "x,y\n1,2\n");
        const test::Run refused = shell(line);
        VERIFY_CONTAINS(refused.err, cause);
        QCOMPARE(refused.status, 2);
        QCOMPARE(scratch_->read("in.csv"), "x,y\n1,2\n");
    }

    void rowsMayGoDownAPipe() {
        scratch_->write("in.csv", "x,y\n1,2\n3,\n");
        VERIFY_CONTAINS(shell("segscope bin in.csv --engine cpu --skipped-rows /dev/stdout | cat").out,
                        "3,1,not_finite");
    }
};

QTEST_MAIN(WritingTest)
#include "writing_test.moc"
