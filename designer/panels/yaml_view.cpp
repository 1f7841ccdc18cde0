#include "designer/panels/yaml_view.hpp"

#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QSyntaxHighlighter>
#include <QTextBlock>

#include "designer/core/problem.hpp"
#include "designer/core/text.hpp"
#include "designer/forms/editors.hpp"
#include "designer/look/theme.hpp"

namespace millrace::designer {
namespace {

class Highlighter : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& line) override {
    static const QRegularExpression tokens(
        R"(((?:^|(?<=\s))#.*)|(\$\{[^}]*\})|([\w.<-]++(?=:(?:\s|$)))|("(?:[^"\\]|\\.)*"))");
    const std::array colors = {theme().muted, theme().trigger, theme().accent, theme().success};
    for (const QRegularExpressionMatch& token : tokens.globalMatch(line)) {
      setFormat(static_cast<int>(token.capturedStart()), static_cast<int>(token.capturedLength()),
                colors.at(static_cast<std::size_t>(token.lastCapturedIndex() - 1)));
    }
  }
};

// Each with its line break. The last has none.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
    lines.push_back(text.substr(0, end + 1));
  lines.push_back(text);
  return lines;
}

// Qt would break a line at some other signs too.
QStringList as_shown(const std::vector<std::string_view>& lines) {
  static const QRegularExpression breaks(R"([\r\x{2029}\x{FDD0}\x{FDD1}])");
  QStringList shown;
  for (std::string_view line : lines) {
    line.remove_suffix(line.ends_with("\r\n") ? 2 : line.ends_with('\n') ? 1 : 0);
    if (line.starts_with(model::kByteOrderMark)) line.remove_prefix(model::kByteOrderMark.size());
    shown << qt(line).replace(breaks, "\uFFFD");
  }
  return shown;
}

// How many lines are the same at the top, and how many more at the bottom. At least one of each is left between.
std::pair<qsizetype, qsizetype> common_ends(const QStringList& a, const QStringList& b) {
  const qsizetype most = std::min(a.size(), b.size()) - 1;
  const qsizetype top = std::mismatch(a.begin(), a.begin() + most, b.begin()).first - a.begin();
  return {top, std::mismatch(a.rbegin(), a.rbegin() + (most - top), b.rbegin()).first - a.rbegin()};
}

}  // namespace

YamlView::YamlView(Document& job) : job_(job) {
  setAccessibleName("YAML");
  setFrameShape(NoFrame);
  setFont(code_font());
  setLineWrapMode(NoWrap);
  setUndoRedoEnabled(false);
  setTabChangesFocus(true);
  document()->setDocumentMargin(8);
  (new Highlighter(this))->setDocument(document());
  connect(&job, &Document::changed, this, &YamlView::show_document);
  connect(this, &QPlainTextEdit::textChanged, this, &YamlView::take_typing);
}

void YamlView::go_to_line(int line) {
  if (!isVisible()) return;
  setTextCursor(QTextCursor(document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1)));
  centerCursor();
}

bool YamlView::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    const QScopedValueRollback copying(is_copying_, true);
    if (auto* const highlighter = findChild<QSyntaxHighlighter*>()) highlighter->rehighlight();
  }
  return !is_history_key(event) && QPlainTextEdit::event(event);
}

void YamlView::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Return) return QPlainTextEdit::keyPressEvent(event);
  static const QRegularExpression indent("^ *");
  insertPlainText('\n' + indent.match(textCursor().block().text().left(textCursor().positionInBlock())).captured());
  ensureCursorVisible();
}

void YamlView::showEvent(QShowEvent* event) {
  QPlainTextEdit::showEvent(event);
  const bool is_first = document()->isEmpty();
  show_document();
  if (is_first) moveCursor(QTextCursor::Start);
}

QStringList YamlView::shown_lines() const { return document()->toRawText().split(QChar::ParagraphSeparator); }

void YamlView::show_document() {
  if (!isVisible()) return;
  const QStringList old = shown_lines();
  if (const QStringList lines = is_copying_ ? old : as_shown(lines_of(job_.text())); lines != old) {
    const QScopedValueRollback copying(is_copying_, true);
    const auto [top, bottom] = common_ends(old, lines);
    const QTextBlock last = document()->findBlockByNumber(static_cast<int>(old.size() - bottom - 1));
    QTextCursor cursor(document()->findBlockByNumber(static_cast<int>(top)));
    cursor.setPosition(last.position() + last.length() - 1, QTextCursor::KeepAnchor);
    cursor.insertText(lines.mid(top, lines.size() - top - bottom).join('\n'));
  }
  mark_flaw();
}

// The lines that were not typed in keep their bytes.
void YamlView::take_typing() {
  if (is_copying_ || !isVisible()) return;
  const QScopedValueRollback copying(is_copying_, true);
  const std::string before = job_.text();
  const std::vector<std::string_view> old = lines_of(before);
  const QStringList lines = shown_lines();
  const QStringList old_lines = as_shown(old);
  if (lines == old_lines) return;
  const auto [top, bottom] = common_ends(old_lines, lines);
  const std::string_view first = old[static_cast<std::size_t>(top)];
  const std::string_view last = old[old.size() - 1 - static_cast<std::size_t>(bottom)];
  const char* const line_break = old[0].ends_with("\r\n") ? "\r\n" : "\n";
  const std::size_t mark = top == 0 && before.starts_with(model::kByteOrderMark) ? model::kByteOrderMark.size() : 0;
  const std::size_t ending = last.ends_with("\r\n") ? 2 : last.ends_with('\n') ? 1 : 0;
  const QString typed = lines.mid(top, lines.size() - top - bottom).join(line_break);
  job_.replace("Typing",
               std::string(before.data(), first.data() + mark) + utf8(typed) +
                   std::string(last.data() + last.size() - ending, before.data() + before.size()),
               Document::Origin::kTyping);
}

void YamlView::mark_flaw() {
  QList<QTextEdit::ExtraSelection> marks;
  if (job_.flaw()) {
    const int line = std::clamp(Problem::in_text(qt(job_.flaw()->place), {}).line, 1, blockCount());
    QTextEdit::ExtraSelection& mark = marks.emplace_back();
    mark.cursor = QTextCursor(document()->findBlockByNumber(line - 1));
    mark.format.setBackground(mix(theme().base, theme().error, 0.2F));
    mark.format.setProperty(QTextFormat::FullWidthSelection, true);
  }
  setExtraSelections(marks);
}

}  // namespace millrace::designer
