// The designer, as its users work it.
#include <gmock/gmock.h>

#include <QApplication>
#include <QClipboard>
#include <QMimeData>
#include <QProcess>
#include <QTest>

#include <QSettings>

#include "designer/window/run_settings.hpp"
#include "tests/designer/driver.hpp"

namespace millrace::designer {
namespace {

using testing::HasSubstr;
using testing::Not;
using enum NodeItem::Port::Side;

constexpr const char* kOrders =
    "email,name,phone,updated,amount\n"
    "a@x.example,Mill,111,2024-01-01,100\n"
    "b@x.example,<b>Weir</b>,,2024-01-02,5\n"
    "a@x.example,Mill Lane,222,2024-03-01,120\n";

constexpr const char* kMerge = R"(# Keeps its comments.
nodes:
  orders: {type: csv_input, path: orders.csv}
  golden:
    type: survive_fields
    input: orders
    key: [email]  # One each.
    operations:
      - {output: spent, function: sum, input: amount}
  big:
    type: filter
    input: golden
    where: spent > 10
  out: {type: csv_output, input: big, path: out.csv}
)";

class Designer : public Driver {
 protected:
  Designer() { write("orders.csv", kOrders); }

  void add_by_typing(const QString& words) {
    page().canvas()->setFocus();
    type(words);
    press(Qt::Key_Return);
    settle();
  }

  void run() {
    press(Qt::Key_F5);
    settle();
  }

  QString caption(const Link& link) const { return page().canvas()->diagram().links().at(link)->caption(); }
  std::string previewed() const { return contents(page().preview()->rows()); }
};

TEST_F(Designer, BuildsAndRunsAMergeFromAnEmptyCanvas) {
  take_picture("start");
  click_button("New job", window.start_page());
  take_picture("empty");
  drop_file(folder.filePath("orders.csv"), {120, 120});
  EXPECT_THAT(previewed(), HasSubstr("b@x.example,<b>Weir</b>,null,2024-01-02,5\n"));
  EXPECT_NEAR(page().preview()->rows()->profile(2).null_share, 1.0 / 3, 1e-9);

  add_by_typing("surv");
  pick("key", 0, "Input", "email");
  pick("operations", 0, "Input", "phone");
  EXPECT_FALSE(cell("operations", 0, "Rank").flags().testFlag(Qt::ItemIsEditable));
  pick("operations", 0, "Function", "best_rank");
  pick("operations", 0, "Rank", "updated");
  pick("operations", 1, "Input", "name");
  click(grid("operations"), 1, cell("operations", 1, "Function").column());
  EXPECT_FALSE(offered().contains("sum"));
  take_picture("functions");
  pick("max_length");
  settle();
  click_button("Add the remaining columns", page().form());
  pick("operations", 3, "Function", "sum");

  add_by_typing("csv out");
  fill("path", "golden.csv");
  run();
  EXPECT_EQ(read("golden.csv"),
            "email,phone,name,updated,amount\na@x.example,222,Mill "
            "Lane,2024-01-01,220\nb@x.example,,<b>Weir</b>,2024-01-02,5\n");
  EXPECT_EQ(caption({"orders", "main", "survive_fields"}), "3");
  EXPECT_EQ(caption({"survive_fields", "main", "csv_output"}), "2");
  EXPECT_THAT(
      text(),
      HasSubstr("    key: [email]\n    operations:\n      - {function: best_rank, input: phone, rank: updated}\n"));
  take_picture("log");

  QDir(folder.path()).mkdir("jobs");
  answer_next("jobs/first");
  press(QKeySequence::Save);
  EXPECT_THAT(read("jobs/first.yaml"), HasSubstr("path: " + utf8(folder.filePath("orders.csv"))));
  EXPECT_FALSE(window.isWindowModified());
}

TEST_F(Designer, OpensATalendJob) {
  const QString item = write("orders_0.1.item", R"(<ProcessType>
    <node componentName="tForeach" posX="128" posY="96">
      <elementParameter name="UNIQUE_NAME" value="tForeach_1"/>
      <elementParameter name="VALUES"><elementValue elementRef="VALUE" value='"north"'/></elementParameter>
    </node>
    <node componentName="tJava" posX="384" posY="96">
      <elementParameter name="UNIQUE_NAME" value="tJava_1"/>
      <elementParameter name="CODE" value="open();&#10;close();"/>
    </node>
    <connection connectorName="ITERATE" source="tForeach_1" target="tJava_1"/>
    <note posX="128" posY="288" text="One run for each region"/></ProcessType>)");
  window.open(item);
  ASSERT_TRUE(QTest::qWaitFor([&] { return window.page() != nullptr; }));
  settle();
  EXPECT_EQ(read("orders.yaml"), text());
  EXPECT_THAT(utf8(page().banner()->text()), HasSubstr("needs work"));
  select("tForeach_1");
  EXPECT_THAT(previewed(), HasSubstr("north"));
  select("tJava_1");
  take_picture("talend");

  press(Qt::CTRL | Qt::Key_W);
  write("orders.yaml", kMerge);
  window.open(item);
  ASSERT_TRUE(QTest::qWaitFor([&] { return window.page() != nullptr; }));
  EXPECT_THAT(utf8(page().banner()->text()), HasSubstr("an earlier import"));
}

TEST_F(Designer, WritesAFirstMergeForADataFile) {
  write("orders.yaml", "Not to be replaced.");
  window.merge(write("orders.csv", kOrders));
  ASSERT_TRUE(QTest::qWaitFor([&] { return window.page() != nullptr; }));
  settle();
  EXPECT_THAT(previewed(), HasSubstr("a@x.example,Mill Lane,222,2024-03-01,220,2\n"));
  EXPECT_EQ(read("orders-2.yaml"), text());
  take_picture("first");
}

TEST_F(Designer, RunsOnTheEngineThatIsChosen) {
  write("orders.csv", kOrders);
  open(kMerge);
  QDialog* const dialog = make_run_settings(&window);
  dialog->open();
  dialog->findChild<QComboBox*>()->setCurrentText("Apache Spark");
  dialog->findChild<QLineEdit*>()->setText("local[1]");
  dialog->accept();
  EXPECT_EQ(engine_arguments().join(' '), "--engine spark --master=local[1] --");
  qputenv("SPARK_HOME", "/absent");
  run();
  QSettings().remove("run");
  EXPECT_THAT(utf8(page().workspace().run().problems().at(0).full_text()), HasSubstr("install Apache Spark"));
}

TEST_F(Designer, ShowsAnOverflowAndLeadsToItsRow) {
  // One group only, as another thread could send a sound one before the failure.
  write("orders.csv", utf8(QString(kOrders).replace("b@", "a@")));
  open(kMerge);
  select("golden");
  click(grid("types"), 0, 0);
  type("spent");
  press(Qt::Key_Return);
  pick("types", 0, "Type", "int8");
  click_tab("Advanced", page().form());
  click(control("statistics"), {6, 10});
  run();
  EXPECT_TRUE(node("golden").has_failed());
  EXPECT_FALSE(node("orders").has_failed());
  take_picture("problems");
  EXPECT_THAT(contents(table_in(JobPage::kVariables)), testing::ContainsRegex("golden,0,0,,[^\n]*overflow"));
  take_picture("variables");
  EXPECT_THAT(contents(table_in(JobPage::kStatistics)), testing::ContainsRegex(",golden,end,failure,[0-9]+,3,0,0\n"));
  take_picture("statistics");

  click(table_in(JobPage::kProblems), 0, 1);
  settle();
  EXPECT_THAT(previewed(), testing::ContainsRegex("^a@x.example,[^\n]*overflow[^\n]*\n$"));
  EXPECT_FALSE(QFile::exists("out.csv"));
  take_picture("bad-row");
}

TEST_F(Designer, MakesAPluginsFormFromItsDescriptor) {
  write("phones.csv", "id,phone\n1,020 7946 0011\n");
  open("nodes:\n  in: {type: csv_input, path: phones.csv}\n");
  select("in");
  QMimeData type;
  type.setData(kNodeTypeFormat, "clean_phone");
  drop(type, page().canvas()->mapFromScene(node("in").card().center()));
  click(control("column"));
  EXPECT_EQ(offered(), QStringList{"phone"});
  pick("phone");
  EXPECT_TRUE(control("country_code")->isHidden());
  click(control("national"));
  pick("complete");
  fill("country_code", "44");
  EXPECT_EQ(previewed(), "1,+442079460011\n");
  take_picture("plugin");
}

TEST_F(Designer, ChangesOnlyTheLinesOfAnEditAndUndoesIt) {
  const std::string original = "\uFEFF" + utf8(QString(kMerge).replace("\n", "\r\n"));
  open(original);
  press(QKeySequence::Save);
  EXPECT_EQ(read("job.yaml"), original);

  select("golden");
  click(grid("operations"), 0, 0);
  type("total");
  press(Qt::Key_Return);
  press(QKeySequence::Save);
  EXPECT_EQ(read("job.yaml"), QByteArray::fromStdString(original).replace("spent", "total").toStdString());
  press(QKeySequence::Undo);
  EXPECT_EQ(text(), original);
}

TEST_F(Designer, LeadsFromAProblemToItsField) {
  open(utf8(QString(kMerge).replace("input: amount", "input: amont")));
  Canvas& canvas = *page().canvas();
  click(canvas.viewport(), canvas.mapFromScene(node("golden").card().topRight() - QPointF(8, 0)));
  EXPECT_TRUE(grid("operations")->hasFocus());
  EXPECT_EQ(grid("operations")->currentIndex(), cell("operations", 0, "Input"));
  settle();
  take_picture("mistake");
  type("amo");
  press(Qt::Key_Return);
  settle();
  EXPECT_EQ(text(), kMerge);
  EXPECT_TRUE(node("golden").problems().empty());
}

TEST_F(Designer, ConnectsMovesCopiesAndDeletesWithTheMouse) {
  open(
      "nodes:\n  a: {type: csv_input, path: orders.csv}\n  b: {type: log_rows}\n  c: {type: file_list, path: '*.csv'}\n"
      "layout: {a: [0, 0], b: [250, 0], c: [0, 150]}\n");
  drag(node("a").place_of(kOutput, "reject"), node("b").card().center());
  EXPECT_THAT(text(), HasSubstr("b: {type: log_rows, input: a.reject}"));
  drag(node("c").place_of(kTrigger, ""), node("a").card().center());
  press(Qt::Key_R);
  EXPECT_THAT(text(), HasSubstr("a: {type: csv_input, for_each: c, path"));
  drag(node("b").card().center(), node("b").card().center() + QPointF(52, 31));
  EXPECT_THAT(text(), HasSubstr("layout: {a: [0, 0], b: [300, 30], c: [0, 150]}"));

  drag({470, 110}, {-10, -10});
  press(QKeySequence::Copy);
  EXPECT_THAT(utf8(QApplication::clipboard()->text()), HasSubstr("input: a.reject"));
  press(QKeySequence::Paste);
  EXPECT_THAT(text(), HasSubstr("input: a_2.reject"));
  select("c");
  press(Qt::Key_Delete);
  EXPECT_THAT(text(), Not(HasSubstr("for_each")));

  press(Qt::CTRL | Qt::SHIFT | Qt::Key_N);
  type("Ask sales");
  press(Qt::Key_Escape);
  EXPECT_TRUE(eventually([&] { return text().contains("text: Ask sales"); }));
}

TEST_F(Designer, IsWorkedWithTheKeysAlone) {
  open(kMerge);
  press(QKeySequence(Qt::Key_Right, Qt::Key_Right, Qt::Key_F2));
  type("merged");
  press(Qt::Key_Return);
  EXPECT_THAT(text(), HasSubstr("input: merged"));
  press(QKeySequence(Qt::Key_Right, Qt::Key_Return, Qt::Key_End));
  settle();
  type(" and ema");
  press(Qt::CTRL | Qt::Key_Space);
  EXPECT_EQ(offered(), QStringList{"email"});
  press(Qt::Key_Return);
  type(" like 'b%'");
  run();
  EXPECT_EQ(read("out.csv"), "email,spent\n");
}

TEST_F(Designer, SuggestsTheVariablesThatAreValidThere) {
  open_sample("monthly-folder");
  select("totals_file");
  click(control("path"), {12, 10});
  press(QKeySequence(Qt::Key_End, Qt::Key_Slash));
  press(Qt::CTRL | Qt::Key_Space);
  EXPECT_TRUE(offered().contains("${months.name}") && offered().contains("${months.NB_LINE}"));
  EXPECT_FALSE(offered().contains("${sales.NB_LINE}"));
  take_picture("variables-list");
  pick("${job.name}");
  press(Qt::Key_Return);
  EXPECT_THAT(text(), HasSubstr("path: out/totals/${months.name}/${job.name}\n"));
  run();
  EXPECT_THAT(utf8(static_cast<Log*>(page().panels()->currentWidget())->toPlainText()),
              HasSubstr("files  rows  rejected"));
  take_picture("triggers");
}

TEST_F(Designer, EditsAndPicksContexts) {
  open_sample("golden-customers");
  answer_next("prod");
  QTimer::singleShot(50, [this] { press(Qt::Key_A); });
  click_button("Named contexts", page().form());
  ASSERT_TRUE(eventually([&] { return window.isActiveWindow(); }));
  for (const auto& [column, word] : {std::pair(2, "live"), std::pair(0, "place")}) {
    click(grid("context"), 0, column);
    type(word);
    press(Qt::Key_Return);
  }
  EXPECT_THAT(text(), HasSubstr("${context.place}/golden.csv"));
  window.contexts()->setFocus();
  press(Qt::Key_Down);
  run();
  EXPECT_TRUE(QFile::exists("golden-customers/live/golden.csv"));
  take_picture("context");
}

TEST_F(Designer, TakesASchemaFromTheDataAndSharesIt) {
  open(kMerge);
  select("orders");
  QTimer::singleShot(50, [this] { press(Qt::Key_D); });
  click_button("Take from", control("schema"));
  ASSERT_TRUE(eventually([&] { return grid("schema")->model()->rowCount() == 6; }));
  take_picture("schema");
  answer_next("shared.yaml");
  QTimer::singleShot(50, [this] { press(Qt::Key_S); });
  click_button("Repository", control("schema"));
  EXPECT_EQ(read("shared.yaml"),
            "columns:\n  email: string\n  name: string\n  phone: int64\n  updated: date\n  amount: int64\n");
  EXPECT_THAT(text(), HasSubstr("schema: shared.yaml"));
}

TEST_F(Designer, PicksManyColumnsAtOnce) {
  open_sample("store-summary");
  const std::string name = page().workspace().outline().job.nodes[1].name;
  select(name);
  click(control("distinct"));
  click_button("All", QApplication::activePopupWidget());
  take_picture("columns");
  click_button("Done", QApplication::activePopupWidget());
  const Schema& input = *Scope(page().workspace(), name).input_columns();
  EXPECT_EQ(page().workspace().outline().node(name)->yaml.texts("distinct"), names_of(input));
}

TEST_F(Designer, KeepsTheYamlAndTheCanvasInStep) {
  open(kMerge);
  press(QKeySequence(Qt::CTRL | Qt::Key_E, Qt::CTRL | Qt::Key_End));
  type("  more: {type: nonesuch, input: big");
  EXPECT_FALSE(page().canvas()->isEnabled());
  take_picture("flaw");
  type("}");
  settle();
  EXPECT_EQ(page().canvas()->diagram().links().size(), 4);
  select("out");
  fill("path", "other.csv");
  EXPECT_EQ(utf8(page().yaml()->toPlainText()), text());
  EXPECT_THAT(text(), HasSubstr("path: other.csv}\n  more: {type: nonesuch, input: big}"));
  take_picture("yaml");
  press(QKeySequence(Qt::CTRL | Qt::Key_Z, Qt::CTRL | Qt::Key_Z));
  EXPECT_EQ(text(), kMerge);
}

TEST_F(Designer, FollowsItsFileUnlessThatWouldLoseWork) {
  open(kMerge);
  write("job.yaml", std::string(kMerge) + "# More.\n");
  EXPECT_TRUE(eventually([&] { return text().ends_with("# More.\n"); }));
  select("out");
  fill("path", "mine.csv");
  write("job.yaml", kMerge);
  ASSERT_TRUE(eventually([&] { return page().banner()->isVisible(); }));
  EXPECT_THAT(text(), HasSubstr("mine.csv"));
  answer_next("", Qt::Key_Escape);
  press(QKeySequence::Save);
  EXPECT_EQ(read("job.yaml"), kMerge);
  click_button("Reload", page().banner());
  EXPECT_EQ(text(), kMerge);

  QFile::remove(folder.filePath("job.yaml"));
  ASSERT_TRUE(eventually([&] { return window.isWindowModified(); }));
  write("job.yaml", std::string(kMerge) + "# Back.\n");
  EXPECT_TRUE(eventually([&] { return text().ends_with("# Back.\n") && !window.isWindowModified(); }));
}

TEST_F(Designer, OffersToLeadPathsBackAfterSavingElsewhere) {
  open(kMerge);
  QDir(folder.path()).mkdir("other");
  answer_next(folder.filePath("other/copy.yaml"));
  press(Qt::CTRL | Qt::SHIFT | Qt::Key_S);
  EXPECT_EQ(read("other/copy.yaml"), kMerge);
  take_picture("saved");
  click_button("Lead to the old files", page().banner());
  settle();
  EXPECT_THAT(text(), HasSubstr(utf8(folder.filePath("orders.csv"))));
  EXPECT_EQ(contents(table_in(JobPage::kProblems)), "");
}

TEST_F(Designer, LeavesANoteWhereItWasWritten) {
  open(std::string(kMerge) + "layout:\n  .notes: [{at: [13, 227], text: Off the grid}]\n");
  ASSERT_EQ(page().canvas()->diagram().notes().size(), 1);
  select("out");
  EXPECT_FALSE(window.isWindowModified());
}

TEST_F(Designer, RecoversWorkAfterAKill) {
  open(kMerge);
  select("out");
  fill("path", "mine.csv");
  const QDir copies(qEnvironmentVariable("XDG_DATA_HOME") + "/millrace/millrace-designer/recovery");
  ASSERT_TRUE(eventually([&] { return !copies.entryList({"*.copy"}).isEmpty(); }));
  EXPECT_TRUE(find_recovered().empty());
  // A designer that has taken over such a copy is killed.
  QFile::copy(copies.entryInfoList({"*.copy"})[0].filePath(), copies.filePath("left.copy"));
  press(QKeySequence(Qt::CTRL | Qt::Key_Z, Qt::CTRL | Qt::Key_W));
  QProcess other;
  other.start(QCoreApplication::applicationDirPath() + "/millrace-designer", {"-platform", "offscreen"});
  ASSERT_TRUE(eventually([&] { return !copies.exists("left.copy"); }));
  other.kill();
  other.waitForFinished();

  window.recover();
  EXPECT_THAT(text(), HasSubstr("mine.csv"));
  EXPECT_TRUE(window.isWindowModified());
  EXPECT_EQ(read("job.yaml"), kMerge);
}

TEST_F(Designer, SaysWhenAPreviewIsFromPartOfTheInputAndStopsARun) {
  constexpr int kRows = 400'000;
  std::string rows = "email,name,phone,updated,amount\n";
  for (int row = 0; row < kRows; ++row) rows += "a@x.example,Mill,111,2024-01-01,1\n";
  write("orders.csv", rows);
  open(kMerge);
  select("golden");
  EXPECT_THAT(utf8(page().preview()->status()), HasSubstr("only part"));
  click(page().preview()->offer());
  settle();
  EXPECT_EQ(previewed(), "a@x.example,400000\n");
  EXPECT_FALSE(QFile::exists("out.csv"));

  // Each row of the loop reads the file again.
  page().workspace().document().edit("", [](const Outline& outline) {
    const Yaml each = Yaml::parse("{type: csv_input, path: orders.csv}", "");
    return put(put(outline.root, Path{"nodes", "each"}, each), Path{"nodes", "orders", "for_each"},
               model::scalar("each"));
  });
  press(Qt::Key_F5);
  ASSERT_TRUE(eventually([&] { return page().workspace().run().node("orders") != nullptr; }));
  press(Qt::SHIFT | Qt::Key_F5);
  ASSERT_TRUE(eventually([&] { return !page().workspace().run().is_running(); }));
  EXPECT_EQ(page().workspace().run().end()["status"], "stopped");
}

TEST_F(Designer, ShowsTheSourceRowsOfAMergedRowAndFiltersConflicts) {
  open_sample("golden-records");
  select("golden");
  settle();
  const Preview& preview = *page().preview();
  const QTableWidget& sources = *preview.sources()->table();
  const auto rule_at = [&](int row, int column) {
    return utf8(sources.item(row, column)->data(Qt::AccessibleDescriptionRole).toString());
  };
  constexpr int kFirstName = 2;
  constexpr int kBorn = 4;
  constexpr int kStreet = 5;
  EXPECT_THAT(contents(&sources), testing::ContainsRegex("^C1,[^\n]*\nC11,[^\n]*\nS1,[^\n]*\n$"));
  EXPECT_EQ(rule_at(0, kFirstName) + "|" + rule_at(0, kBorn) + "|" + rule_at(0, kStreet), "best_rank|most_frequent|");
  EXPECT_EQ(rule_at(2, kStreet), "best_rank");
  EXPECT_EQ(utf8(preview.sources()->summary()), "3 source rows. They disagree on first_name, street, phone.");
  EXPECT_TRUE(preview.rows()->model()->index(0, 1).data(Qt::BackgroundRole).isValid());
  EXPECT_FALSE(preview.rows()->model()->index(0, 2).data(Qt::BackgroundRole).isValid());
  take_picture("sources");

  click(preview.rows(), 2);
  EXPECT_EQ(utf8(preview.sources()->summary()), "2 source rows. No conflict.");
  click(preview.only_conflicts());
  settle();
  EXPECT_EQ(preview.rows()->model()->rowCount(), 9);
  click(preview.rows(), 2);
  EXPECT_THAT(contents(&sources), testing::StartsWith("C5,"));
}

TEST_F(Designer, EditsTheListsInARowOfATable) {
  open_sample("golden-records");
  select("golden");
  settle();
  EXPECT_EQ(utf8(cell("operations", 0, "Rank").data().toString()), "source, updated");
  grid("operations")->setFocus();
  grid("operations")->setCurrentIndex(cell("operations", 0, "Prefer"));
  type("shop, crm");
  press(Qt::Key_Return);
  EXPECT_THAT(text(), HasSubstr("input: first_name, rank: [source, updated], prefer: [shop, crm]}"));
}

TEST_F(Designer, DrawsTheScoresOfAMatchWithItsThreshold) {
  open_sample("golden-records");
  select("matched");
  click_tab("histogram", page().preview());
  settle();
  const HistogramView& histogram = *page().preview()->histogram();
  EXPECT_TRUE(histogram.isVisible());
  const std::string before = utf8(histogram.accessibleDescription());
  EXPECT_THAT(before, testing::StartsWith("Threshold 0.5: "));
  take_picture("histogram");
  fill("threshold", "0.9999");
  settle();
  EXPECT_THAT(utf8(histogram.accessibleDescription()), testing::StartsWith("Threshold 0.9999: "));
  EXPECT_NE(utf8(histogram.accessibleDescription().section(':', 1)), before.substr(before.find(':') + 1));
}

TEST_F(Designer, WaitsToBeAskedForAPreviewThatNeedsAnotherJob) {
  write("child.yaml", kMerge);
  open(
      "nodes:\n  call: {type: run_job, path: child.yaml}\n"
      "  code: {type: rows, after: call, schema: {n: int64}, rows: [['${call.CHILD_RETURN_CODE}']]}\n");
  select("code");
  EXPECT_EQ(previewed(), "");
  click(page().preview()->offer());
  settle();
  EXPECT_EQ(previewed(), "0\n");
}

TEST_F(Designer, OutlivesAPluginThatCrashes) {
  open("nodes:\n  in: {type: csv_input, path: orders.csv}\n  bad: {type: faulty, input: in, fault: crash}\n");
  run();
  EXPECT_THAT(contents(table_in(JobPage::kProblems)), HasSubstr("crashed"));
}

TEST_F(Designer, OpensEverySampleWithoutAProblem) {
  QListWidget* const samples = window.start_page()->samples();
  ASSERT_GE(samples->count(), 7);
  for (int row = 0; row < samples->count(); ++row) {
    click(samples, row);
    settle();
    EXPECT_EQ(contents(table_in(JobPage::kProblems)), "");
    EXPECT_FALSE(page().canvas()->diagram().nodes().empty());
    press(Qt::CTRL | Qt::Key_W);
  }
}

}  // namespace
}  // namespace millrace::designer
